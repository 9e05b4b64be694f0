// Timing a GPU on chunks that double.
#include <algorithm>
#include <vector>

#include <yoke/scheduler/detail/cut_rule.hpp>

namespace yoke::detail {

cut_rule measure_cut_rule(std::uint64_t largest, function_ref<double(std::uint64_t)> time_on_core,
                          function_ref<double(std::uint64_t)> time_on_gpu) {
  constexpr double saturated = 1.25;  // a chunk's time for an item, against the best of any chunk

  // Each time is the better of two, since the first pays for compiling, allocating and cold caches.
  const auto an_item = [](function_ref<double(std::uint64_t)> timer, std::uint64_t chunk) {
    return std::min(timer(chunk), timer(chunk)) / static_cast<double>(chunk);
  };
  std::vector<double> by_doubling{an_item(time_on_gpu, 1)};
  for (std::uint64_t half = 1; half <= largest / 2; half *= 2)
    by_doubling.push_back(an_item(time_on_gpu, 2 * half));

  const double good_enough = saturated * std::ranges::min(by_doubling);
  const auto chosen = std::ranges::find_if(by_doubling, [&](double time) { return time <= good_enough; });
  const std::uint64_t chunk = std::uint64_t{1} << (chosen - by_doubling.begin());
  return {.chunk = chunk, .ratio = an_item(time_on_core, chunk) / *chosen};
}

}  // namespace yoke::detail
