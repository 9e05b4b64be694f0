// Telling the scheduler which GPU holds an item's containers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/core/detail/array_view.hpp>
#include <yoke/scheduler/detail/job_size.hpp>
#include <yoke/skeletons/stream/detail/footprint.hpp>

namespace yoke::detail {

template <class T>
struct array_test : std::bool_constant<is_array_of_yoke<T>> {};

/// Counts the array if only a device has its elements, and that is the first such device.
void count_residence(const array_view& array, item_residence& all);

template <int Depth = deepest_part, class T>
void find_arrays([[maybe_unused]] const T& item, [[maybe_unused]] item_residence& all) {
  if constexpr (is_array_of_yoke<T>) {
    if (!item.empty()) detail::count_residence(item.as_view(), all);
  } else if constexpr (Depth != 0 && is_or_holds<array_test, T>) {
    const auto look_into = [&](const auto& part) { return detail::find_arrays<Depth - 1>(part, all), false; };
    if constexpr (std::ranges::forward_range<const T>) {
      std::ranges::for_each(item, look_into);
    } else if constexpr (requires { item.use_count(), *item; }) {
      if (item.use_count() == 1 && item) look_into(*item);
    } else {
      detail::any_member(item, look_into);
    }
  }
}

/// For each of the job's items, which begin there.
template <class Iterator>
void note_residence([[maybe_unused]] job_size& size, [[maybe_unused]] Iterator items) {
  if constexpr (is_or_holds<array_test, std::iter_value_t<Iterator>>) {
    std::vector<item_residence> all(size.items());
    for (item_residence& each : all) detail::find_arrays(*items++, each);
    size.set_residence(std::move(all));
  }
}

}  // namespace yoke::detail
