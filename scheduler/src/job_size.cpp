// Checking weights, and adding them up.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/error.hpp>
#include <yoke/scheduler/detail/job_size.hpp>

namespace yoke::detail {
namespace {

double checked_weight(double weight) {
  if (!std::isfinite(weight) || weight < 0)
    throw argument_error(fmt::format("weight: an item weighs a finite amount, 0 or more, not {}", weight));
  return weight == 0 ? 1 : std::clamp(weight, 1e-30, 1e30);
}

}  // namespace

job_size job_size::calls(std::uint64_t items) noexcept {
  job_size made(items);
  made.has_calls_ = true;
  return made;
}

job_size job_size::weighed(const std::vector<double>& weights) {
  std::vector<double> sums{0};
  sums.reserve(weights.size() + 1);
  // Each sum exceeds the one before, however light the item.
  for (const double each : weights)
    sums.push_back(std::max(sums.back() + checked_weight(each), std::nextafter(sums.back(), INFINITY)));
  job_size made = calls(weights.size());
  made.sums_ = std::make_shared<const std::vector<double>>(std::move(sums));
  return made;
}

job_size job_size::spread(std::uint64_t items, double weight) {
  return {items, checked_weight(weight) / std::max(1.0, static_cast<double>(items))};
}

}  // namespace yoke::detail
