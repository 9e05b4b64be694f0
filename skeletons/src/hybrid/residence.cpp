// Where a container's elements are.
#include <yoke/skeletons/hybrid/detail/residence.hpp>

namespace yoke::detail {

void count_residence(const array_view& array, item_residence& all) {
  const std::optional<device> holder = array.data->sole_holder_of(array.range());
  if (!holder || (all.holder && all.holder != holder)) return;
  all.holder = holder;
  all.bytes += array.range().size() * array.data->element_size();
}

}  // namespace yoke::detail
