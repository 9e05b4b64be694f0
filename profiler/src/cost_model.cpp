// Fitting a cost model's line.
#include <algorithm>

#include <yoke/profiler/detail/cost_model.hpp>

namespace yoke::detail {
namespace {

constexpr double clock_resolution = 1e-9;
constexpr double surprise = 2;  // a part that misses its prediction by this factor means a change
constexpr double extrapolation =
    4;  // how much better than its measured throughput a worker may be taken to be
constexpr double distinct_sizes = 1.5;  // two points closer than this give no slope

}  // namespace

void cost_model::record(std::uint64_t items, double seconds) noexcept {
  const point seen{static_cast<double>(items), std::max(seconds, clock_resolution)};
  if (!is_known()) quickest_ = typical_ = seen;

  // A small part's time is mostly noise, so it cannot show a slow-down.
  const double miss = seen.seconds / predict(items);
  if (miss > surprise && seen.items * extrapolation >= typical_.items) {
    typical_ = seen;
  } else {
    if (miss < 1 / surprise) typical_.seconds *= (1 + miss) / 2;
    const double weight = seen.items / (seen.items + typical_.items);
    typical_.items += weight * (seen.items - typical_.items);
    typical_.seconds += weight * (seen.seconds - typical_.seconds);
  }
  if (seen.seconds < quickest_.seconds) quickest_ = seen;
  largest_part_ = std::max(largest_part_, items);
}

double cost_model::per_item() const noexcept {
  const double measured = typical_.seconds / typical_.items;
  if (typical_.items < distinct_sizes * quickest_.items) return measured;
  const double slope = (typical_.seconds - quickest_.seconds) / (typical_.items - quickest_.items);
  return std::clamp(slope, measured / extrapolation, measured);
}

}  // namespace yoke::detail
