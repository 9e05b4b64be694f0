// The scheduler's decisions, as plain functions of sizes, rates and times. They know no thread and no device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/profiler/detail/cost_model.hpp>

namespace yoke::detail {

/// Equal workers that share one cost model: the cores, or the lanes that feed one GPU.
/// Times are on the job's own clock, which stands still while there is no work.
struct station_load {
  std::size_t seats = 1;
  bool is_gpu = false;
  bool has_had_a_part = false;
  cost_model model;  ///< Of one seat.
  std::size_t busy = 0;
  double busy_until_sum = 0;  ///< The predicted ends of its running parts, added up.
  double last_finished = 0;
};

/// How many of the `backlog` items a free seat of station `self` should take now; 0 to leave them to others.
/// When nothing is running, at least one station gets a part.
[[nodiscard]] std::uint64_t next_part_size(std::span<const station_load> stations, std::size_t self,
                                           std::uint64_t backlog, double now);

/// How far the cores have got without a GPU.
struct cpu_progress {
  double earlier_seconds = 0;  ///< Spent on jobs that are finished, in this run and in earlier ones.
  double seconds = 0;          ///< Spent in this run.
  std::uint64_t done = 0;
  std::uint64_t backlog = 0;
};

/// Whether the work is likely to outlast a GPU's start-up.
[[nodiscard]] bool gpu_is_worth_starting(const cpu_progress& progress, double startup_seconds);

/// The arguments that `divide` needs.
struct cut_rule {
  std::uint64_t chunk = 1;
  double ratio = 1;
};

/// Finds the smallest chunk, up to `largest`, that keeps the GPU nearly as busy as any, and the ratio there.
/// Each timer does that many items on one worker and returns the seconds.
[[nodiscard]] cut_rule measure_cut_rule(std::uint64_t largest,
                                        function_ref<double(std::uint64_t)> time_on_core,
                                        function_ref<double(std::uint64_t)> time_on_gpu);

}  // namespace yoke::detail
