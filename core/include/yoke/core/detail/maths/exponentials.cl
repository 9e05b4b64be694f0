// Exponentials, logarithms, powers and the hyperbolic functions.

// Beyond it, e^x is 0 or infinite.
#define YOKE_EXP_LIMIT YOKE_BY_WIDTH(106.F, 748.0)

YOKE_MATHS yoke_real yoke_within(yoke_real x, yoke_real limit) {
  return yoke_at_least(yoke_at_most(x, limit), -limit);
}

// e^x is 2^n e^r. This is n, as `yoke_scaled` takes it.
YOKE_MATHS yoke_real yoke_doublings(yoke_real x) { return yoke_fma(x, YOKE_LOG2_E.high, YOKE_ROUNDER); }

YOKE_MATHS yoke_real yoke_exp_near_0(yoke_real r) {
  return yoke_fma(yoke_fma(yoke_exp_series(r), r, YOKE_REAL(1.0)), r, YOKE_REAL(1.0));
}

// e^r - 1.
YOKE_MATHS yoke_precise yoke_exp_rest(yoke_precise x, yoke_real doublings) {
  const yoke_real n = YOKE_ROUNDER - doublings;
  const yoke_precise r =
      yoke_ordered_sum(yoke_fma(n, YOKE_LN_2.high, x.high), yoke_fma(n, YOKE_LN_2.low, x.low));
  return yoke_pair(r.high,
                   yoke_fma(r.high * r.high, yoke_exp_series(r.high), yoke_fma(r.low, r.high, r.low)));
}

YOKE_MATHS yoke_precise yoke_exp_fraction(yoke_precise x, yoke_real doublings) {
  return yoke_sum(yoke_exp_rest(x, doublings), YOKE_REAL(1.0));
}

YOKE_MATHS yoke_real yoke_exp_of_precise(yoke_precise x) {
  const yoke_real high = yoke_within(x.high, YOKE_EXP_LIMIT);
  const yoke_real doublings = yoke_doublings(high);
  const yoke_precise within = yoke_pair(high, yoke_pick(high == x.high, x.low, YOKE_REAL(0.0)));
  return yoke_scaled(yoke_exp_fraction(within, doublings).high, doublings);
}

YOKE_MATHS yoke_real yoke_exp_where(yoke_real x, bool may_be_rare) {
  const yoke_real within = may_be_rare ? yoke_within(x, YOKE_EXP_LIMIT) : x;
  const yoke_real doublings = yoke_doublings(within);
  const yoke_real n = YOKE_ROUNDER - doublings;
  const yoke_real fraction = yoke_exp_near_0(yoke_fma(n, YOKE_LN_2.low, yoke_fma(n, YOKE_LN_2.high, within)));
  return may_be_rare
             ? yoke_scaled(fraction, doublings)
             : yoke_from_bits(yoke_to_bits(fraction) + (yoke_to_bits(doublings) << YOKE_FRACTION_BITS));
}
YOKE_USUALLY(exp, YOKE_BY_WIDTH(-86.F, -707.0), YOKE_BY_WIDTH(86.F, 707.0))

YOKE_MATHS yoke_real yoke_exp2(yoke_real x) {
  const yoke_real within = yoke_within(x, YOKE_REAL(1.5) * YOKE_EXP_LIMIT);
  const yoke_real doublings = within + YOKE_ROUNDER;
  return yoke_scaled(yoke_exp_near_0((within - (doublings - YOKE_ROUNDER)) * YOKE_LN_2.high), doublings);
}

YOKE_MATHS yoke_real yoke_exp10(yoke_real x) { return yoke_exp_of_precise(yoke_times(YOKE_LN_10, x)); }

// 2^-n, for the n of `yoke_doublings`.
YOKE_MATHS yoke_real yoke_halved(yoke_real doublings) {
  return yoke_scaled(YOKE_REAL(1.0), 2 * YOKE_ROUNDER - doublings);
}

YOKE_MATHS yoke_real yoke_expm1(yoke_real x) {
  const yoke_real within = yoke_at_least(yoke_at_most(x, YOKE_EXP_LIMIT), YOKE_REAL(-40.0));
  const yoke_real doublings = yoke_doublings(within);
  const yoke_precise sum = yoke_sum(yoke_exp_rest(yoke_exactly(within), doublings),
                                    yoke_sum(YOKE_REAL(1.0), -yoke_halved(doublings)));
  return yoke_copysign(yoke_scaled(sum.high, doublings), x);
}

