// Keys, tables of them, and items that carry theirs.
//
// A keyed farm gives each key a copy of its stage. But all keys share the clock of a window by time or of a
// `batch`, so a stage that has one is taken apart instead: items are tagged with their keys, each such window
// keeps a table of keys itself, and what lies between them becomes keyed farms. That is `for_all_keys`.
#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include <yoke/skeletons/stream/detail/lifetime.hpp>

namespace yoke::detail {

/// A key outlives its item, so what it refers to is copied.
template <class Key>
struct owned_key {
  using type = std::conditional_t<std::convertible_to<Key, std::string_view>, std::string, Key>;
};

template <class... Parts>
struct owned_key<std::tuple<Parts...>> {
  using type = std::tuple<typename owned_key<std::remove_cvref_t<Parts>>::type...>;
};

template <class First, class Second>
struct owned_key<std::pair<First, Second>> : owned_key<std::tuple<First, Second>> {};

/// Throws, past any handler, if the key would point into the item.
template <class KeyOf, class In>
auto key_for(KeyOf& key_of, const In& item) {
  static_assert(std::invocable<KeyOf&, const In&>,
                "yoke: by_key's function takes the item, by value or const reference");
  using key = typename owned_key<std::remove_cvref_t<std::invoke_result_t<KeyOf&, const In&>>>::type;
  static_assert(detail::check_outlives<In, key>());
  key own(std::invoke(key_of, item));  // NOLINT(misc-const-correctness): it is moved out
  detail::refuse_view_into(item, own);
  return own;
}

template <class Key>
constexpr bool is_hashable = requires(const Key& key) { std::hash<Key>()(key), key == key; };
template <class... Parts>
constexpr bool is_hashable<std::tuple<Parts...>> = (is_hashable<Parts> && ...);

/// It is 0 for a key that has only an order.
struct key_hash {
  template <class Key>
  std::size_t operator()([[maybe_unused]] const Key& key) const noexcept(std::is_scalar_v<Key>) {
    if constexpr (is_hashable<Key>) return std::hash<Key>()(key);
    return 0;
  }

  template <class... Parts>
  std::size_t operator()(const std::tuple<Parts...>& key) const {
    std::size_t all = 0;
    std::apply([&](const Parts&... each) { ((all = all * 0x9E3779B97F4A7C15 + (*this)(each)), ...); }, key);
    return all;
  }
};

/// With few keys to a bucket, a look-up's branches can be predicted.
template <class Key, class Value>
struct sparse_table : std::unordered_map<Key, Value, key_hash> {
  sparse_table() { this->max_load_factor(0.25F); }
};

template <class Key, class Value>
struct key_table_for {
  static_assert(is_hashable<Key> || std::totally_ordered<Key>,
                "yoke: a key needs a std::hash or an operator<=>");
  using type = std::conditional_t<is_hashable<Key>, sparse_table<Key, Value>, std::map<Key, Value>>;
};

/// Its entries never move.
template <class Key, class Value>
using key_table = typename key_table_for<Key, Value>::type;

/// An item with the key of a farm around it. It has one tag for each such farm, the outermost first.
template <class Key, class Item>
struct tagged_item {
  Key key;
  Item item;
};

/// The key of an item outside any keyed farm.
struct no_key {
  friend auto operator<=>(no_key, no_key) = default;
};

/// An item's tags as one key, and the item without them.
template <class In>
struct tags {
  using key = no_key;
  using bare = In;

  static no_key key_of(const In& /*item*/) noexcept { return {}; }
  static In& bare_of(In& item) noexcept { return item; }

  template <class T>
  static T put_on(no_key /*own*/, T result) {
    return result;
  }
};

template <class Key, class Item>
struct tags<tagged_item<Key, Item>> {
  static constexpr bool is_last = std::same_as<typename tags<Item>::key, no_key>;
  using key = std::conditional_t<is_last, Key, std::tuple<Key, typename tags<Item>::key>>;
  using bare = typename tags<Item>::bare;

  static decltype(auto) key_of(const tagged_item<Key, Item>& own) {
    if constexpr (is_last) {
      return (own.key);
    } else {
      return key(own.key, tags<Item>::key_of(own.item));
    }
  }

  static bare& bare_of(tagged_item<Key, Item>& own) noexcept { return tags<Item>::bare_of(own.item); }

  template <class T>
  static auto put_on(const key& own, T result) {
    if constexpr (is_last) {
      return tagged_item<Key, T>{own, std::move(result)};
    } else {
      auto inner = tags<Item>::put_on(std::get<1>(own), std::move(result));
      return tagged_item<Key, decltype(inner)>{std::get<0>(own), std::move(inner)};
    }
  }
};

/// A `T` with the tags of an `In`.
template <class In, class T>
using tagged_like =
    decltype(tags<In>::put_on(std::declval<const typename tags<In>::key&>(), std::declval<T>()));

template <class KeyOf>
struct put_tag {
  template <class In>
  auto operator()(In item) {
    auto key = detail::key_for(key_of, item);
    return tagged_item<decltype(key), In>{std::move(key), std::move(item)};
  }

  KeyOf key_of;
};

struct read_tag {
  template <class Key, class Item>
  const Key& operator()(const tagged_item<Key, Item>& own) const noexcept {
    return own.key;
  }
};

struct remove_tag {
  template <class Key, class Item>
  Item operator()(tagged_item<Key, Item> own) const {
    return std::move(own.item);
  }
};

}  // namespace yoke::detail
