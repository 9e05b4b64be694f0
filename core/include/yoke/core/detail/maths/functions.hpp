// The lists of the maths library's functions, each of which is applied to a macro.
#pragma once

// clang-format off

// These have a quicker form for their usual arguments.
#define YOKE_DETAIL_MATHS_WITH_SHORT_CUTS(apply) apply(cos) apply(exp) apply(log) apply(sin) apply(tan)

#define YOKE_DETAIL_OTHER_UNARY_MATHS(apply) \
  apply(acos) apply(acosh) apply(asin) apply(asinh) apply(atan) apply(atanh) apply(cbrt) apply(cosh) apply(erf) \
  apply(erfc) apply(exp10) apply(exp2) apply(expm1) apply(lgamma) apply(log10) apply(log1p) apply(log2) \
  apply(sinh) apply(tanh) apply(tgamma)

#define YOKE_DETAIL_UNARY_MATHS(apply) YOKE_DETAIL_MATHS_WITH_SHORT_CUTS(apply) YOKE_DETAIL_OTHER_UNARY_MATHS(apply)
#define YOKE_DETAIL_BINARY_MATHS(apply) apply(atan2) apply(hypot) apply(pow)

// IEEE 754 defines these to the bit, or they are made of such operations.
#define YOKE_DETAIL_EXACT_UNARY_MATHS(apply) \
  apply(ceil) apply(fabs) apply(floor) apply(logb) apply(nearbyint) apply(rint) apply(round) apply(rsqrt) \
  apply(sqrt) apply(trunc)
#define YOKE_DETAIL_EXACT_BINARY_MATHS(apply) \
  apply(copysign) apply(fdim) apply(fmax) apply(fmin) apply(fmod) apply(nextafter) apply(remainder)

// From a number to an integer or a truth.
#define YOKE_DETAIL_TO_INTEGER_MATHS(apply) apply(ilogb) apply(llrint) apply(llround) apply(lrint) apply(lround)
#define YOKE_DETAIL_TESTING_MATHS(apply) apply(isfinite) apply(isinf) apply(isnan) apply(isnormal) apply(signbit)

// From a number and something else.
#define YOKE_DETAIL_MIXED_MATHS(apply) apply(frexp) apply(ldexp) apply(modf) apply(scalbn)

// Those that C also has for `float`, with an `f` after the name.
#define YOKE_DETAIL_MATHS_OF_C(apply) \
  YOKE_DETAIL_UNARY_MATHS(apply) YOKE_DETAIL_BINARY_MATHS(apply) YOKE_DETAIL_EXACT_UNARY_MATHS(apply) \
  YOKE_DETAIL_EXACT_BINARY_MATHS(apply) YOKE_DETAIL_TO_INTEGER_MATHS(apply) YOKE_DETAIL_MIXED_MATHS(apply) apply(fma)

#define YOKE_DETAIL_ORDERING_MATHS(apply) apply(abs) apply(clamp) apply(max) apply(min)

// Those that `yoke::fast` has.
#define YOKE_DETAIL_FAST_MATHS(apply) \
  apply(cos) apply(exp) apply(exp10) apply(exp2) apply(log) apply(log10) apply(log2) apply(pow) apply(rsqrt) \
  apply(sin) apply(tan)

// clang-format on