// (e^x + sign e^-x) / 2, for x from 0.
YOKE_MATHS yoke_real yoke_mean_of_exps(yoke_real x, yoke_real sign) {
  const yoke_real within = yoke_at_most(x, YOKE_EXP_LIMIT);
  const yoke_real doublings = yoke_doublings(within);
  const yoke_real halved = yoke_halved(doublings);
  const yoke_precise up = yoke_exp_fraction(yoke_exactly(within), doublings);
  return yoke_scaled(yoke_sum(up, yoke_over(yoke_exactly(sign * halved * halved), up)).high, doublings - 1);
}

YOKE_MATHS yoke_real yoke_cosh(yoke_real x) { return yoke_mean_of_exps(yoke_fabs(x), YOKE_REAL(1.0)); }

YOKE_MATHS yoke_real yoke_sinh(yoke_real x) {
  return yoke_pick(yoke_fabs(x) < YOKE_SMALL, x,
                   yoke_copysign(yoke_mean_of_exps(yoke_fabs(x), YOKE_REAL(-1.0)), x));
}

YOKE_MATHS yoke_real yoke_tanh(yoke_real x) {
  const yoke_real twice = yoke_at_most(2 * yoke_fabs(x), YOKE_REAL(40.0));
  const yoke_real doublings = yoke_doublings(twice);
  const yoke_real halved = yoke_from_bits((YOKE_BIAS - yoke_to_bits(doublings)) << YOKE_FRACTION_BITS);
  const yoke_precise rest = yoke_exp_rest(yoke_exactly(twice), doublings);
  const yoke_real ratio = yoke_rounded(yoke_over(yoke_sum(rest, yoke_ordered_sum(YOKE_REAL(1.0), -halved)),
                                                 yoke_sum(rest, yoke_ordered_sum(YOKE_REAL(1.0), halved))));
  return yoke_copysign(ratio, x);
}

// A positive number is 2^n (1 + f), where 1 + f is within a factor of the root of 2 of 1. This gives n and f.
YOKE_MATHS yoke_precise yoke_power_and_rest(yoke_real x, bool may_be_rare) {
  const bool is_subnormal = may_be_rare && x < YOKE_TWO_TO(1 - YOKE_BIAS);
  const yoke_word least = yoke_to_bits(YOKE_REAL(0.70710678118654757));
  const yoke_word moved =
      yoke_to_bits(yoke_pick(is_subnormal, x * YOKE_TWO_TO(60), x)) + (yoke_to_bits(YOKE_REAL(1.0)) - least);
  const yoke_real field = yoke_from_bits(moved >> YOKE_FRACTION_BITS | yoke_to_bits(YOKE_ROUNDER));
  return yoke_pair(field - yoke_pick(is_subnormal, YOKE_ROUNDER + (YOKE_BIAS + 60), YOKE_ROUNDER + YOKE_BIAS),
                   yoke_from_bits((moved & (((yoke_word)1 << YOKE_FRACTION_BITS) - 1)) + least) - 1);
}

// `result`, unless `x` is 0, negative, infinite or NaN.
YOKE_MATHS yoke_real yoke_if_has_log(yoke_real x, yoke_real result) {
  const yoke_real otherwise = yoke_pick(x == 0, -YOKE_INFINITY, yoke_pick(x > 0, x, YOKE_NAN));
  return yoke_pick(yoke_to_bits(x) - 1 < yoke_to_bits(YOKE_INFINITY) - 1, result, otherwise);
}

// ln(x) + doublings ln(2) + more, where `more` is small.
YOKE_MATHS yoke_real yoke_log_plus(yoke_real x, yoke_real doublings, yoke_real more, bool may_be_rare) {
  const yoke_precise parts = yoke_power_and_rest(x, may_be_rare);
  const yoke_real n = parts.high + doublings;
  const yoke_real f = parts.low;
  const yoke_real tail = yoke_fma(f * f, yoke_log_series(f), yoke_fma(n, YOKE_LN_2.low, more));
  const yoke_real result = yoke_fma(n, YOKE_LN_2.high, f + tail);
  return may_be_rare ? yoke_if_has_log(x, result) : result;
}

