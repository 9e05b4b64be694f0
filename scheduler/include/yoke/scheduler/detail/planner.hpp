// The queue of work and the state of each worker. It applies the policy, and knows no thread and no device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/index_range.hpp>
#include <yoke/profiler/detail/busy_clock.hpp>
#include <yoke/scheduler/detail/job_size.hpp>
#include <yoke/scheduler/detail/policy.hpp>
#include <yoke/scheduler/detail/sharing_trial.hpp>

namespace yoke::detail {

class planner;

/// One processor, which the planners of a run's hybrid skeletons share.
struct resource {
  resource_load load;
  std::vector<std::pair<const planner*, std::size_t>> slot_sets;
  sharing_trial trial;  ///< For the cores alone.
};

/// Items of one job.
struct piece {
  std::uint64_t job = 0;
  job_size whole = 0;
  index_range range;
  std::optional<std::size_t> holder;  ///< The slot set that alone has their data. None if the host has it.
  bool is_kept = false;               ///< Whether it was queued for the cores only to spare an upload.

  [[nodiscard]] double units() const noexcept { return whole.units_of(range); }
};

struct slot_id {
  std::size_t slot_set = 0;
  std::size_t slot = 0;
};

/// A piece that a slot has taken.
struct assignment : piece {
  slot_id taker;
  double began = 0;
  double predicted = 0;  ///< Its time, or 0 if there is no model yet.
  bool may_spin = true;  ///< While it waits for a GPU.
};

/// How far a planner's work has got.
struct job_progress {
  double seconds = 0;   ///< For which it has had work.
  double on_cores = 0;  ///< What the cores alone would have taken, were they always busy.
  std::uint64_t done = 0;
  std::uint64_t backlog = 0;

  /// The seconds that the backlog is sure to take at the rate so far.
  [[nodiscard]] double ahead() const noexcept;
};

/// Every `now` is in seconds, on any clock that never goes back and that all who share a resource use.
class planner : immovable {
 public:
  /// `where` must last until `leave_resources`. Slot sets are numbered in the order in which they are added.
  std::size_t add_slot_set(resource& where, std::size_t slots, const part_costs& remembered, bool is_named,
                           double now);
  void leave_resources();

  /// Queues a piece, not empty, that the policy cuts up among the slot sets. If the GPUs can do better than
  /// upload it, the cores keep it, and a GPU takes it only for want of other work.
  void share(piece work, double now);

  /// Queues a piece, not empty, that one slot set takes whole, unless that has been retired.
  void pin(piece work, std::size_t slot_set, double now);

  /// Queues an item whose data only that slot set has. It stays there, unless another would finish it sooner
  /// even after the time to fetch that.
  void share_from(piece item, std::size_t holder, double seconds_to_fetch, double now);

  /// Gives a slot set nothing more. What was pinned to it goes to the others.
  void retire(std::size_t slot_set, double now);

  /// Forgets what is queued of a job from the item `first` on, and returns how many items that was.
  std::uint64_t drop(std::uint64_t job, std::uint64_t first, double now);

  /// Nothing if the slot should stay idle until something changes. A thread that can work for no other
  /// planner passes `defers = false`.
  [[nodiscard]] std::optional<assignment> take(slot_id free_slot, double now, bool defers = true);

  struct outcome {
    bool succeeded = true;      ///< Only then is it learnt from.
    double core_seconds = 0;    ///< For which a GPU's part needed a core.
    bool has_compiled = false;  ///< Whether a kernel was compiled during that part.
  };

  /// Frees the slot. Returns the part's time, without what it waited behind another on its GPU.
  double finish(const assignment& part, outcome how, double now);

  [[nodiscard]] std::optional<slot_id> first_free_slot(std::size_t slot_set) const;

  /// How many of a slot set's free slots would find work now.
  [[nodiscard]] std::size_t slots_wanted(std::size_t slot_set, double now) const;

  /// The cores that get no part because they feed a GPU; none while no core has a part.
  [[nodiscard]] std::size_t cores_left_to_queue_threads(double now) const;

  [[nodiscard]] bool is_retired(std::size_t slot_set) const noexcept { return loads_[slot_set].is_retired; }
  [[nodiscard]] part_costs learnt_of(std::size_t slot_set, double now) const;

  /// The time for which some items have waited for a worker.
  [[nodiscard]] double seconds_backed_up(double now) const noexcept { return waiting_.read(now); }
  [[nodiscard]] bool has_work() const noexcept { return clock_.is_busy(); }
  [[nodiscard]] job_progress progress(double now) const noexcept;

  /// The units that a slot set has done, and the time that it alone would have taken for everyone's. That is
  /// 0 if it has no model.
  [[nodiscard]] double units_done_by(std::size_t slot_set) const noexcept { return queues_[slot_set].units; }
  [[nodiscard]] double seconds_alone(std::size_t slot_set) const noexcept;

 private:
  struct slot_state {
    bool is_busy = false;
    bool is_warm = false;
  };

  // The mean cost of a unit, without the longest part, which may have compiled or stalled.
  struct trimmed_cost {
    std::size_t parts = 0;
    cost_model::point others;
    cost_model::point longest;

    void add(cost_model::point part) noexcept;
    [[nodiscard]] double per_unit() const noexcept { return others.seconds / others.units; }
  };

  struct slot_set_queue {
    resource* where = nullptr;
    std::vector<slot_state> slots;
    std::deque<piece> pinned;
    double units = 0;
    trimmed_cost resident;  // whose data was there already
    trimmed_cost fetched;
  };

  [[nodiscard]] double units_done() const noexcept;
  [[nodiscard]] bool is_worth_uploading(std::size_t gpu, std::size_t host) const;
  void queue_for(std::size_t slot_set, piece work, double now);
  [[nodiscard]] bool stays_on_the_host(const piece& work) const;
  [[nodiscard]] bool relieves_the_cores(std::size_t slot_set, double now) const;
  [[nodiscard]] bool rests_the_cores(const job_size& job) const;
  [[nodiscard]] situation situation_at(double now) const;
  [[nodiscard]] std::uint64_t shared_part_size(std::size_t slot_set, double now) const;
  [[nodiscard]] std::size_t room_on(std::size_t slot_set, bool defers, double now) const;
  [[nodiscard]] double predict(std::size_t slot_set, const piece& work) const;
  [[nodiscard]] std::optional<piece> next_piece(slot_id free_slot, bool defers, double now);
  void learn(const assignment& part, double seconds, double core_seconds, double now);
  void count_for_trial(const assignment& part, double now);

  std::vector<slot_set_load> loads_;
  std::vector<slot_set_queue> queues_;
  std::deque<piece> shared_;
  std::uint64_t backlog_ = 0;  // the items in `shared_`
  double backlog_units_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t jobs_in_one_call_ = 0;  // each of which pays a latency
  double on_cores_ = 0;
  double worst_miss_ = 1;
  std::optional<std::size_t> cores_;  // their first slot set
  double work_a_unit_ = 0;            // fixed once, so that a trial can add up several planners' work
  double last_end_ = 0;               // on `clock_`
  busy_clock clock_;                  // each queued piece and each running part is one activity
  busy_clock waiting_;                // each queued piece is one
};

}  // namespace yoke::detail
