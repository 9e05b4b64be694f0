// Adding ranges to a set and taking them out.
#include <yoke/core/detail/range_set.hpp>

namespace yoke::detail {

void range_set::add(index_range added) {
  if (added.empty()) return;
  const auto first = std::ranges::lower_bound(ranges_, added.first, {}, &index_range::last);
  const auto last = std::ranges::upper_bound(ranges_, added.last, {}, &index_range::first);
  if (first != last)
    added = {std::min(added.first, first->first), std::max(added.last, std::prev(last)->last)};
  ranges_.insert(ranges_.erase(first, last), added);
}

void range_set::remove(index_range removed) {
  const auto first = std::ranges::upper_bound(ranges_, removed.first, {}, &index_range::last);
  const auto last = std::ranges::lower_bound(ranges_, removed.last, {}, &index_range::first);
  if (removed.empty() || first >= last) return;
  const index_range before{first->first, removed.first};
  const index_range after{removed.last, std::prev(last)->last};
  auto at = ranges_.erase(first, last);
  if (after.first < after.last) at = ranges_.insert(at, after);
  if (before.first < before.last) ranges_.insert(at, before);
}

std::vector<index_range> range_set::within(index_range wanted) const {
  std::vector<index_range> pieces;
  auto at = std::ranges::upper_bound(ranges_, wanted.first, {}, &index_range::last);
  for (; !wanted.empty() && at != ranges_.end() && at->first < wanted.last; ++at)
    pieces.push_back(intersection(*at, wanted));
  return pieces;
}

std::vector<index_range> range_set::missing(index_range wanted) const {
  std::vector<index_range> gaps;
  auto at = std::ranges::upper_bound(ranges_, wanted.first, {}, &index_range::last);
  for (; at != ranges_.end() && at->first < wanted.last; ++at) {
    if (wanted.first < at->first) gaps.push_back({wanted.first, at->first});
    wanted.first = at->last;
  }
  if (wanted.first < wanted.last) gaps.push_back(wanted);
  return gaps;
}

std::uint64_t range_set::count_within(index_range wanted) const noexcept {
  std::uint64_t count = 0;
  for (const index_range held : ranges_) count += intersection(held, wanted).size();
  return count;
}

}  // namespace yoke::detail
