// The start of the maths library, for numbers of `YOKE_WIDTH` bits: their parts, and arithmetic in twice
// their precision. The library is one text for the host and every device.
//
// It uses only operations that IEEE 754 defines to the bit, and must be compiled with no contraction. It
// picks between values and does not branch, so that compilers vectorise it. Whoever includes it defines
// `YOKE_MATHS`, `YOKE_MATHS_RARE` and `YOKE_MATHS_UNROLL`, which mark a function, one that is seldom called
// and a loop, and supplies `yoke_fma`, `yoke_sqrt`, `yoke_rint`, `yoke_fabs`, `yoke_copysign`, `yoke_to_bits`
// and `yoke_from_bits`.

#undef YOKE_BY_WIDTH
#undef YOKE_REAL
#if YOKE_WIDTH == 32
#define YOKE_BY_WIDTH(narrow, wide) narrow
#define YOKE_REAL(number) number##F
#else
#define YOKE_BY_WIDTH(narrow, wide) wide
#define YOKE_REAL(number) number
#endif

#define yoke_real YOKE_BY_WIDTH(float, double)
#define yoke_word YOKE_BY_WIDTH(uint32_t, uint64_t)
#define yoke_precise YOKE_BY_WIDTH(yoke_precise_32, yoke_precise_64)
#define yoke_angle YOKE_BY_WIDTH(yoke_angle_32, yoke_angle_64)

#define YOKE_FRACTION_BITS YOKE_BY_WIDTH(23, 52)
#define YOKE_BIAS YOKE_BY_WIDTH(127, 1023)
#define YOKE_TWO_TO(power) yoke_from_bits((yoke_word)(YOKE_BIAS + (power)) << YOKE_FRACTION_BITS)
#define YOKE_INFINITY YOKE_TWO_TO(YOKE_BIAS + 1)
#define YOKE_NAN yoke_from_bits(~(yoke_word)0 >> 1)

// Adding it rounds a number to an integer, which the sum's lowest bits then hold.
#define YOKE_ROUNDER YOKE_BY_WIDTH(0x1.8p23F, 0x1.8p52)

// Below it, an odd function whose slope is 1 rounds to its argument.
#define YOKE_SMALL YOKE_BY_WIDTH(0x1p-13F, 0x1p-27)

// A long polynomial has a chain for its even terms and one for its odd terms, which halves the latency.
#define YOKE_RETURN_POLYNOMIAL(terms, x)                                  \
  const int last = (int)(sizeof(terms) / sizeof((terms)[0])) - 1;         \
  const int step = last > 7 ? 2 : 1;                                      \
  const yoke_real power = step == 2 ? (x) * (x) : (x);                    \
  yoke_real top = (terms)[last];                                          \
  yoke_real other = (terms)[last - 1];                                    \
  YOKE_MATHS_UNROLL for (int i = last - step; i >= step - 1; i -= step) { \
    top = yoke_fma(top, power, (terms)[i]);                               \
    if (step == 2) other = yoke_fma(other, power, (terms)[i - step + 1]); \
  }                                                                       \
  if (step == 1) return top;                                              \
  return last % 2 == 1 ? yoke_fma(top, x, other) : yoke_fma(yoke_fma(top, x, other), x, (terms)[0]);

// A vector loop computes both ways. On NVIDIA's cards doubles are slow enough that a branch is quicker.
#undef YOKE_BRANCHES
#undef YOKE_EITHER
#if defined(__CUDACC_RTC__) && YOKE_WIDTH == 64
#define YOKE_BRANCHES true
#define YOKE_EITHER(condition, yes, no) ((condition) ? (yes) : (no))
#else
#define YOKE_BRANCHES false
#define YOKE_EITHER(condition, yes, no) yoke_pick(condition, yes, no)
#endif

// Defines a function by its form `_where`, which gives the same bits sooner if it is told that its argument
// is not rare: not NaN, and within those limits.
#define YOKE_USUALLY(name, least, greatest)                                              \
  YOKE_MATHS yoke_real yoke_##name(yoke_real x) { return yoke_##name##_where(x, true); } \
  YOKE_MATHS void yoke_usual_for_##name(yoke_real* limits) {                             \
    limits[0] = least;                                                                   \
    limits[1] = greatest;                                                                \
  }

YOKE_MATHS yoke_real yoke_pick(bool condition, yoke_real yes, yoke_real no) { return condition ? yes : no; }

