// A set of indices, held as ranges.
#pragma once

#include <algorithm>
#include <vector>

#include <yoke/core/index_range.hpp>

namespace yoke::detail {

/// Empty if they do not meet.
[[nodiscard]] constexpr index_range intersection(index_range a, index_range b) noexcept {
  const std::uint64_t first = std::max(a.first, b.first);
  return {first, std::max(first, std::min(a.last, b.last))};
}

class range_set {
 public:
  void add(index_range added);
  void remove(index_range removed);

  /// The pieces of `wanted` that are in the set, and those that are not, in order.
  [[nodiscard]] std::vector<index_range> within(index_range wanted) const;
  [[nodiscard]] std::vector<index_range> missing(index_range wanted) const;
  [[nodiscard]] std::uint64_t count_within(index_range wanted) const noexcept;

 private:
  std::vector<index_range> ranges_;  // in order, and no two touch
};

}  // namespace yoke::detail
