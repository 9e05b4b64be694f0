// The checks of hybrid skeletons' arguments.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/error.hpp>
#include <yoke/skeletons/hybrid/detail/checks.hpp>

namespace yoke::detail {

bool may_use_a_device() {
  const context& run = current_context();
  return run.automatic || !std::ranges::all_of(run.devices, &device::is_host);
}

void check_worker_counts(std::size_t cpu, std::size_t gpu) {
  constexpr std::size_t most = 1024;
  if (cpu == 0 && gpu == 0) throw argument_error("workers: there must be at least one");
  if (std::max(cpu, gpu) > most) {
    throw argument_error(fmt::format("workers: a side has {} at most, not {}", most, std::max(cpu, gpu)));
  }
}

void check_cut_rule(std::uint64_t chunk, double ratio) {
  if (chunk == 0 || !std::isfinite(ratio) || ratio <= 0) {
    throw argument_error(
        fmt::format("ratio: the chunk and the ratio must be positive, not {} and {}", chunk, ratio));
  }
}

void check_index_range(index_range item) {
  if (item.last < item.first) {
    throw argument_error(
        fmt::format("hyb_cluster: the range from {} to {} runs backwards", item.first, item.last));
  }
}

void refuse_dropped_part() {
  throw argument_error("hyb_cluster: a side's on_error dropped a part; give the hyb_cluster the handler");
}

void refuse_round_robin_of_range() {
  throw argument_error("hyb_cluster: round_robin deals the parts of a split; for a range, use ratio");
}

void refuse_reduction_of_nothing() {
  throw argument_error("hyb_cluster: the split gave no results to reduce; use join, which may get none");
}

}  // namespace yoke::detail
