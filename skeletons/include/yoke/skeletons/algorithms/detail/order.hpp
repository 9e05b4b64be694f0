// The comparisons that algorithms use where the caller gives none, or gives one of the standard library's.
#pragma once

#include <cmath>
#include <concepts>
#include <functional>
#include <string>
#include <vector>

#include <yoke/skeletons/data/detail/call_node.hpp>
#include <yoke/skeletons/data/operations.hpp>

namespace yoke::detail {

/// `a < b`, with NaN greater than any number.
struct ascending {};

/// `a == b`.
struct equality {};

/// An order in which NaN is the greatest. Such keys are sorted by their bits, by loops that are compiled
/// once.
struct number_order {
  scalar_type type;
  bool is_descending = false;
  bool splits_zeros = false;  ///< Whether -0 is less than +0.
};

/// Only a sort splits zeros, and on a device that needs no comparison.
template <number T, bool SplitsZeros = false>
struct number_less {
  static constexpr bool has_device_text = device_number<T> && !SplitsZeros;

  constexpr bool operator()(T a, T b) const noexcept {
    if constexpr (std::floating_point<T>) {
      if (SplitsZeros && a == b) return std::signbit(a) && !std::signbit(b);
      return !(a >= b) && a == a;  // NOLINT(misc-redundant-expression)
    }
    return a < b;
  }
  static constexpr number_order by_bits()
    requires device_number<T>
  {
    return {scalar_type_of<T>, false, SplitsZeros};
  }
  static std::string write(kernel_writer& writer, const std::vector<std::string>& arguments) {
    const stored_type type = detail::stored_type_of<T>();
    return writer.call_text(detail::stored_type_of<bool>(), {type, type}, "return !($0 >= $1) && $0 == $0;",
                            arguments);
  }
};

template <number T>
struct number_equal {
  static constexpr bool has_device_text = device_number<T>;

  constexpr bool operator()(T a, T b) const noexcept { return a == b; }
  static std::string write(kernel_writer& writer, const std::vector<std::string>& arguments) {
    const stored_type type = detail::stored_type_of<T>();
    return writer.call_text(detail::stored_type_of<bool>(), {type, type}, "return $0 == $1;", arguments);
  }
};

/// `f(b, a)`.
template <class F>
struct reversed {
  static constexpr bool has_device_text = runs_on_devices<F>;

  constexpr bool operator()(const auto& a, const auto& b) const { return detail::apply_function(f, b, a); }
  static constexpr number_order by_bits()
    requires requires { F::by_bits(); }
  {
    return {F::by_bits().type, !F::by_bits().is_descending, F::by_bits().splits_zeros};
  }
  template <class Result, class A, class B>
  std::string write_for(kernel_writer& writer, const std::vector<std::string>& arguments) const {
    return detail::write_call<bool, B, A>(writer, f, {arguments[1], arguments[0]});
  }
  [[nodiscard]] constexpr const F& inner() const noexcept { return f; }

  F f;
};

/// `!f(...)`.
template <class F>
struct negated {
  static constexpr bool has_device_text = runs_on_devices<F>;

  constexpr bool operator()(const auto&... arguments) const {
    return !detail::apply_function(f, arguments...);
  }
  template <class Result, class... Args>
  std::string write_for(kernel_writer& writer, const std::vector<std::string>& arguments) const {
    return "(!" + detail::write_call<bool, Args...>(writer, f, arguments) + ')';
  }
  [[nodiscard]] constexpr const F& inner() const noexcept { return f; }

  F f;
};

template <class F, class... Candidates>
concept one_of = (std::same_as<F, Candidates> || ...);

/// What stands for `given` on elements of type `T`. The standard comparisons of numbers run on any processor.
template <class T, class F>
[[nodiscard]] auto comparison_for(const F& given) {
  if constexpr (!number<T>) {
    if constexpr (std::same_as<F, ascending>) {
      static_assert(std::invocable<std::less<>, T, T>,
                    "yoke: these elements have no <, so pass a comparison");
      return std::less<>();
    } else if constexpr (std::same_as<F, equality>) {
      static_assert(std::invocable<std::equal_to<>, T, T>,
                    "yoke: these elements have no ==, so pass a comparison");
      return std::equal_to<>();
    } else {
      return given;
    }
  } else if constexpr (one_of<F, ascending, std::less<>, std::less<T>, std::ranges::less>) {
    return number_less<T>();
  } else if constexpr (one_of<F, std::greater<>, std::greater<T>, std::ranges::greater>) {
    return reversed<number_less<T>>();
  } else if constexpr (one_of<F, equality, std::equal_to<>, std::equal_to<T>, std::ranges::equal_to>) {
    return number_equal<T>();
  } else {
    return given;
  }
}

/// The same for a sort, whose default tells the zeros apart.
template <class T, class F>
[[nodiscard]] auto sort_order_for(const F& given) {
  if constexpr (number<T> && std::same_as<F, ascending>) {
    return number_less<T, true>();
  } else {
    return detail::comparison_for<T>(given);
  }
}

/// A callable that compares two of a source's elements, or a stand-in for the default.
template <class F, class Source>
concept comparison_of =
    one_of<F, ascending, equality> ||
    (std::copy_constructible<F> &&
     std::predicate<const F&, const typename Source::value_type&, const typename Source::value_type&>);

}  // namespace yoke::detail
