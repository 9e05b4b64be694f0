// Fitting a cost model's line.
#include <algorithm>
#include <utility>

#include <yoke/profiler/detail/cost_model.hpp>

namespace yoke::detail {
namespace {

constexpr double clock_resolution = 1e-9;
constexpr double surprise = 2;  // a part that misses its prediction by this factor means a change
constexpr double spike = 16;    // a part this much quicker than predicted shows that the model came from one
constexpr double extrapolation = 4;     // how much better than its throughput a worker may be taken to be
constexpr double distinct_sizes = 1.5;  // two points closer than this give no slope

}  // namespace

void cost_model::record(double units, double seconds, double lasted) noexcept {
  auto& [quickest, typical, largest] = state_;
  const point seen{units, std::max(seconds, clock_resolution)};
  if (!is_known()) quickest = typical = seen;

  // A small part's time is mostly noise, so it shows a slow-down only if it is long, and so was the one
  // before.
  const double miss = seen.seconds / predict(units);
  const bool is_long = miss > surprise && seconds > typical.seconds;
  const bool has_slowed = (std::exchange(was_long_, is_long) && is_long) ||
                          (miss > surprise && units * extrapolation >= typical.units);
  const bool was_a_spike = (units >= surprise * typical.units && seconds < typical.seconds) ||
                           (units >= typical.units && miss < 1 / spike);
  if (has_slowed && units * extrapolation < typical.units) {
    typical.seconds *= miss;  // a small part says nothing of the slope
  } else if (has_slowed || was_a_spike) {
    typical = seen;
  } else {
    if (miss < 1 / surprise) typical.seconds *= (1 + miss) / 2;
    const double weight = units / (units + typical.units);
    typical.units += weight * (units - typical.units);
    typical.seconds += weight * (seen.seconds - typical.seconds);
  }
  if (const double sure = std::max(seen.seconds, lasted); sure < quickest.seconds) quickest = {units, sure};
  largest = std::max(largest, units);
}

bool cost_model::knows_rate() const noexcept { return state_.typical.seconds > surprise * quickest(); }

double cost_model::per_unit() const noexcept {
  const auto& [quickest, typical, largest] = state_;
  const double measured = typical.seconds / typical.units;
  if (typical.units < distinct_sizes * quickest.units) return measured;
  const double slope = (typical.seconds - quickest.seconds) / (typical.units - quickest.units);
  return std::clamp(slope, measured / extrapolation, measured);
}

double cost_model::latency() const noexcept {
  return std::max(0.0, state_.typical.seconds - state_.typical.units * per_unit());
}

double cost_model::hope(double units) const noexcept {
  return predict(units <= extrapolation * state_.largest ? units : state_.largest);
}

}  // namespace yoke::detail
