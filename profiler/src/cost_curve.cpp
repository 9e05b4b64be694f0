// A curve's classes of size, and its running means.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <yoke/profiler/detail/cost_curve.hpp>

namespace yoke::detail {
namespace {

constexpr double classes_a_doubling = 4;
constexpr double weight_of_a_sample = 0.25;
constexpr std::uint32_t most_samples = 1000;
constexpr double far_off = 1.5;
constexpr double usual_jitter = 20e-6;  // seconds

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
  const double expected = own.at_size(units);
  if (own.is_settled() && std::max(seconds, expected) > far_off * std::min(seconds, expected) + usual_jitter)
    own.samples = 0;
  if (own.samples == 0) {
    own = {.seconds = seconds};
  } else {
    own.seconds =
        own.is_settled() ? std::lerp(expected, seconds, weight_of_a_sample) : std::min(expected, seconds);
  }
  own.samples = std::min(own.samples, most_samples) + 1;
  own.sampled += seconds;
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
