// `lower_bound` and `upper_bound`: binary searches for many values at once.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include <yoke/skeletons/algorithms/detail/order.hpp>
#include <yoke/skeletons/algorithms/detail/source.hpp>

namespace yoke {
namespace detail {

/// An array that a function of Yoke's own reads anywhere, with no check. A kernel gets it as a pointer and a
/// size.
template <class T>
struct table_node : whole_node<T> {
  using value_type = std::span<const T>;
  static constexpr bool may_stray = false;

  explicit table_node(const array_view& line) : whole_node<T>(watched_array(line), true) {}

  std::string write(kernel_writer& writer) const {
    return writer.table_and_size(detail::stored_type_of<T>());
  }

  template <reads Mode>
  [[nodiscard]] auto cursor(const area& /*own*/, const strided_memory* /*staged*/) const {
    if constexpr (Mode == reads::probed) {
      return [this](std::uint64_t, std::uint64_t) { return detail::unknown<value_type>(this); };
    } else {
      return [all = value_type(this->on_host(), this->shape().size())](std::uint64_t, std::uint64_t) {
        return all;
      };
    }
  }
};

/// The text of a search, as `bound` has it. `is_before` tests the key `$key` against the needle `$2`.
[[nodiscard]] std::string write_search(kernel_writer& writer, const stored_type& key,
                                       const stored_type& needle, const std::string& is_before,
                                       const std::vector<std::string>& arguments);

/// The number of keys for which `is_before(key, needle)`, which are the first. Its steps depend only on the
/// size, so no branch is mispredicted.
template <class Key, class Needle, class IsBefore>
struct bound {
  static constexpr bool has_device_text =
      runs_on_devices<IsBefore> && is_device_type<Key> && is_device_type<Needle>;

  YOKE_DETAIL_INLINED std::uint64_t operator()(std::span<const Key> keys, const Needle& needle) const {
    std::uint64_t first = 0;
    for (std::uint64_t choices = keys.size() + 1; choices > 1; choices -= choices / 2) {
      const std::uint64_t goes_on =
          detail::apply_function(is_before, keys[first + choices / 2 - 1], needle) ? 1 : 0;
      first += choices / 2 & -goes_on;
    }
    return first;
  }
  std::string write(kernel_writer& writer, const std::vector<std::string>& arguments) const {
    return detail::write_search(writer, detail::stored_type_of<Key>(), detail::stored_type_of<Needle>(),
                                detail::write_call<bool, Key, Needle>(writer, is_before, {"$key", "$2"}),
                                arguments);
  }
  [[nodiscard]] constexpr const IsBefore& inner() const noexcept { return is_before; }

  IsBefore is_before;
};

template <class Key, class Needles, class IsBefore>
[[nodiscard]] auto bounds_in(const array_view& sorted, const Needles& needles, IsBefore is_before) {
  return yoke::map(bound<Key, typename Needles::value_type, IsBefore>{std::move(is_before)},
                   table_node<Key>(sorted), needles);
}

/// Numbers of two types are compared in their common one.
template <class Key, class Needle, class Less>
[[nodiscard]] auto search_order(const Less& less) {
  return detail::comparison_for<typename std::conditional_t<
      number<Key> && number<Needle>, std::common_type<Key, Needle>, std::type_identity<Key>>::type>(less);
}

}  // namespace detail

/// An expression of `needles`' shape: for each, the position of the first element of `sorted` that is not
/// less. Unless `less` is given, NaN is greater than any number, and -0 equals +0.
template <detail::sequence_source Sorted, data_source Needles,
          std::copy_constructible Less = detail::ascending>
[[nodiscard]] auto lower_bound(const Sorted& sorted, const Needles& needles, Less less = {}) {
  using key = typename Sorted::value_type;
  return detail::bounds_in<key>(detail::stored<key>("lower_bound", detail::to_node(sorted)), needles,
                                detail::search_order<key, typename Needles::value_type>(less));
}

/// The same for the first element that is greater.
template <detail::sequence_source Sorted, data_source Needles,
          std::copy_constructible Less = detail::ascending>
[[nodiscard]] auto upper_bound(const Sorted& sorted, const Needles& needles, Less less = {}) {
  using key = typename Sorted::value_type;
  auto order = detail::search_order<key, typename Needles::value_type>(less);
  return detail::bounds_in<key>(detail::stored<key>("upper_bound", detail::to_node(sorted)), needles,
                                detail::negated<detail::reversed<decltype(order)>>{{std::move(order)}});
}

}  // namespace yoke
