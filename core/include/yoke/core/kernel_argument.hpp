// What can be passed to a kernel: scalars by value, and arrays marked with the way their data flows.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <type_traits>

#include <yoke/core/buffer.hpp>
#include <yoke/core/view.hpp>

namespace yoke {
namespace detail {

enum class argument_kind : std::uint8_t { array, integer, real, other };

/// What an array consists of, or a parameter. The size is 0 unless it is known to be numbers.
struct number_type {
  argument_kind kind = argument_kind::other;
  std::size_t size = 0;

  friend bool operator==(number_type, number_type) = default;
};

template <class T>
constexpr number_type number_type_of = std::integral<T> ? number_type{argument_kind::integer, sizeof(T)}
                                       : std::floating_point<T> ? number_type{argument_kind::real, sizeof(T)}
                                                                : number_type{};

/// A scalar, a host array, a buffer or a container, with its type erased.
struct argument {
  argument_kind kind = argument_kind::array;
  number_type numbers{};  ///< Of an array.
  std::span<const std::byte> scalar{};
  std::span<const std::byte> upload{};
  std::span<std::byte> download{};
  bool is_written_once = false;  ///< And never read, so it may go straight to the host. One a launch at most.
  std::size_t stored_whole = 0;  ///< The bytes of each such element, if one store writes it.
  const allocation* resident = nullptr;
  const region* container = nullptr;
  access use = access::read;  ///< Of the container.
};

template <class R>
concept writable_array = host_array<R> && std::ranges::borrowed_range<R> &&
                         std::ranges::output_range<R, std::ranges::range_value_t<R>>;

inline argument describe(const argument& array) { return array; }

template <device_value T>
argument describe(const T& scalar) {
  return {.kind = number_type_of<T>.kind, .scalar = std::as_bytes(std::span<const T, 1>(&scalar, 1))};
}

}  // namespace detail

/// The result of `in`, `out` or `inout`, a number, or a `YOKE_STRUCT`. OpenCL has no `bool` arguments.
template <class T>
concept kernel_argument = device_value<T> && !std::same_as<T, bool> && !std::ranges::range<T>;

/// An array that the kernel reads. Host memory is uploaded for the launch.
template <host_array R>
[[nodiscard]] detail::argument in(const R& values) {
  return {.numbers = detail::number_type_of<std::ranges::range_value_t<R>>,
          .upload = std::as_bytes(std::span(values))};
}

/// An array of which the kernel writes every element. Host memory is downloaded after the launch.
template <detail::writable_array R>
[[nodiscard]] detail::argument out(R&& values) {  // NOLINT(cppcoreguidelines-missing-std-forward): a view
  return {.numbers = detail::number_type_of<std::ranges::range_value_t<R>>,
          .download = std::as_writable_bytes(std::span(values))};
}

/// An array that the kernel reads and writes, or writes only in part.
template <detail::writable_array R>
[[nodiscard]] detail::argument inout(R&& values) {  // NOLINT(cppcoreguidelines-missing-std-forward): a view
  detail::argument both = out(values);
  both.upload = both.download;
  return both;
}

/// A buffer is used where it is, with no copy.
template <device_value T>
[[nodiscard]] detail::argument in(const buffer<T>& values) {
  return {.numbers = detail::number_type_of<T>, .resident = &values.memory()};
}

/// A buffer that the kernel writes.
template <device_value T>
[[nodiscard]] detail::argument out(buffer<T>& values) {
  return in(values);
}

/// A buffer that the kernel reads and writes.
template <device_value T>
[[nodiscard]] detail::argument inout(buffer<T>& values) {
  return in(values);
}

/// A container is copied only where it is missing, and stays on the device afterwards. A slice that does not
/// begin at its first element, and wrapped memory, go through the host.
template <class T, std::size_t Rank>
[[nodiscard]] detail::argument in(const elements<T, Rank>& values) {
  return {.numbers = detail::number_type_of<T>, .container = &values.region()};
}

/// A container of which the kernel writes every element, so nothing is copied to the device.
template <writable_elements E>
[[nodiscard]] detail::argument out(E&& values) {  // NOLINT(cppcoreguidelines-missing-std-forward): a view
  return {.numbers = in(values).numbers, .container = &values.region(), .use = detail::access::overwrite};
}

/// A container that the kernel reads and writes, or writes only in part.
template <writable_elements E>
[[nodiscard]] detail::argument inout(E&& values) {  // NOLINT(cppcoreguidelines-missing-std-forward): a view
  return {.numbers = in(values).numbers, .container = &values.region(), .use = detail::access::update};
}

}  // namespace yoke
