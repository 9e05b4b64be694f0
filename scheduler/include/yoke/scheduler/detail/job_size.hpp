// How many items a job has, and how large each is.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <yoke/core/device.hpp>
#include <yoke/core/index_range.hpp>

namespace yoke::detail {

/// A user's weight as a size, where 0 counts as 1. Throws `argument_error` if it is negative or not finite.
[[nodiscard]] double checked_weight(double weight);

/// The bytes of an item that only a GPU holds, and which another processor would first have to fetch.
struct item_residence {
  std::optional<device> holder;
  std::uint64_t bytes = 0;
};

/// Items are numbered from 0. Sizes are in the units of the job's cost models.
class job_size {
 public:
  /// Any part of them, however long, is done in one call.
  job_size(std::uint64_t items, double each = 1) noexcept  // NOLINT(google-explicit-constructor)
      : items_(items), each_(each) {}

  /// Each item is a call of its own, so larger parts save no launch.
  [[nodiscard]] static job_size calls(std::uint64_t items) noexcept;

  /// The same, with sizes above 0.
  [[nodiscard]] static job_size weighed(std::span<const double> weights);

  /// `items` that weigh that much together.
  [[nodiscard]] static job_size spread(std::uint64_t items, double weight);

  /// The same job, whose items are blocks of `indices`, which are what a profile or a report counts.
  [[nodiscard]] job_size in_blocks_of(std::uint64_t block, std::uint64_t indices) const noexcept;
  [[nodiscard]] std::uint64_t indices_in(index_range own) const noexcept;

  /// The same job, of which a core takes at least that long a part if there is one, since more jobs will
  /// follow.
  [[nodiscard]] job_size in_parts_of(double seconds) const noexcept;
  [[nodiscard]] double shortest_part() const noexcept { return shortest_part_; }

  /// Under round robin, the turn of its first item. Without one it follows the job before.
  void set_first_turn(std::uint64_t turn) noexcept { first_turn_ = turn; }
  [[nodiscard]] std::optional<std::uint64_t> first_turn() const noexcept { return first_turn_; }

  /// One for each item, or none if no GPU holds any.
  void set_residence(std::vector<item_residence> all);
  [[nodiscard]] std::span<const item_residence> residence() const noexcept;

  [[nodiscard]] std::uint64_t items() const noexcept { return items_; }
  [[nodiscard]] bool has_calls() const noexcept { return has_calls_; }
  [[nodiscard]] bool is_weighed() const noexcept { return sums_ != nullptr; }

  [[nodiscard]] double units_of(index_range own) const noexcept {
    return sums_ ? (*sums_)[own.last] - (*sums_)[own.first] : each_ * static_cast<double>(own.size());
  }

 private:
  std::uint64_t items_;
  double each_;
  std::uint64_t block_ = 1;
  std::uint64_t indices_ = items_;
  double shortest_part_ = 0;
  bool has_calls_ = false;
  std::optional<std::uint64_t> first_turn_;
  std::shared_ptr<const std::vector<double>> sums_;  // of the weights before each item
  std::shared_ptr<const std::vector<item_residence>> residence_;
};

}  // namespace yoke::detail
