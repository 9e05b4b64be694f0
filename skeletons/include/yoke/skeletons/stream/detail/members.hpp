// Looking into the members of plain structures, tuples and the like.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

namespace yoke::detail {

constexpr std::size_t most_members = 12;

/// Initialises one member of `Whole`. Structured bindings refuse a base or an anonymous union, so this does
/// too.
template <class Whole>
struct own_member_probe {
  template <class T>
    requires(!std::is_union_v<T> && !std::is_base_of_v<T, Whole>)
  operator T() const {        // NOLINT(google-explicit-constructor)
    __builtin_unreachable();  // clang wants a body where `Whole` is local
  }
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/// 0 if it cannot be told. Parentheses, unlike braces, never take an array's elements for members.
template <class T, class... Probes>
consteval std::size_t count_members() {
  if constexpr (
      requires { T{Probes()...}, T(Probes()...); } && !requires { T{Probes()..., {}}; } &&
      !requires { T{Probes()..., own_member_probe<T>()}; }) {
    return sizeof...(Probes);
  } else if constexpr (sizeof...(Probes) < most_members) {
    return detail::count_members<T, Probes..., own_member_probe<T>>();
  } else {
    return 0;
  }
}

/// Initialises only what structured bindings refuse.
template <class Whole>
struct obstacle_probe {
  template <class T>
    requires(std::is_union_v<T> || (std::is_base_of_v<T, Whole> && !std::is_same_v<T, Whole>))
  operator T() const {  // NOLINT(google-explicit-constructor)
    __builtin_unreachable();
  }
};

#define YOKE_DETAIL_AFTER(count, ...)                                                               \
  if (requires { T{__VA_ARGS__, obstacle_probe<T>()}; } || !requires { T{__VA_ARGS__}; }) return 0; \
  if (!requires { T{__VA_ARGS__, {}}; })                                                            \
  return requires { T{__VA_ARGS__, own_member_probe<T>()}; } ? 0 : count

/// The same for a structure with a C array in it, whose members must then all have default values.
template <class T>
consteval std::size_t count_members_by_braces() {
  if (requires { T{obstacle_probe<T>()}; }) return 0;
  YOKE_DETAIL_AFTER(1, {});
  YOKE_DETAIL_AFTER(2, {}, {});
  YOKE_DETAIL_AFTER(3, {}, {}, {});
  YOKE_DETAIL_AFTER(4, {}, {}, {}, {});
  YOKE_DETAIL_AFTER(5, {}, {}, {}, {}, {});
  YOKE_DETAIL_AFTER(6, {}, {}, {}, {}, {}, {});
  YOKE_DETAIL_AFTER(7, {}, {}, {}, {}, {}, {}, {});
  YOKE_DETAIL_AFTER(8, {}, {}, {}, {}, {}, {}, {}, {});
  YOKE_DETAIL_AFTER(9, {}, {}, {}, {}, {}, {}, {}, {}, {});
  YOKE_DETAIL_AFTER(10, {}, {}, {}, {}, {}, {}, {}, {}, {}, {});
  YOKE_DETAIL_AFTER(11, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {});
  YOKE_DETAIL_AFTER(12, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {});
  return 0;
}

#undef YOKE_DETAIL_AFTER

template <class T>
consteval std::size_t member_count() {
  if constexpr (constexpr std::size_t count = detail::count_members<T, own_member_probe<T>>(); count != 0) {
    return count;
  } else {
    return detail::count_members_by_braces<T>();
  }
}

#pragma GCC diagnostic pop

/// An aggregate with no base or union in it, and not too many members.
template <class T>
concept plain_structure =
    std::is_class_v<T> && requires { sizeof(T); } && std::is_aggregate_v<T> && !std::is_empty_v<T> &&
    !requires { sizeof(std::tuple_size<T>); } && detail::member_count<T>() != 0;

#define YOKE_DETAIL_MEMBERS(count, ...) \
  if constexpr (members == (count)) {   \
    const auto& [__VA_ARGS__] = whole;  \
    return use(__VA_ARGS__);            \
  }

/// Returns `use(members...)`.
template <plain_structure T, class Use>
auto with_members(const T& whole, const Use& use) {
  constexpr std::size_t members = detail::member_count<T>();
  YOKE_DETAIL_MEMBERS(1, a)
  YOKE_DETAIL_MEMBERS(2, a, b)
  YOKE_DETAIL_MEMBERS(3, a, b, c)
  YOKE_DETAIL_MEMBERS(4, a, b, c, d)
  YOKE_DETAIL_MEMBERS(5, a, b, c, d, e)
  YOKE_DETAIL_MEMBERS(6, a, b, c, d, e, f)
  YOKE_DETAIL_MEMBERS(7, a, b, c, d, e, f, g)
  YOKE_DETAIL_MEMBERS(8, a, b, c, d, e, f, g, h)
  YOKE_DETAIL_MEMBERS(9, a, b, c, d, e, f, g, h, i)
  YOKE_DETAIL_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
  YOKE_DETAIL_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
  YOKE_DETAIL_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
}

#undef YOKE_DETAIL_MEMBERS

struct to_member_types {
  template <class... Members>
  std::type_identity<std::tuple<Members...>> operator()(const Members&... /*each*/) const {
    return {};
  }
};

/// A tuple of their types.
template <plain_structure T>
using members_of = decltype(detail::with_members(std::declval<const T&>(), to_member_types()))::type;

/// A type may hold itself, so searches end at this depth.
constexpr int deepest_part = 5;

/// Such as a container's hash or order, which holds nothing.
template <class T>
concept is_policy = requires { sizeof(T); } && std::is_empty_v<T>;

/// The types that `T` holds, as a tuple: a structure's members, or a template's arguments.
template <class T>
struct parts_of : std::type_identity<std::tuple<>> {};
template <plain_structure T>
struct parts_of<T> : std::type_identity<members_of<T>> {};
template <template <class...> class Wrapper, class... Held>
  requires(!is_policy<Wrapper<Held...>> && !plain_structure<Wrapper<Held...>>)
struct parts_of<Wrapper<Held...>> : std::type_identity<std::tuple<std::remove_const_t<Held>...>> {};
template <class T, std::size_t Size>
struct parts_of<std::array<T, Size>> : std::type_identity<std::tuple<T>> {};

/// Whether `Test` holds for `T` or for one of its parts.
template <template <class> class Test, class T, int Depth = deepest_part, class = typename parts_of<T>::type>
constexpr bool is_or_holds = Test<T>();
template <template <class> class Test, class T, int Depth, class... Parts>
  requires(Depth > 0)
constexpr bool is_or_holds<Test, T, Depth, std::tuple<Parts...>> =
    Test<T>() || (is_or_holds<Test, Parts, Depth - 1> || ...);

template <class T>
concept like_a_pair = requires(const T& whole) { whole.first, whole.second; };
template <class T>
concept like_a_tuple = requires(const T& whole) { sizeof(std::tuple_size<T>), std::get<0>(whole); };

/// An optional or a unique pointer.
template <class T>
concept holds_one_at_most = requires(const T& whole) { whole.has_value(), sizeof(*whole); } ||
                            requires(const T& whole) { whole.get_deleter(), sizeof(*whole); };

template <class T>
concept shows_members = plain_structure<T> || like_a_pair<T> || like_a_tuple<T> || holds_one_at_most<T>;

template <class T>
bool lies_in(const volatile void* address, const T* first, std::size_t count) noexcept {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(first) <
         count * sizeof(T);
}

/// Whether `test` holds for one of the members that it shows.
template <class T>
bool any_member(const T& whole, const auto& test) {
  const auto any = [&](const auto&... each) { return (test(each) || ...); };
  if constexpr (plain_structure<T>) {
    return detail::with_members(whole, any);
  } else if constexpr (like_a_pair<T>) {
    return any(whole.first, whole.second);
  } else if constexpr (like_a_tuple<T>) {
    return std::apply(any, whole);
  } else if constexpr (holds_one_at_most<T>) {
    return whole && test(*whole);
  } else {
    return false;
  }
}

}  // namespace yoke::detail
