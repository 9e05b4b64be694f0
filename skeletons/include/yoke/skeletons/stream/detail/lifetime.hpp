// Refusing a result or a key that refers into its item, since the item is destroyed first.
//
// Where the types make that likely, it is a compile error. A plain pointer is more often to something else,
// such as a string literal, so addresses are also checked at run time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>

#include <yoke/skeletons/stream/detail/call.hpp>
#include <yoke/skeletons/stream/detail/members.hpp>

namespace yoke::detail {

template <class T>
constexpr bool is_view = std::is_reference_v<T>;
template <class T, class Traits>
constexpr bool is_view<std::basic_string_view<T, Traits>> = true;
template <class T, std::size_t Size>
constexpr bool is_view<std::span<T, Size>> = true;
template <class T>
constexpr bool is_view<std::reference_wrapper<T>> = true;
template <class R>
constexpr bool is_view<std::ranges::ref_view<R>> = true;
template <class At, class End, std::ranges::subrange_kind Kind>
constexpr bool is_view<std::ranges::subrange<At, End, Kind>> = true;
template <class T>
constexpr bool is_view<span_part<T>> = true;
template <class Item>
constexpr bool is_view<item_part<Item>> = true;

template <class T>
struct view_test : std::bool_constant<is_view<T>> {};

template <class T>
    struct smart_pointer_test : std::bool_constant < requires {
  typename T::weak_type;
} || requires { typename T::deleter_type; }>{};

/// A small class, such as an iterator or a user's own view, whose bytes can be read as addresses.
template <class T>
concept may_be_addresses =
    std::is_class_v<T> && requires { sizeof(T); } && !plain_structure<T> && alignof(T) == alignof(void*) &&
    sizeof(T) <= 4 * sizeof(void*) && std::has_unique_object_representations_v<T> &&
    !requires { typename T::rep; } && !requires { sizeof(std::tuple_size<T>); };

template <class T>
struct address_test : std::bool_constant<is_view<T> || std::is_pointer_v<T> || may_be_addresses<T>> {};

template <class T>
concept flat_range = std::ranges::contiguous_range<T> && std::ranges::sized_range<T> &&
                     std::is_trivially_copyable_v<std::ranges::range_value_t<T>>;

template <class Wanted>
struct same_type_test {
  template <class T>
  using test = std::is_same<T, Wanted>;
};

/// Such as a label for a number or for a vector of numbers, or an entry of a table for a string.
template <class Item, class Result>
concept is_unlikely_to_refer =
    (std::is_trivially_copyable_v<Item> && !std::ranges::range<Item>) ||
    (flat_range<Item> && is_view<Result> && flat_range<Result> &&
     !std::same_as<std::ranges::range_value_t<Item>, std::ranges::range_value_t<Result>>) ||
    (flat_range<Item> && !std::same_as<std::unwrap_reference_t<Result>, Result> &&
     !is_or_holds<same_type_test<std::remove_cv_t<typename Result::type>>::template test, Item>);

/// An item that holds views may pass them on, and a result with a smart pointer may own what it views.
template <class Item, class Result>
concept is_safe_or_checked = !is_or_holds<view_test, Result> || is_unlikely_to_refer<Item, Result> ||
                             is_or_holds<view_test, Item> || is_or_holds<smart_pointer_test, Result>;

template <class Item, class Result>
consteval bool check_outlives() {
  static_assert(
      is_safe_or_checked<Item, Result>,
      "yoke: this result or key is a view, and would outlive the item that it may refer into: return "
      "a type that owns its data, such as std::string, or a pointer if the data lives elsewhere");
  return true;
}

[[noreturn]] void refuse_view_of_item();

template <class T>
concept owning_range = std::ranges::forward_range<const T> && !std::ranges::view<T> &&
                       std::is_lvalue_reference_v<std::ranges::range_reference_t<const T>>;

/// Whether that memory goes when `item` is destroyed, as far as its public parts show.
template <int Depth = deepest_part, class Item>
bool owns(const Item& item, const volatile void* address) {
  if (detail::lies_in(address, std::addressof(item), 1)) return true;
  if constexpr (std::is_trivially_destructible_v<Item> || Depth == 0) {
    return false;
  } else if constexpr (owning_range<Item> && flat_range<const Item>) {
    return detail::lies_in(address, std::ranges::data(item), std::ranges::size(item));
  } else {
    const auto part_owns = [&](const auto& part) { return detail::owns<Depth - 1>(part, address); };
    if constexpr (owning_range<Item>)
      return std::ranges::any_of(item, part_owns);
    else
      return detail::any_member(item, part_owns);
  }
}

/// Of a range, only the first element is looked at.
template <int Depth = deepest_part, class Result, class Item>
bool refers_into([[maybe_unused]] const Result& result, [[maybe_unused]] const Item& item) {
  if constexpr (Depth == 0 || !is_or_holds<address_test, Result>) {
    return false;
  } else if constexpr (std::is_pointer_v<Result>) {
    return detail::owns(item, reinterpret_cast<const volatile void*>(result));
  } else if constexpr (is_view<Result> && std::ranges::contiguous_range<const Result>) {
    return !std::ranges::empty(result) && detail::owns(item, std::ranges::data(result));
  } else if constexpr (may_be_addresses<Result>) {
    return std::ranges::any_of(std::bit_cast<std::array<const void*, sizeof(Result) / sizeof(void*)>>(result),
                               [&](const void* word) { return detail::owns(item, word); });
  } else if constexpr (owning_range<Result>) {
    return !std::ranges::empty(result) && detail::refers_into<Depth - 1>(*std::ranges::begin(result), item);
  } else {
    return detail::any_member(result,
                              [&](const auto& part) { return detail::refers_into<Depth - 1>(part, item); });
  }
}

/// Throws `argument_error`, past any handler.
template <class Item, class Result>
void refuse_view_into(const Item& item, const Result& result) {
  if (detail::refers_into(result, item)) refuse_view_of_item();
}

}  // namespace yoke::detail
