// How a value becomes an element of another type, on the host and in a kernel.
#pragma once

#include <concepts>
#include <limits>
#include <string>

#include <yoke/core/engine/kernel_writer.hpp>
#include <yoke/core/vectorized.hpp>

namespace yoke::detail {

/// As `static_cast`, except that a floating-point number saturates in an integer, where NaN gives 0.
template <class T, class From>
YOKE_DETAIL_INLINED constexpr T converted(const From& value) {
  if constexpr (std::floating_point<From> && std::integral<T> && !std::same_as<T, bool>) {
    using limits = std::numeric_limits<T>;
    constexpr auto least = static_cast<From>(limits::min());
    constexpr T half_of_the_range = limits::max() / 2 + 1;
    constexpr From beyond = 2 * static_cast<From>(half_of_the_range);  // exact, as the greatest may not be
    return value >= beyond  ? limits::max()
           : value > least  ? static_cast<T>(value)
           : value <= least ? limits::min()
                            : T{0};
  } else {
    return static_cast<T>(value);
  }
}

// clang-format off
inline constexpr auto unchanged = YOKE_FN((auto yoke_given) { return yoke_given; });
// clang-format on

template <class T, class From>
std::string write_converted([[maybe_unused]] kernel_writer& writer, const std::string& value) {
  if constexpr (device_number<T> && device_number<From>) {
    return writer.convert(scalar_type_of<From>, scalar_type_of<T>, value);
  } else if constexpr (!std::same_as<T, From> && requires { From::write_as_value(value); }) {
    return From::write_as_value(value);
  } else if constexpr (!std::same_as<T, From> && portable_value<T> && portable_value<From>) {
    return writer.call(detail::called_with<T, From>(unchanged.definition()), {value});
  } else {
    return value;
  }
}

}  // namespace yoke::detail
