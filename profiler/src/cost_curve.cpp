// A curve's classes of size, and its running means.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <yoke/profiler/detail/cost_curve.hpp>

namespace yoke::detail {
namespace {

constexpr double classes_a_doubling = 4;
constexpr std::uint32_t early_samples = 3;  // of which the least counts
constexpr double weight_of_a_slower = 0.25;
constexpr double weight_of_a_quicker = 0.5;
constexpr double worst_believed = 2;  // one spike moves a mean no further than a sample this much slower

int class_of(double units) { return static_cast<int>(std::lround(classes_a_doubling * std::log2(units))); }

}  // namespace

cost_curve::timing& cost_curve::at(double units) {
  return by_size_.try_emplace(class_of(units), timing{.units = units}).first->second;
}

void cost_curve::let_pass(double units, double seconds) {
  if (const auto own = by_size_.find(class_of(units)); own != by_size_.end()) own->second.idle += seconds;
}

void cost_curve::record(double units, double seconds) {
  timing& own = at(units);
  const double expected = own.samples == 0 ? seconds : own.seconds * units / own.units;
  if (own.samples < early_samples) {
    own.seconds = std::min(expected, seconds);
    ++own.samples;
  } else if (seconds < expected) {
    own.seconds =
        seconds * worst_believed < expected ? seconds : std::lerp(expected, seconds, weight_of_a_quicker);
  } else {
    own.seconds = std::lerp(expected, std::min(seconds, worst_believed * expected), weight_of_a_slower);
  }
  own.units = units;
  own.idle = 0;
}

const cost_curve::timing* cost_curve::nearest(double units) const noexcept {
  const int wanted = class_of(units);
  if (const auto own = by_size_.find(wanted); own != by_size_.end() && own->second.samples != 0)
    return &own->second;
  const timing* best = nullptr;
  int distance = 0;
  for (const auto& [size, each] : by_size_) {
    if (each.samples == 0 || (best != nullptr && std::abs(size - wanted) > distance)) continue;
    best = &each;
    distance = std::abs(size - wanted);
  }
  return best;
}

}  // namespace yoke::detail
