// The curves of copies, in the machine's model.
#include "passes/copy_costs.hpp"

#include <algorithm>

#include <yoke/scheduler/detail/gpu_start.hpp>
#include <yoke/scheduler/detail/pass_policy.hpp>

namespace yoke::detail {
namespace {

constexpr double quickest_copy = 8e-6;  // seconds
constexpr double far_size = 8;

cost_curve& copies_of(device gpu, direction way) {
  return machine_costs().on(gpu, way == direction::upload ? "uploading" : "downloading").wholes;
}

void record_copy(device gpu, direction way, std::uint64_t bytes, double seconds) {
  const std::scoped_lock lock(machine_costs().mutex);
  copies_of(gpu, way).record(static_cast<double>(bytes), seconds);
  machine_costs().unsaved_seconds += seconds;
}

}  // namespace

double seconds_to_copy(device gpu, direction way, double bytes) {
  if (observing.of_copy_times.load() == nullptr) observing.of_copy_times = record_copy;
  if (bytes == 0) return 0;
  const std::scoped_lock lock(machine_costs().mutex);
  const double hoped = quickest_copy + bytes / hoped_bytes_a_second;
  const cost_curve::timing* near = copies_of(gpu, way).nearest(bytes);
  if (near == nullptr || bytes > far_size * near->units) return hoped;
  const double seen = quickest_copy + std::max(0.0, near->seconds - quickest_copy) * bytes / near->units;
  return near->samples < 2 ? std::min(seen, hoped) : seen;
}

pass_advisor::copy_timer timer_of_copies() {
  static_cast<void>(machine_costs());  // whose first use takes a lock that must not come after a job's
  return seconds_to_copy;
}

}  // namespace yoke::detail
