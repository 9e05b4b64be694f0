// The maths library's text, as inline functions of the host.
#pragma once

#include <cstdint>

#include <yoke/core/detail/maths/root.hpp>

// Under g++, only the library itself includes this, with contraction off.
#if defined(__clang__)
#pragma float_control(precise, on, push)
#pragma clang fp contract(off)
#define YOKE_MATHS_UNROLL _Pragma("unroll")
#else
#define YOKE_MATHS_UNROLL _Pragma("GCC unroll 32")
#endif

#define YOKE_MATHS [[gnu::always_inline]] inline
#define YOKE_MATHS_RARE YOKE_MATHS

namespace yoke::detail::maths_text {

using std::uint32_t, std::uint64_t;

#define YOKE_DETAIL_SUPPLY(real, word, suffix)                                                     \
  YOKE_MATHS real yoke_fma(real a, real b, real c) { return __builtin_fma##suffix(a, b, c); }      \
  YOKE_MATHS real yoke_sqrt(real x) { return maths_calls::root(x); }                               \
  YOKE_MATHS real yoke_rint(real x) { return __builtin_rint##suffix(x); }                          \
  YOKE_MATHS real yoke_fabs(real x) { return __builtin_fabs##suffix(x); }                          \
  YOKE_MATHS real yoke_copysign(real x, real sign) { return __builtin_copysign##suffix(x, sign); } \
  YOKE_MATHS word yoke_to_bits(real x) { return __builtin_bit_cast(word, x); }                     \
  YOKE_MATHS real yoke_from_bits(word bits) { return __builtin_bit_cast(real, bits); }
YOKE_DETAIL_SUPPLY(float, uint32_t, f)
YOKE_DETAIL_SUPPLY(double, uint64_t, )
#undef YOKE_DETAIL_SUPPLY

// clang-format off
#define YOKE_WIDTH 32
#include <yoke/core/detail/maths/arithmetic.cl>
#include <yoke/core/detail/maths/coefficients.cl>
#include <yoke/core/detail/maths/exponentials.cl>
#include <yoke/core/detail/maths/trigonometry.cl>
#include <yoke/core/detail/maths/special.cl>
#undef YOKE_WIDTH
#define YOKE_WIDTH 64
#include <yoke/core/detail/maths/arithmetic.cl>
#include <yoke/core/detail/maths/coefficients.cl>
#include <yoke/core/detail/maths/exponentials.cl>
#include <yoke/core/detail/maths/trigonometry.cl>
#include <yoke/core/detail/maths/special.cl>
// clang-format on

}  // namespace yoke::detail::maths_text

#if defined(__clang__)
#pragma float_control(pop)
#endif
