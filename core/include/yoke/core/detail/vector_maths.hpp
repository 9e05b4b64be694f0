// Maths functions that g++ may call for several lanes at once, through glibc's libmvec.
//
// They are declared under Yoke's own names, so the rest of a user's program keeps the scalar functions and
// their last bits.
#pragma once

#include <cmath>
#include <concepts>
#include <type_traits>

#if defined(__x86_64__) && defined(__GLIBC__) && __GLIBC_MINOR__ >= 35 && !defined(__clang__) && \
    !defined(__CUDACC__)
#define YOKE_DETAIL_IN_LANES(name, symbol, ...)                            \
  namespace libmvec {                                                      \
  [[gnu::const, gnu::simd("notinbranch")]] auto name(__VA_ARGS__) noexcept \
      -> std::common_type_t<__VA_ARGS__> __asm__(symbol);                  \
  }
#else
#define YOKE_DETAIL_IN_LANES(name, symbol, ...) \
  namespace libmvec {                           \
  using std::name;                              \
  }
#endif

// A call with a constant goes to the standard function, which the compiler knows how to simplify.
#define YOKE_DETAIL_UNARY(name)                                                         \
  YOKE_DETAIL_IN_LANES(name, #name "f", float)                                          \
  YOKE_DETAIL_IN_LANES(name, #name, double)                                             \
  template <class T>                                                                    \
  real<T> name(T v) noexcept {                                                          \
    return __builtin_constant_p(v) ? std::name(real<T>(v)) : libmvec::name(real<T>(v)); \
  }

namespace yoke::detail::vector_maths {

/// As in the standard library, the work is in `double` unless every argument is a `float`.
template <class... T>
using real = std::conditional_t<(std::same_as<T, float> && ...), float, double>;

YOKE_DETAIL_UNARY(acos)
YOKE_DETAIL_UNARY(asin)
YOKE_DETAIL_UNARY(atan)
YOKE_DETAIL_UNARY(cos)
YOKE_DETAIL_UNARY(erf)
YOKE_DETAIL_UNARY(erfc)
YOKE_DETAIL_UNARY(exp)
YOKE_DETAIL_UNARY(exp2)
YOKE_DETAIL_UNARY(log)
YOKE_DETAIL_UNARY(log2)
YOKE_DETAIL_UNARY(sin)
YOKE_DETAIL_UNARY(tan)
YOKE_DETAIL_UNARY(tanh)

YOKE_DETAIL_IN_LANES(pow, "powf", float, float)
YOKE_DETAIL_IN_LANES(pow, "pow", double, double)

template <class A, class B>
real<A, B> pow(A base, B exponent) noexcept {
  const auto x = static_cast<real<A, B>>(base);
  const auto y = static_cast<real<A, B>>(exponent);
  return __builtin_constant_p(y) && y == 2 ? x * x : libmvec::pow(x, y);
}

/// GPUs have an instruction for it.
template <class T>
real<T> rsqrt(T v) noexcept {
  return 1 / std::sqrt(real<T>(v));
}

}  // namespace yoke::detail::vector_maths

#undef YOKE_DETAIL_UNARY
#undef YOKE_DETAIL_IN_LANES

// Only using-declarations hide the functions of these names that C's header puts in the global namespace.
#define YOKE_DETAIL_USE_VECTOR_MATHS                                                            \
  namespace yoke_lanes = ::yoke::detail::vector_maths;                                          \
  using yoke_lanes::acos, yoke_lanes::asin, yoke_lanes::atan, yoke_lanes::cos, yoke_lanes::erf, \
      yoke_lanes::erfc, yoke_lanes::exp, yoke_lanes::exp2, yoke_lanes::log, yoke_lanes::log2,   \
      yoke_lanes::pow, yoke_lanes::rsqrt, yoke_lanes::sin, yoke_lanes::tan, yoke_lanes::tanh
