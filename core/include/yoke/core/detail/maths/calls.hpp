// The maths library as the host calls it: `yoke::detail::maths_calls::exp` and so on, for `float` and
// `double`.
//
// clang vectorises only what it can inline, so it gets the library's text. g++ calls functions that Yoke has
// compiled for each vector width, whatever the user's flags are. Both give the same bits.
#pragma once

#include <yoke/core/detail/maths/functions.hpp>

#if defined(__clang__) && __clang_major__ >= 14 && defined(__OPTIMIZE__) && !__FINITE_MATH_ONLY__ && \
    !defined(__CUDACC__)

#include <yoke/core/detail/maths/inline.hpp>

#define YOKE_DETAIL_UNARY_CALL(name, real) \
  [[gnu::always_inline]] inline real name(real x) noexcept { return maths_text::yoke_##name(x); }
#define YOKE_DETAIL_BINARY_CALL(name, real) \
  [[gnu::always_inline]] inline real name(real x, real y) noexcept { return maths_text::yoke_##name(x, y); }

#else

#if defined(__x86_64__) && !defined(__clang__) && !defined(__CUDACC__)
#define YOKE_DETAIL_IN_LANES [[gnu::const, gnu::simd("notinbranch")]]
#else
#define YOKE_DETAIL_IN_LANES [[gnu::const]]
#endif

#define YOKE_DETAIL_UNARY_CALL(name, real) \
  YOKE_DETAIL_IN_LANES real name(real x) noexcept __asm__("yoke_" #name "_" #real);
#define YOKE_DETAIL_BINARY_CALL(name, real) \
  YOKE_DETAIL_IN_LANES real name(real x, real y) noexcept __asm__("yoke_" #name "_" #real);

#endif

#define YOKE_DETAIL_UNARY(name) YOKE_DETAIL_UNARY_CALL(name, float) YOKE_DETAIL_UNARY_CALL(name, double)
#define YOKE_DETAIL_BINARY(name) YOKE_DETAIL_BINARY_CALL(name, float) YOKE_DETAIL_BINARY_CALL(name, double)

namespace yoke::detail::maths_calls {

YOKE_DETAIL_UNARY_MATHS(YOKE_DETAIL_UNARY)
YOKE_DETAIL_BINARY_MATHS(YOKE_DETAIL_BINARY)

}  // namespace yoke::detail::maths_calls

#undef YOKE_DETAIL_BINARY
#undef YOKE_DETAIL_BINARY_CALL
#undef YOKE_DETAIL_IN_LANES
#undef YOKE_DETAIL_UNARY
#undef YOKE_DETAIL_UNARY_CALL
