// Keeping a batch's origins in step with its items.
#include <yoke/skeletons/stream/detail/batch.hpp>

namespace yoke::detail {

void parcel::drop(std::span<const std::size_t> dropped, std::size_t size) {
  if (dropped.empty()) return;
  std::vector<origin> kept;
  kept.reserve(size - dropped.size());
  for (std::size_t i = 0; i < size; ++i) {
    if (!dropped.empty() && dropped.front() == i) {
      dropped = dropped.subspan(1);
    } else {
      kept.push_back(origin_of(i));
    }
  }
  origins = std::move(kept);
}

}  // namespace yoke::detail