YOKE_MATHS yoke_real yoke_log_where(yoke_real x, bool may_be_rare) {
  const yoke_word least = (yoke_word)1 << YOKE_FRACTION_BITS;
  if (YOKE_BRANCHES && yoke_to_bits(x) - least < yoke_to_bits(YOKE_INFINITY) - least)
    return yoke_log_plus(x, YOKE_REAL(-0.0), YOKE_REAL(-0.0), false);
  return yoke_log_plus(x, YOKE_REAL(-0.0), YOKE_REAL(-0.0), may_be_rare);
}
YOKE_USUALLY(log, YOKE_TWO_TO(1 - YOKE_BIAS), YOKE_TWO_TO(YOKE_BIAS))

YOKE_MATHS yoke_real yoke_log_of_precise(yoke_precise x) {
  return yoke_log_plus(x.high, YOKE_REAL(-0.0), x.low / x.high, true);
}

YOKE_MATHS yoke_real yoke_log1p(yoke_real x) {
  return yoke_pick(x == 0, x, yoke_log_of_precise(yoke_sum(YOKE_REAL(1.0), x)));
}

// In the base whose logarithms of 2 and of e are given.
YOKE_MATHS yoke_real yoke_log_in_base(yoke_real x, yoke_precise of_2, yoke_precise of_e) {
  const yoke_precise parts = yoke_power_and_rest(x, true);
  const yoke_real f = parts.low;
  const yoke_real tail =
      yoke_fma(f * f * yoke_log_series(f), of_e.high, yoke_fma(f, of_e.low, parts.high * of_2.low));
  return yoke_if_has_log(x, yoke_fma(parts.high, of_2.high, yoke_fma(f, of_e.high, tail)));
}

YOKE_MATHS yoke_real yoke_log2(yoke_real x) {
  return yoke_log_in_base(x, yoke_exactly(YOKE_REAL(1.0)), YOKE_LOG2_E);
}
YOKE_MATHS yoke_real yoke_log10(yoke_real x) { return yoke_log_in_base(x, YOKE_LOG10_2, YOKE_LOG10_E); }

// With about twelve more bits, for a positive, finite number.
YOKE_MATHS yoke_precise yoke_precise_log(yoke_real x) {
  const yoke_precise parts = yoke_power_and_rest(x, true);
  const yoke_precise s = yoke_over(yoke_exactly(parts.low), yoke_ordered_sum(YOKE_REAL(2.0), parts.low));
  const yoke_precise square = yoke_times(s, s);
  const yoke_precise factor = yoke_ordered_sum(
      YOKE_TWO_THIRDS.high, yoke_fma(square.high, yoke_atanh_series(square.high), YOKE_TWO_THIRDS.low));
  const yoke_precise tail = yoke_times(yoke_times(square, s), factor);
  const yoke_precise sum = yoke_ordered_sum(2 * s.high, tail.high);
  return yoke_sum(yoke_times(YOKE_LN_2, parts.high),
                  yoke_pair(sum.high, sum.low + yoke_fma(YOKE_REAL(2.0), s.low, tail.low)));
}

YOKE_MATHS yoke_real yoke_pow(yoke_real x, yoke_real y) {
  const yoke_real size = yoke_fabs(x);
  const yoke_precise logarithm = yoke_precise_log(size);
  const yoke_real power =
      yoke_exp_of_precise(yoke_times(yoke_pair(yoke_if_has_log(size, logarithm.high), logarithm.low), y));
  const bool is_whole = yoke_rint(y) == y;
  const bool is_odd = is_whole & (yoke_rint(y / 2) != y / 2);
  const bool is_one = (y == 0) | (x == 1) | ((size == 1) & is_whole);
  const yoke_real positive = yoke_pick(is_one, YOKE_REAL(1.0), power);
  const yoke_real result = yoke_pick(is_odd, yoke_copysign(positive, x), positive);
  return yoke_pick(y == 2, x * x, yoke_pick((x < 0) & (size < YOKE_INFINITY) & !is_whole, YOKE_NAN, result));
}

