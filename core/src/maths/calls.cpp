// The maths library, compiled for single numbers and for each width of vector. The vector functions have the
// names that x86-64's vector ABI gives them, which is how g++ finds them.
#include <array>
#include <cstddef>

#include <yoke/core/detail/maths/functions.hpp>
#include <yoke/core/detail/maths/inline.hpp>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-*, readability-identifier-*, misc-use-anon*)
namespace yoke::detail::maths_text {

// Each gives a function's parameters or its arguments.
#define YOKE_ONE(before, after) before x after
#define YOKE_TWO(before, after) before x after, before y after

#if defined(__x86_64__)

#define YOKE_AVX [[gnu::target("avx")]]
#define YOKE_AVX2 [[gnu::target("avx2,fma")]]
#define YOKE_AVX512 [[gnu::target("avx512f,avx512dq,avx2,fma")]]

namespace {

using float_16 = __m128;
using float_32 = __m256;
using float_64 = __m512;
using double_16 = __m128d;
using double_32 = __m256d;
using double_64 = __m512d;

YOKE_AVX2 inline bool are_within(float_32 x, std::array<float, 2> limits) {
  return _mm256_movemask_ps(reinterpret_cast<float_32>((x >= limits[0]) & (x <= limits[1]))) == 0xFF;
}
YOKE_AVX2 inline bool are_within(double_32 x, std::array<double, 2> limits) {
  return _mm256_movemask_pd(reinterpret_cast<double_32>((x >= limits[0]) & (x <= limits[1]))) == 0xF;
}
YOKE_AVX512 inline bool are_within(float_64 x, std::array<float, 2> limits) {
  const __mmask16 are_above = _mm512_cmp_ps_mask(x, _mm512_set1_ps(limits[0]), _CMP_GE_OQ);
  return _mm512_mask_cmp_ps_mask(are_above, x, _mm512_set1_ps(limits[1]), _CMP_LE_OQ) == 0xFFFF;
}
YOKE_AVX512 inline bool are_within(double_64 x, std::array<double, 2> limits) {
  const __mmask8 are_above = _mm512_cmp_pd_mask(x, _mm512_set1_pd(limits[0]), _CMP_GE_OQ);
  return _mm512_mask_cmp_pd_mask(are_above, x, _mm512_set1_pd(limits[1]), _CMP_LE_OQ) == 0xFF;
}

}  // namespace

// Without the instruction, each `fma` is a call.
#define YOKE_SINGLE(name, real, list)                                                         \
  YOKE_AVX2 static real name##_fused(list(real, )) noexcept { return yoke_##name(list(, )); } \
  extern "C" real yoke_##name##_##real(list(real, )) noexcept {                               \
    const bool can_fuse = __builtin_cpu_supports("fma") && __builtin_cpu_supports("avx2");    \
    return can_fuse ? name##_fused(list(, )) : yoke_##name(list(, ));                         \
  }

#define YOKE_EACH_LANE(real, value)                                                                 \
  alignas(sizeof x) real results[sizeof x / sizeof(real)]; /* NOLINT(modernize-avoid-c-arrays) */   \
  _Pragma("omp simd") for (std::size_t i = 0; i < sizeof x / sizeof(real); ++i) results[i] = value; \
  return __builtin_bit_cast(decltype(x), results);

#define YOKE_NARROW(target, symbol, name, real, vector, list)                                               \
  extern "C" {                                                                                              \
  target vector symbol(list(vector, )) noexcept { YOKE_EACH_LANE(real, yoke_##name##_##real(list(, [i]))) } \
  }

#define YOKE_WIDE(target, symbol, name, real, vector, list)                                        \
  extern "C" {                                                                                     \
  target vector symbol(list(vector, )) noexcept { YOKE_EACH_LANE(real, yoke_##name(list(, [i]))) } \
  }

// The rare path is a function of its own, which spares the usual one a stack frame.
#define YOKE_WITH_SHORT_CUT(target, symbol, name, real, vector, list)     \
  target [[gnu::noinline]] static vector rare_##name(vector x) noexcept { \
    YOKE_EACH_LANE(real, yoke_##name(x[i]))                               \
  }                                                                       \
  extern "C" {                                                            \
  target vector symbol(vector x) noexcept {                               \
    std::array<real, 2> limits{};                                         \
    yoke_usual_for_##name(limits.data());                                 \
    if (!are_within(x, limits)) return rare_##name(x);                    \
    YOKE_EACH_LANE(real, yoke_##name##_where(x[i], false))                \
  }                                                                       \
  }

// clang-format off
#define YOKE_VECTORS(name, list, v, wide)                                              \
  YOKE_NARROW(, _ZGVbN4##v##_yoke_##name##_float, name, float, float_16, list)             \
  YOKE_NARROW(, _ZGVbN2##v##_yoke_##name##_double, name, double, double_16, list)          \
  YOKE_NARROW(YOKE_AVX, _ZGVcN8##v##_yoke_##name##_float, name, float, float_32, list)     \
  YOKE_NARROW(YOKE_AVX, _ZGVcN4##v##_yoke_##name##_double, name, double, double_32, list)  \
  wide(YOKE_AVX2, _ZGVdN8##v##_yoke_##name##_float, name, float, float_32, list)           \
  wide(YOKE_AVX2, _ZGVdN4##v##_yoke_##name##_double, name, double, double_32, list)        \
  wide(YOKE_AVX512, _ZGVeN16##v##_yoke_##name##_float, name, float, float_64, list)        \
  wide(YOKE_AVX512, _ZGVeN8##v##_yoke_##name##_double, name, double, double_64, list)
// clang-format on

#else

#define YOKE_SINGLE(name, real, list) \
  extern "C" real yoke_##name##_##real(list(real, )) noexcept { return yoke_##name(list(, )); }
#define YOKE_VECTORS(name, list, v, wide)

#endif

#define YOKE_ALL(name, list, v, wide) \
  YOKE_SINGLE(name, float, list) YOKE_SINGLE(name, double, list) YOKE_VECTORS(name, list, v, wide)
#define YOKE_UNARY(name) YOKE_ALL(name, YOKE_ONE, v, YOKE_WIDE)
#define YOKE_UNARY_WITH_SHORT_CUT(name) YOKE_ALL(name, YOKE_ONE, v, YOKE_WITH_SHORT_CUT)
#define YOKE_BINARY(name) YOKE_ALL(name, YOKE_TWO, vv, YOKE_WIDE)

YOKE_DETAIL_OTHER_UNARY_MATHS(YOKE_UNARY)
YOKE_DETAIL_MATHS_WITH_SHORT_CUTS(YOKE_UNARY_WITH_SHORT_CUT)
YOKE_DETAIL_BINARY_MATHS(YOKE_BINARY)

}  // namespace yoke::detail::maths_text
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-*, readability-identifier-*, misc-use-anon*)
