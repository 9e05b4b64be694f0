// Runs jobs on cores and GPUs together. This is the one executor under every hybrid skeleton.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/detail/payload.hpp>
#include <yoke/core/index_range.hpp>
#include <yoke/core/kernel.hpp>
#include <yoke/profiler/profile.hpp>
#include <yoke/scheduler/detail/cut_rule.hpp>
#include <yoke/scheduler/detail/job_size.hpp>

namespace yoke::detail {

struct job_costs;

/// What a skeleton's user has said about sharing its work.
struct sharing {
  // Every hybrid skeleton copies it many times, so these are compiled once.
  sharing();
  sharing(const sharing& other);
  sharing& operator=(const sharing& other);
  sharing(sharing&& other) noexcept;
  sharing& operator=(sharing&& other) noexcept;
  ~sharing();

  enum class method : std::uint8_t { learnt, round_robin, one_cut };

  struct worker_counts {
    std::size_t cpu = 0;
    std::size_t gpu = 0;
  };

  /// Whether the user has said nothing of who is to work, and will not ask who did.
  [[nodiscard]] bool is_left_to_yoke() const noexcept {
    return how == method::learnt && !workers && record == nullptr;
  }

  method how = method::learnt;
  cut_rule cut{};
  std::optional<worker_counts> workers{};
  std::vector<kernel> kernels{};  ///< Compiled before a GPU joins.
  profile* record = nullptr;
  bool is_retryable = false;           ///< Under `auto`, the cores may do again what a GPU failed at.
  bool explains_itself = true;         ///< To a recording.
  std::shared_ptr<job_costs> costs{};  ///< Needed except inside a hybrid worker. Its name is the job's.
};

/// What a body that throws, or stops short, has done of its part.
struct part_progress {
  std::uint64_t done = 0;     ///< So many of the first items are finished.
  std::uint64_t skipped = 0;  ///< Of those, how many an earlier job had done already.
  bool is_spoilt = false;     ///< The rest cannot be done again.
  bool is_cut_short = false;  ///< The rest is left for another job, so its time teaches nothing.
};

/// Where a part runs. One thread has it at a time, with the worker's context installed.
struct slot {
  bool is_gpu = false;
  const context* run = nullptr;  ///< That context.
  payload state{};               ///< The job's own, kept from part to part until the scheduler ends.
  const std::atomic<std::uint64_t>* failed_item = nullptr;  ///< The job's, after which no item need be done.
  part_progress progress;
};

/// As in a loop, every item before the earliest that threw has been done.
struct job_outcome {
  std::exception_ptr failure{};
  std::uint64_t failed_item = 0;
  double seconds = 0;  ///< That its parts took.
};

class executor;

/// The workers of one hybrid skeleton in one run, and what has been learnt about them. Any thread may use it.
class scheduler : immovable {
 public:
  /// Does some of a job's items, which are numbered from 0.
  using part_body = std::function<void(slot&, index_range)>;

  /// It must not throw.
  using completion = std::function<void(job_outcome)>;

  /// Draws its workers from the current context. Named devices are ready when this returns; under `auto`,
  /// GPUs join later. Inside a hybrid worker the scheduler is that worker alone.
  explicit scheduler(const sharing& rules);

  /// Every job must have ended.
  virtual ~scheduler();

  /// Returns when the job has ended, and rethrows its earliest item's exception. The caller works as one of
  /// the cores.
  void run(const job_size& size, function_ref<void(slot&, index_range)> body);

  /// Returns at once. The context must have had a thread pool.
  void submit(const job_size& size, part_body body, completion done);

  /// Measures the chunk and ratio for `method::one_cut`, by running parts of a sample job.
  void calibrate(std::uint64_t size, const part_body& body);

  /// Whether `run` may now leave its caller waiting for a GPU.
  [[nodiscard]] bool has_gpu() const;

  /// The time for which some items have waited for a worker.
  [[nodiscard]] double seconds_backed_up() const;

 private:
  std::shared_ptr<executor> executor_;  // null inside a hybrid worker
  slot own_slot_;
};

/// Shares a scheduler among the copies of a worker, in code that is compiled once.
class scheduler_owner {
 public:
  explicit scheduler_owner(scheduler* owned);
  scheduler_owner(const scheduler_owner& other) noexcept;
  scheduler_owner& operator=(const scheduler_owner&) = delete;
  ~scheduler_owner();

 protected:
  [[nodiscard]] scheduler* get() const noexcept { return scheduler_.get(); }

 private:
  std::shared_ptr<scheduler> scheduler_;
};

template <class Scheduler>
struct shared_scheduler : scheduler_owner {
  explicit shared_scheduler(Scheduler* owned) : scheduler_owner(owned) {}

  Scheduler& operator*() const noexcept { return *static_cast<Scheduler*>(get()); }
  Scheduler* operator->() const noexcept { return static_cast<Scheduler*>(get()); }
};

}  // namespace yoke::detail
