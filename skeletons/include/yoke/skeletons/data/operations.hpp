// Operations on numbers that every processor knows, for `map`, `reduce` and the scans.
#pragma once

#include <concepts>
#include <limits>
#include <string_view>
#include <type_traits>

#include <yoke/core/detail/maths.hpp>

namespace yoke {
namespace detail {

template <class A, class B>
using promoted = decltype(A() + B());

template <class T>
constexpr T highest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
template <class T>
constexpr T lowest = std::numeric_limits<T>::has_infinity ? -highest<T> : std::numeric_limits<T>::min();

// Both operands are first converted to the result's type, so mixed types mean the same on every device.
// `apply` also takes the compiler's vectors: by reference, since by value their calling convention would
// depend on the instruction set. NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression)
#define YOKE_DETAIL_OPERATION(result_of, pattern, expression)                                      \
  static constexpr std::string_view device_pattern = pattern;                                      \
  template <class T>                                                                               \
  [[gnu::always_inline]] static constexpr void apply(T& result, const T& a, const T& b) noexcept { \
    result = static_cast<T>(expression);                                                           \
  }                                                                                                \
  template <number A, number B>                                                                    \
  constexpr auto operator()(A left, B right) const noexcept {                                      \
    using result = result_of<A, B>;                                                                \
    result both{};                                                                                 \
    this->apply(both, static_cast<result>(left), static_cast<result>(right));                      \
    return both;                                                                                   \
  }

struct add {
  YOKE_DETAIL_OPERATION(promoted, "({} + {})", a + b)
  template <class T>
  static constexpr T identity = -T{0};  // since 0.0 + -0.0 is 0.0
};

struct multiply {
  YOKE_DETAIL_OPERATION(promoted, "({} * {})", a* b)
  template <class T>
  static constexpr T identity = 1;
};

struct lesser {
  YOKE_DETAIL_OPERATION(std::common_type_t, "yoke_least({}, {})", b < a || b != b ? b : a)
  template <class T>
  static constexpr T identity = highest<T>;
};

struct greater {
  YOKE_DETAIL_OPERATION(std::common_type_t, "yoke_greatest({}, {})", a < b || b != b ? b : a)
  template <class T>
  static constexpr T identity = lowest<T>;
};

struct subtract {
  YOKE_DETAIL_OPERATION(promoted, "({} - {})", a - b)
};

struct quotient {
  YOKE_DETAIL_OPERATION(promoted, "({} / {})", a / b)
};

struct modulo {
  YOKE_DETAIL_OPERATION(promoted, "({} % {})", a % b)
};
// NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression)
#undef YOKE_DETAIL_OPERATION

struct negate {
  static constexpr std::string_view device_pattern = "(-{})";

  template <number A>
  constexpr auto operator()(A value) const noexcept {
    return -value;
  }
};

/// `plus`, `times`, `min` or `max`, each of which commutes and has an identity.
template <class Op>
concept commutative = requires { Op::device_pattern, Op::template identity<int>; };

template <class Op>
struct vouched_for : Op {
  static constexpr bool is_vouched_for = true;
};

}  // namespace detail

/// `op`, which a reduction or a scan then does not try for associativity. It is for an operation whose
/// results differ with the grouping and are all good, such as a majority vote.
template <std::copy_constructible Op>
  requires std::is_class_v<Op>
[[nodiscard]] constexpr auto associative(const Op& op) {
  return detail::vouched_for<Op>{op};
}

inline constexpr detail::add plus;        ///< `a + b`.
inline constexpr detail::multiply times;  ///< `a * b`.
inline constexpr detail::lesser min;      ///< The lesser of two, or NaN if either is.
inline constexpr detail::greater max;     ///< The greater of two, or NaN if either is.

}  // namespace yoke
