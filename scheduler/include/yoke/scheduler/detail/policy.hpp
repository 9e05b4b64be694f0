// How a job is cut, as plain functions of sizes, rates and times. They know no thread and no device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <yoke/profiler/detail/cost_model.hpp>
#include <yoke/scheduler/detail/job_size.hpp>

namespace yoke::detail {

/// The parts that one processor has in hand, of whatever job. Cores run theirs side by side, and a GPU one
/// after another.
struct resource_load {
  bool is_gpu = false;
  std::size_t slot_count = 1;
  std::size_t spare_cores = 0;  ///< Beyond the slots, which GPUs may keep busy at no cost.
  std::size_t busy = 0;
  double owed = 0;   ///< On cores, the parts' predicted ends added up; on a GPU, their predicted times.
  double since = 0;  ///< When a GPU began the part that it is on.

  /// The mean time until another part could begin.
  [[nodiscard]] double wait(double now) const noexcept;
};

/// One job's workers on one processor, which share a cost model: of one core, or of a whole GPU.
struct slot_set_load {
  const resource_load* resource = nullptr;
  std::size_t slot_count = 1;
  part_costs costs;             ///< Its `idle` is that at `last_finished`.
  bool is_owed_a_part = false;  ///< It was named, and has had none yet.
  bool is_retired = false;
  std::size_t busy = 0;
  double last_finished = 0;     ///< In time spent.
  cost_model::point cold_part;  ///< The last that was not learnt from, being a queue thread's first.
  bool has_compiled = false;    ///< During that part, whose time then says little about the next.

  /// What its model has learnt from in this run, without the latency.
  double calls_done = 0;
  double units_done = 0;
  double seconds_done = 0;

  [[nodiscard]] bool is_host() const noexcept { return !resource->is_gpu; }
  [[nodiscard]] bool is_confirmed() const noexcept { return calls_done > 0; }
};

/// The items that wait, and the time.
struct situation {
  std::uint64_t items = 0;
  double units = 0;
  double first_units = 0;  ///< Of the oldest item.
  bool has_calls = false;  ///< As `job_size` says, like the next two.
  bool is_weighed = false;
  double shortest_part = 0;
  bool cores_rest = false;  ///< They get only the odd item that keeps their model fresh.
  double worst_miss = 1;    ///< Of late, the most that a part has taken against its prediction.
  double now = 0;
  double spent = 0;  ///< On a clock that stands still while the job has no work.
};

/// The most that a part may be. It has at least one item, unless `items` is 0.
struct allowance {
  std::uint64_t items = 0;
  double seconds = 0;
  double units = 0;
};

/// What a free slot of slot set `self` should take now. When nothing is running, some slot set gets a part.
[[nodiscard]] allowance next_part(std::span<const slot_set_load> slot_sets, std::size_t self,
                                  const situation& at);

/// How well the slot set suits this job: its rate over all the others'. Of two jobs that want one processor,
/// the one that it suits better gets it.
[[nodiscard]] double advantage_of(std::span<const slot_set_load> slot_sets, std::size_t self,
                                  const situation& at);

/// The cores' rate over the GPUs' in such a job, by their models. Infinite until both are known.
[[nodiscard]] double cores_over_gpus(std::span<const slot_set_load> slot_sets, const job_size& job);

/// Whether a GPU gains more by spinning in its short waits than the core that this takes could do.
[[nodiscard]] bool is_worth_spinning_for(std::span<const slot_set_load> slot_sets, std::size_t self);

/// The slots of a slot set's resource that may be busy at once. Cores that feed a GPU are left to it.
[[nodiscard]] std::size_t usable_slots(std::span<const slot_set_load> slot_sets, std::size_t self,
                                       const situation& at);

}  // namespace yoke::detail
