// Checking weights, and adding them up.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/error.hpp>
#include <yoke/scheduler/detail/job_size.hpp>

namespace yoke::detail {

double checked_weight(double weight) {
  if (!std::isfinite(weight) || weight < 0)
    throw argument_error(fmt::format("weight: an item weighs a finite amount, 0 or more, not {}", weight));
  return weight == 0 ? 1 : std::clamp(weight, 1e-30, 1e30);
}

job_size job_size::calls(std::uint64_t items) noexcept {
  job_size made(items);
  made.has_calls_ = true;
  return made;
}

job_size job_size::weighed(std::span<const double> weights) {
  std::vector<double> sums{0};
  sums.reserve(weights.size() + 1);
  // Each sum exceeds the one before, however light the item.
  for (const double each : weights)
    sums.push_back(std::max(sums.back() + each, std::nextafter(sums.back(), INFINITY)));
  job_size made = calls(weights.size());
  made.sums_ = std::make_shared<const std::vector<double>>(std::move(sums));
  return made;
}

job_size job_size::spread(std::uint64_t items, double weight) {
  return {items, weight / std::max(1.0, static_cast<double>(items))};
}

job_size job_size::in_blocks_of(std::uint64_t block, std::uint64_t indices) const noexcept {
  job_size made = *this;
  made.block_ = block;
  made.indices_ = indices;
  return made;
}

job_size job_size::in_parts_of(double seconds) const noexcept {
  job_size made = *this;
  made.shortest_part_ = seconds;
  return made;
}

void job_size::set_residence(std::vector<item_residence> all) {
  if (std::ranges::any_of(all, [](const item_residence& each) { return each.holder.has_value(); }))
    residence_ = std::make_shared<const std::vector<item_residence>>(std::move(all));
}

std::span<const item_residence> job_size::residence() const noexcept {
  return residence_ ? std::span(*residence_) : std::span<const item_residence>();
}

std::uint64_t job_size::indices_in(index_range own) const noexcept {
  const auto before = [&](std::uint64_t item) {
    return item == items_ ? indices_ : std::min(item * block_, indices_);
  };
  return before(own.last) - before(own.first);
}

}  // namespace yoke::detail
