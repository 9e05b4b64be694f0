// Combining a block's values by key, through a hash table on one core.
#pragma once

#include <vector>

#include <yoke/skeletons/algorithms/group_by.hpp>

namespace yoke::detail {

struct block_groups {
  std::vector<std::byte> keys;
  std::vector<std::byte> totals;
};

struct grouping {
  const element_source* keys = nullptr;
  scalar_type key_type;
  const folding* fold = nullptr;
  group_fold combine_groups;

  /// Of those elements, in the order in which their keys first appear. `totals` has room for one each.
  [[nodiscard]] block_groups groups_in(index_range elements, void* totals) const;

  /// About how many distinct keys there are, by the repeats among that many from all over.
  [[nodiscard]] std::uint64_t estimated_groups(std::uint64_t samples) const;
};

}  // namespace yoke::detail
