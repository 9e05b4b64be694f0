// Finding an item's number by its rank.
#include <algorithm>

#include <yoke/skeletons/stream/detail/roster.hpp>

namespace yoke::detail {

roster::roster(const parcel& batch, std::size_t size) : origins_(size) {
  for (std::size_t i = 0; i < size; ++i) origins_[i] = batch.origin_of(i);
}

std::size_t roster::first_from(std::size_t rank) const noexcept {
  if (rank < size() && origins_[rank].rank == rank) return rank;
  return static_cast<std::size_t>(std::ranges::lower_bound(origins_, rank, {}, &origin::rank) -
                                  origins_.begin());
}

index_range roster::numbers_of(const parcel& batch) const noexcept {
  const std::size_t last = first_from(std::min<std::size_t>(batch.ranks.last, batch.failed_rank));
  return {std::min(first_from(batch.ranks.first), last), last};
}

}  // namespace yoke::detail
