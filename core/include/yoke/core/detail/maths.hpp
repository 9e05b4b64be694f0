// The maths library as portable text sees it on the host, with or without `std::`.
#pragma once

#include <algorithm>
#include <bit>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <type_traits>

#include <yoke/core/detail/maths/calls.hpp>
#include <yoke/core/detail/maths/functions.hpp>
#include <yoke/core/detail/maths/root.hpp>
#include <yoke/core/vectorized.hpp>

// NOLINTBEGIN(misc-unused-using-decls, misc-unused-alias-decls, bugprone-macro-parentheses): they are for
// portable text
#define YOKE_DETAIL_USE(name) using ::yoke::detail::yoke_maths::name;
#define YOKE_DETAIL_USE_BOTH(name) YOKE_DETAIL_USE(name) YOKE_DETAIL_USE(name##f)
#define YOKE_DETAIL_USE_EACH_FUNCTION          \
  YOKE_DETAIL_MATHS_OF_C(YOKE_DETAIL_USE_BOTH) \
  YOKE_DETAIL_TESTING_MATHS(YOKE_DETAIL_USE) YOKE_DETAIL_ORDERING_MATHS(YOKE_DETAIL_USE)

// It stands in a scope around portable text. Only declarations hide the functions that C puts in the global
// namespace, and any of the user's that a device would not know.
#define YOKE_DETAIL_USE_MATHS YOKE_DETAIL_USE_EACH_FUNCTION namespace std = ::yoke::detail::yoke_std

namespace yoke::detail {

template <class T>
concept number = std::is_arithmetic_v<T>;

namespace yoke_maths {

/// As in the standard library, the work is in `double` unless every argument is a `float`.
template <class... T>
using real = std::conditional_t<(std::same_as<T, float> && ...), float, double>;

#define YOKE_DETAIL_UNARY(name, value)                        \
  template <number T>                                         \
  YOKE_DETAIL_INLINED inline real<T> name(T given) noexcept { \
    const auto x = static_cast<real<T>>(given);               \
    return value;                                             \
  }                                                           \
  YOKE_DETAIL_INLINED inline float name##f(float x) noexcept { return value; }

#define YOKE_DETAIL_BINARY(name, value)                                    \
  template <number A, number B>                                            \
  YOKE_DETAIL_INLINED inline real<A, B> name(A first, B second) noexcept { \
    const auto x = static_cast<real<A, B>>(first);                         \
    const auto y = static_cast<real<A, B>>(second);                        \
    return value;                                                          \
  }                                                                        \
  YOKE_DETAIL_INLINED inline float name##f(float x, float y) noexcept { return value; }

#define YOKE_DETAIL_OWN(name) YOKE_DETAIL_UNARY(name, maths_calls::name(x))
#define YOKE_DETAIL_STANDARD(name) using std::name, ::name##f;

YOKE_DETAIL_UNARY_MATHS(YOKE_DETAIL_OWN)
YOKE_DETAIL_UNARY(sqrt, maths_calls::root(x))
YOKE_DETAIL_UNARY(rsqrt, 1 / maths_calls::root(x))
YOKE_DETAIL_BINARY(atan2, maths_calls::atan2(x, y))
YOKE_DETAIL_BINARY(hypot, maths_calls::hypot(x, y))
YOKE_DETAIL_BINARY(pow, __builtin_constant_p(y) && y == 2 ? x * x : maths_calls::pow(x, y))

// C leaves open which zero these give.
YOKE_DETAIL_BINARY(fmax, x < y || x != x ? y : x)  // NOLINT(misc-redundant-expression)
YOKE_DETAIL_BINARY(fmin, y < x || x != x ? y : x)  // NOLINT(misc-redundant-expression)

YOKE_DETAIL_TO_INTEGER_MATHS(YOKE_DETAIL_STANDARD)
YOKE_DETAIL_MIXED_MATHS(YOKE_DETAIL_STANDARD)
using ::ceilf, ::fabsf, ::floorf, ::logbf, ::nearbyintf, ::rintf, ::roundf, ::truncf;
using ::copysignf, ::fdimf, ::fmaf, ::fmodf, ::nextafterf, ::remainderf;
using std::abs, std::clamp, std::max, std::min;
using std::ceil, std::fabs, std::floor, std::logb, std::nearbyint, std::rint, std::round, std::trunc;
using std::copysign, std::fdim, std::fma, std::fmod, std::nextafter, std::remainder;
using std::isfinite, std::isinf, std::isnan, std::isnormal, std::signbit;

#undef YOKE_DETAIL_BINARY
#undef YOKE_DETAIL_OWN
#undef YOKE_DETAIL_STANDARD
#undef YOKE_DETAIL_UNARY

}  // namespace yoke_maths

/// What `std` means in portable text: the standard library, with Yoke's maths in place of its own.
namespace yoke_std {

using namespace std;  // NOLINT(google-build-using-namespace)
YOKE_DETAIL_MATHS_OF_C(YOKE_DETAIL_USE_BOTH)

template <number T>
auto abs(T x) noexcept {
  return std::abs(x);
}

#include <yoke/core/detail/maths/complex.cl>

}  // namespace yoke_std
}  // namespace yoke::detail

/// A device's own quick versions of `cos`, `exp`, `exp2`, `exp10`, `log`, `log2`, `log10`, `pow`, `rsqrt`,
/// `sin` and `tan`. For a `float` their accuracy and range are the vendor's, so results differ between
/// processors.
namespace yoke::fast {
/// @cond detail
YOKE_DETAIL_FAST_MATHS(YOKE_DETAIL_USE)
/// @endcond
}  // namespace yoke::fast
// NOLINTEND(misc-unused-using-decls, misc-unused-alias-decls, bugprone-macro-parentheses)
