// The ways in which `hyb_cluster` sees an item as a range of indices, and makes a part of some of them.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <ranges>
#include <span>
#include <utility>

#include <yoke/core/error.hpp>
#include <yoke/core/index_range.hpp>
#include <yoke/skeletons/hybrid/detail/checks.hpp>
#include <yoke/skeletons/stream/detail/call.hpp>

namespace yoke::detail {

/// For items that are ranges already. A part of an outer `hyb_cluster` is one too, and keeps its position.
struct natural_cut {
  static std::uint64_t size(index_range item) {
    check_index_range(item);
    return item.size();
  }

  static index_range part(index_range item, index_range own) {
    return {item.first + own.first, item.first + own.last};
  }

  template <class Item>
  static std::uint64_t size(const item_part<Item>& item) {
    return item.range.size();
  }

  template <class Item>
  static item_part<Item> part(const item_part<Item>& item, index_range own) {
    return {item.item, part(item.range, own)};
  }

  template <std::ranges::contiguous_range Item>
  static std::uint64_t size(const Item& item) {
    return std::ranges::size(item);
  }

  template <std::ranges::contiguous_range Item>
  static auto part(const Item& item, index_range own) {
    using element = std::ranges::range_value_t<Item>;
    span_part<element> made{std::span<const element>(item).subspan(own.first, own.size()), own.first};
    if constexpr (std::same_as<Item, span_part<element>>) made.offset += item.offset;
    return made;
  }
};

/// For `.over(size_of)`.
template <class SizeOf>
struct cut_over {
  SizeOf size_of;

  template <class Item>
  std::uint64_t size(const Item& item) {
    const auto count = std::invoke(size_of, item);
    if (std::cmp_less(count, 0)) throw argument_error("hyb_cluster: the size of an item is negative");
    return static_cast<std::uint64_t>(count);
  }

  template <class Item>
  static item_part<Item> part(const Item& item, index_range own) {
    return {&item, own};
  }
};

/// For `.split(split)`, where the user makes the parts.
template <class Split>
struct cut_by_user {
  Split split;
};

}  // namespace yoke::detail
