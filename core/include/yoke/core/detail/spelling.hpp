// Which of the host's types a device knows, and how its text spells them.
#pragma once

#include <array>
#include <complex>
#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <yoke/core/accessors.hpp>
#include <yoke/core/detail/definition.hpp>

namespace yoke::detail {

template <class T>
constexpr auto printed_with() {
  return __PRETTY_FUNCTION__;  // which ends in "T = name]"
}

template <class T>
consteval std::string_view printed_name() {
  const std::string_view all = detail::printed_with<T>();
  const std::size_t first = all.find("T = ") + 4;
  return all.substr(first, all.size() - 1 - first);
}

/// Whether a `YOKE_CODE` declares it, which puts that namespace in its name.
template <class T>
consteval bool is_from_code() {
  const std::string_view name = detail::printed_name<T>();
  return name.find("yoke_code::") < name.find('<') && std::is_trivially_copyable_v<T>;
}

/// A class or an enumeration that devices hold as the host does.
template <class T>
constexpr bool is_portable_class = [] {
  if constexpr (requires { T::yoke_name; }) return true;
  if constexpr (std::is_class_v<T> || std::is_enum_v<T> || std::is_union_v<T>)
    return detail::is_from_code<T>();
  return false;
}();

template <class T>
concept portable_value = device_number<T> || is_portable_class<T>;

template <portable_value T, std::size_t Size>
constexpr bool is_portable_class<std::array<T, Size>> = Size != 0;
template <portable_value A, portable_value B>
constexpr bool is_portable_class<std::pair<A, B>> = true;
template <device_number T>
constexpr bool is_portable_class<std::complex<T>> = true;

template <class T>
constexpr bool is_whole_array = false;
template <class T>
constexpr bool is_whole_array<array<T>> = true;

template <class T>
constexpr bool is_span = false;
template <class T>
constexpr bool is_span<std::span<T>> = true;

template <class T>
constexpr bool is_neighbours = false;
template <class T>
constexpr bool is_neighbours<neighbours<T>> = true;

template <class T>
consteval type_spelling spell();

// Inline, or g++ 12 may put one file's copy in a section that the linker discards.
template <class T>
inline constexpr type_spelling spelling_of = detail::spell<T>();

template <class... T>
inline constexpr std::array<type_spelling, sizeof...(T)> spellings_of{spelling_of<T>...};

template <class T>
consteval type_spelling spell() {
  using plain = std::remove_cvref_t<T>;
  type_spelling made;
  if constexpr (std::is_void_v<plain>) {
    made.before = "void";
  } else if constexpr (device_number<plain>) {
    made.number = scalar_type_of<plain>;
  } else if constexpr (std::is_pointer_v<plain>) {
    using target = std::remove_pointer_t<plain>;
    made = {{}, std::is_const_v<target> ? "const " : "", &spelling_of<target>, "*"};
  } else if constexpr (is_whole_array<plain>) {
    made = {{}, "YOKE_DETAIL_ARRAY const ", &spelling_of<decltype(std::declval<plain>()[0])>, "*"};
  } else if constexpr (is_span<plain>) {
    made = {{}, "YOKE_GLOBAL ", &spelling_of<typename plain::pointer>};
  } else if constexpr (is_neighbours<plain>) {
    made = {{}, "YOKE_DETAIL_NEIGHBOURS const ", &spelling_of<decltype(std::declval<plain>()(0))>, "*"};
  } else {
    static_assert(
        is_portable_class<plain>,
        "yoke: a portable function takes and returns numbers, and types that can be copied as bytes and "
        "are declared in YOKE_CODE: declare this type there");
    if constexpr (requires { plain::yoke_name; }) made.before = plain::yoke_name;
    made.size = sizeof(plain);
    made.alignment = alignof(plain);
  }
  if (std::is_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>) made = {};
  made.in_cpp = detail::printed_name<T>();
  return made;
}

template <class T>
std::string device_type() {
  return detail::type_name(spelling_of<T>);
}

}  // namespace yoke::detail