// NaN stays.
YOKE_MATHS yoke_real yoke_at_most(yoke_real x, yoke_real limit) { return x > limit ? limit : x; }
YOKE_MATHS yoke_real yoke_at_least(yoke_real x, yoke_real limit) { return x < limit ? limit : x; }

// Turns the sign if the highest bit of `turn` is set.
YOKE_MATHS yoke_real yoke_turned(yoke_real x, yoke_word turn) {
  return yoke_from_bits(yoke_to_bits(x) ^ (turn & (yoke_word)1 << (YOKE_WIDTH - 1)));
}

// `x` times 2 to the power of `rounded - YOKE_ROUNDER`, in two steps so that it may overflow or be subnormal.
YOKE_MATHS yoke_real yoke_scaled(yoke_real x, yoke_real rounded) {
  const yoke_word both = yoke_to_bits(rounded) - yoke_to_bits(YOKE_ROUNDER) + 2 * YOKE_BIAS;
  return x * yoke_from_bits(both / 2 << YOKE_FRACTION_BITS) *
         yoke_from_bits((both - both / 2) << YOKE_FRACTION_BITS);
}

// The number `high + low`, where `low` is far smaller.
typedef struct {
  yoke_real high;
  yoke_real low;
} yoke_precise;

YOKE_MATHS yoke_precise yoke_pair(yoke_real high, yoke_real low) {
  const yoke_precise both = {high, low};
  return both;
}

YOKE_MATHS yoke_precise yoke_exactly(yoke_real x) { return yoke_pair(x, YOKE_REAL(0.0)); }
YOKE_MATHS yoke_real yoke_rounded(yoke_precise x) { return x.high + x.low; }
YOKE_MATHS yoke_precise yoke_negative(yoke_precise x) { return yoke_pair(-x.high, -x.low); }

YOKE_MATHS yoke_precise yoke_pick(bool condition, yoke_precise yes, yoke_precise no) {
  return yoke_pair(yoke_pick(condition, yes.high, no.high), yoke_pick(condition, yes.low, no.low));
}

// The exact sum, where `large` is at least as large as `small`; and that of any two.
YOKE_MATHS yoke_precise yoke_ordered_sum(yoke_real large, yoke_real small) {
  const yoke_real sum = large + small;
  return yoke_pair(sum, large - sum + small);
}

YOKE_MATHS yoke_precise yoke_sum(yoke_real a, yoke_real b) {
  const yoke_real sum = a + b;
  const yoke_real from_b = sum - a;
  return yoke_pair(sum, (a - (sum - from_b)) + (b - from_b));
}

YOKE_MATHS yoke_precise yoke_sum(yoke_precise a, yoke_precise b) {
  const yoke_precise sum = yoke_sum(a.high, b.high);
  return yoke_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

YOKE_MATHS yoke_precise yoke_sum(yoke_precise a, yoke_real b) {
  const yoke_precise sum = yoke_sum(a.high, b);
  return yoke_ordered_sum(sum.high, sum.low + a.low);
}

YOKE_MATHS yoke_precise yoke_times(yoke_real a, yoke_real b) {
  const yoke_real product = a * b;
  return yoke_pair(product, yoke_fma(a, b, -product));
}

YOKE_MATHS yoke_precise yoke_times(yoke_precise a, yoke_real b) {
  const yoke_precise product = yoke_times(a.high, b);
  return yoke_pair(product.high, yoke_fma(a.low, b, product.low));
}

YOKE_MATHS yoke_precise yoke_times(yoke_precise a, yoke_precise b) {
  const yoke_precise product = yoke_times(a, b.high);
  return yoke_pair(product.high, yoke_fma(a.high, b.low, product.low));
}

// The reciprocal of `b` must be a normal number.
YOKE_MATHS yoke_precise yoke_over(yoke_precise a, yoke_precise b) {
  const yoke_real reciprocal = 1 / b.high;
  const yoke_real quotient = a.high * reciprocal;
  const yoke_real rest = yoke_fma(-quotient, b.high, a.high) + yoke_fma(-quotient, b.low, a.low);
  return yoke_pair(quotient, rest * reciprocal);
}

// Of a positive number.
YOKE_MATHS yoke_precise yoke_root(yoke_precise x) {
  const yoke_real root = yoke_sqrt(x.high);
  return yoke_pair(root, (yoke_fma(-root, root, x.high) + x.low) / (2 * root));
}
