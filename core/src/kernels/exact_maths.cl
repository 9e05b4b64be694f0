// The maths functions whose results IEEE 754 defines, from the back end's own, and what the library's text
// needs. portable/library.cpp gives the functions their usual names.

#define YOKE_MATHS YOKE_DETAIL_OVERLOAD
#define YOKE_MATHS_RARE YOKE_DETAIL_RARE
#define YOKE_MATHS_UNROLL YOKE_UNROLL(32)

#define YOKE_DETAIL_OF_ONE(T, name) \
  YOKE_MATHS T yoke_##name(T x) { return name(x); }
#define YOKE_DETAIL_OF_TWO(T, name) \
  YOKE_MATHS T yoke_##name(T x, T y) { return name(x, y); }

// clang-format off
#define YOKE_DETAIL_EXACT(T, Word, to_bits, from_bits, least)                                        \
  YOKE_MATHS Word yoke_to_bits(T x) { return to_bits(x); }                                           \
  YOKE_MATHS T yoke_from_bits(Word bits) { return from_bits(bits); }                                 \
  YOKE_MATHS T yoke_promoted(T x) { return x; }                                                      \
  YOKE_DETAIL_OF_ONE(T, ceil) YOKE_DETAIL_OF_ONE(T, fabs) YOKE_DETAIL_OF_ONE(T, floor)               \
  YOKE_DETAIL_OF_ONE(T, logb) YOKE_DETAIL_OF_ONE(T, rint) YOKE_DETAIL_OF_ONE(T, round)               \
  YOKE_DETAIL_OF_ONE(T, sqrt) YOKE_DETAIL_OF_ONE(T, trunc)                                           \
  YOKE_DETAIL_OF_TWO(T, copysign) YOKE_DETAIL_OF_TWO(T, fdim) YOKE_DETAIL_OF_TWO(T, fmod)            \
  YOKE_DETAIL_OF_TWO(T, nextafter) YOKE_DETAIL_OF_TWO(T, remainder)                                  \
  YOKE_MATHS T yoke_fma(T x, T y, T z) { return fma(x, y, z); }                                      \
  YOKE_MATHS T yoke_fmax(T x, T y) { return x < y || x != x ? y : x; }                               \
  YOKE_MATHS T yoke_fmin(T x, T y) { return y < x || x != x ? y : x; }                               \
  YOKE_MATHS T yoke_nearbyint(T x) { return rint(x); }                                               \
  YOKE_MATHS T yoke_rsqrt(T x) { return 1 / sqrt(x); }                                               \
  YOKE_MATHS bool yoke_isnan(T x) { return x != x; }                                                 \
  YOKE_MATHS bool yoke_isinf(T x) { return fabs(x) == INFINITY; }                                    \
  YOKE_MATHS bool yoke_isfinite(T x) { return fabs(x) < INFINITY; }                                  \
  YOKE_MATHS bool yoke_isnormal(T x) { return fabs(x) >= least && fabs(x) < INFINITY; }              \
  YOKE_MATHS bool yoke_signbit(T x) { return to_bits(x) >> (8 * sizeof(T) - 1); }                    \
  YOKE_MATHS int64_t yoke_lrint(T x) { return (int64_t)rint(x); }                                    \
  YOKE_MATHS int64_t yoke_llrint(T x) { return (int64_t)rint(x); }                                   \
  YOKE_MATHS int64_t yoke_lround(T x) { return (int64_t)round(x); }                                  \
  YOKE_MATHS int64_t yoke_llround(T x) { return (int64_t)round(x); }                                 \
  YOKE_MATHS int yoke_ilogb(T x) { return x != x || x == 0 ? INT_MIN : ilogb(x); }                   \
  YOKE_MATHS T yoke_ldexp(T x, int power) { return ldexp(x, power); }                                \
  YOKE_MATHS T yoke_scalbn(T x, int power) { return ldexp(x, power); }                               \
  YOKE_MATHS T yoke_frexp(T x, int* power) {                                                         \
    *power = x != 0 && yoke_isfinite(x) ? ilogb(x) + 1 : 0;                                          \
    return ldexp(x, -*power);                                                                        \
  }                                                                                                  \
  YOKE_MATHS T yoke_modf(T x, T* whole) {                                                            \
    *whole = trunc(x);                                                                               \
    return copysign(yoke_isinf(x) ? (T)0 : x - *whole, x);                                           \
  }
// clang-format on

// As in C++, the work is in `double` unless every argument is a `float`. On a device without `double`, such a
// call does not compile, where in `float` it would give another result.
YOKE_DETAIL_EXACT(float, uint32_t, YOKE_DETAIL_BITS_OF_FLOAT, YOKE_DETAIL_FLOAT_OF_BITS, FLT_MIN)
#ifdef YOKE_DETAIL_HAS_DOUBLE
YOKE_DETAIL_EXACT(double, uint64_t, YOKE_DETAIL_BITS_OF_DOUBLE, YOKE_DETAIL_DOUBLE_OF_BITS, DBL_MIN)
#define YOKE_DETAIL_FROM_INTEGER(T) \
  YOKE_MATHS double yoke_promoted(T x) { return x; }
#else
#define YOKE_DETAIL_FROM_INTEGER(T) \
  YOKE_MATHS void yoke_promoted(T needs_double) {}
#endif
YOKE_DETAIL_FROM_INTEGER(int32_t)
YOKE_DETAIL_FROM_INTEGER(uint32_t)
YOKE_DETAIL_FROM_INTEGER(int64_t)
YOKE_DETAIL_FROM_INTEGER(uint64_t)

#define YOKE_DETAIL_WITH(v, a, b) \
  (YOKE_DETAIL_TYPE_OF(yoke_promoted(v) + yoke_promoted(a) + yoke_promoted(b)))(v)