// ln(x + the root of `square`), where `square` is near x^2 if x is large.
YOKE_MATHS yoke_real yoke_log_with_root(yoke_real x, yoke_precise square) {
  const bool is_large = x > YOKE_TWO_TO(30);
  const yoke_precise sum = yoke_pick(is_large, yoke_exactly(x), yoke_sum(yoke_root(square), x));
  return yoke_log_plus(sum.high, yoke_pick(is_large, YOKE_REAL(1.0), YOKE_REAL(0.0)), sum.low / sum.high,
                       true);
}

YOKE_MATHS yoke_real yoke_asinh(yoke_real x) {
  const yoke_real result = yoke_log_with_root(yoke_fabs(x), yoke_sum(yoke_times(x, x), YOKE_REAL(1.0)));
  return yoke_pick(yoke_fabs(x) < YOKE_SMALL, x, yoke_copysign(result, x));
}

YOKE_MATHS yoke_real yoke_acosh(yoke_real x) {
  const yoke_real result = yoke_log_with_root(x, yoke_sum(yoke_times(x, x), YOKE_REAL(-1.0)));
  return yoke_pick(x > 1, result, yoke_pick(x == 1, YOKE_REAL(0.0), YOKE_NAN));
}

YOKE_MATHS yoke_real yoke_atanh(yoke_real x) {
  const yoke_real size = yoke_fabs(x);
  const yoke_precise ratio =
      yoke_over(yoke_ordered_sum(YOKE_REAL(1.0), size), yoke_ordered_sum(YOKE_REAL(1.0), -size));
  const yoke_real within = yoke_log_of_precise(yoke_ordered_sum(ratio.high, ratio.low)) / 2;
  const yoke_real result = yoke_pick(size < 1, within, yoke_pick(size == 1, YOKE_INFINITY, YOKE_NAN));
  return yoke_pick(size < YOKE_SMALL, x, yoke_copysign(result, x));
}

// One step of Newton's method mends what the exponential has lost.
YOKE_MATHS yoke_real yoke_cbrt(yoke_real x) {
  const bool is_small = yoke_fabs(x) < YOKE_TWO_TO(-60);
  const yoke_real size = yoke_fabs(x) * yoke_pick(is_small, YOKE_TWO_TO(90), YOKE_REAL(1.0));
  const yoke_real near = yoke_exp(yoke_log(size) * YOKE_REAL(0.33333333333333333));
  const yoke_precise square = yoke_times(near, near);
  const yoke_real root =
      near + yoke_fma(-square.low, near, yoke_fma(-square.high, near, size)) / (3 * square.high);
  const yoke_real result = yoke_copysign(root * yoke_pick(is_small, YOKE_TWO_TO(-30), YOKE_REAL(1.0)), x);
  return yoke_pick((size > 0) & (size < YOKE_INFINITY), result, x);
}

// A power of two that brings a number far enough from the limits for its square.
YOKE_MATHS yoke_real yoke_towards_1(yoke_real size) {
  const int power = YOKE_BY_WIDTH(90, 600);
  return yoke_pick(size > YOKE_TWO_TO(power / 2), YOKE_TWO_TO(-power),
                   yoke_pick(size < YOKE_TWO_TO(-power / 2), YOKE_TWO_TO(power), YOKE_REAL(1.0)));
}

YOKE_MATHS yoke_real yoke_hypot(yoke_real x, yoke_real y) {
  const bool is_steep = yoke_fabs(y) > yoke_fabs(x);
  const yoke_real scale = yoke_towards_1(yoke_fabs(yoke_pick(is_steep, y, x)));
  const yoke_real large = yoke_pick(is_steep, y, x) * scale;
  const yoke_real small = yoke_pick(is_steep, x, y) * scale;
  const yoke_real back = yoke_from_bits(yoke_to_bits(YOKE_REAL(1.0)) * 2 - yoke_to_bits(scale));
  const bool is_infinite = (yoke_fabs(x) == YOKE_INFINITY) | (yoke_fabs(y) == YOKE_INFINITY);
  return yoke_pick(is_infinite, YOKE_INFINITY, yoke_sqrt(yoke_fma(large, large, small * small)) * back);
}
