// The error functions and the gamma functions.

YOKE_MATHS yoke_real yoke_erf(yoke_real x) {
  const yoke_real beyond_1 = yoke_at_most(yoke_fabs(x) - 1, YOKE_BY_WIDTH(3.F, 5.0));
  const yoke_real far = yoke_copysign(1 - yoke_exp(yoke_erf_tail_series(beyond_1)), x);
  return yoke_pick(yoke_fabs(x) < 1, yoke_fma(x, yoke_erf_series(x * x), x), far);
}

YOKE_MATHS yoke_real yoke_erfc(yoke_real x) {
  const yoke_real size = yoke_at_most(yoke_fabs(x), YOKE_BY_WIDTH(10.25F, 27.3));
  const yoke_precise power = yoke_times(-size, size);
  const yoke_real doublings = yoke_doublings(power.high);
  const yoke_precise scaled =
      yoke_over(yoke_ordered_sum(YOKE_REAL(1.0), yoke_erfc_series((size - 2) / (size + 2))),
                yoke_ordered_sum(2 * size, YOKE_REAL(1.0)));
  const yoke_real far =
      yoke_scaled(yoke_rounded(yoke_times(scaled, yoke_exp_fraction(power, doublings))), doublings);
  const yoke_precise rest = yoke_ordered_sum(YOKE_REAL(1.0), -x);
  const yoke_real near = rest.high + yoke_fma(-x, yoke_erf_series(x * x), rest.low);
  return yoke_pick(size < YOKE_REAL(0.5), near, yoke_pick(x < 0, 2 - far, far));
}

YOKE_MATHS yoke_precise yoke_precise_log(yoke_precise x) {
  return yoke_sum(yoke_precise_log(x.high), x.low / x.high);
}

// Of a positive number. One below 8 is first raised by 8.
YOKE_MATHS yoke_precise yoke_log_gamma(yoke_precise x) {
  yoke_precise product = x;
  YOKE_MATHS_UNROLL for (int i = 1; i < 8; ++i) product = yoke_times(product, yoke_sum(x, (yoke_real)i));
  const bool is_small = x.high < 8;
  const yoke_precise y = yoke_pick(is_small, yoke_sum(x, YOKE_REAL(8.0)), x);
  const yoke_real reciprocal = 1 / y.high;
  const yoke_precise leading =
      yoke_times(yoke_sum(y, YOKE_REAL(-0.5)), yoke_sum(yoke_precise_log(y), YOKE_REAL(-1.0)));
  const yoke_precise rest =
      yoke_sum(YOKE_STIRLING_OFFSET, reciprocal * yoke_stirling_series(reciprocal * reciprocal));
  const yoke_precise raising = yoke_precise_log(yoke_pick(is_small, product, yoke_exactly(YOKE_REAL(1.0))));
  return yoke_pick(leading.high == YOKE_INFINITY, leading,
                   yoke_sum(leading, yoke_sum(rest, yoke_negative(raising))));
}

// |sin(pi x)| / pi.
YOKE_MATHS yoke_precise yoke_reflection(yoke_real x) {
  const yoke_real near = yoke_fabs(x - yoke_rint(x));
  const bool is_cosine = near > YOKE_REAL(0.25);
  const yoke_precise angle = yoke_times(YOKE_HALF_PI, 2 * yoke_pick(is_cosine, YOKE_REAL(0.5) - near, near));
  const yoke_precise sine = yoke_pick(is_cosine, yoke_precise_cos(angle), yoke_precise_sin(angle));
  return yoke_pick(near < YOKE_TWO_TO(-40), yoke_exactly(near), yoke_times(sine, YOKE_OVER_PI));
}

// The logarithm of |gamma(x)|, for a finite number that is no pole.
YOKE_MATHS yoke_precise yoke_precise_lgamma(yoke_real x) {
  const yoke_precise positive =
      yoke_log_gamma(yoke_pick(x < 0, yoke_sum(YOKE_REAL(1.0), -x), yoke_exactly(x)));
  return yoke_pick(x < 0, yoke_negative(yoke_sum(positive, yoke_precise_log(yoke_reflection(x)))), positive);
}

// Near its zeros at 1 and 2 it has polynomials. Near those below -2, only its absolute error is small.
YOKE_MATHS yoke_real yoke_lgamma(yoke_real x) {
  const yoke_real at_1 = yoke_fma(x - 1, yoke_lgamma_at_1_series(x - 1), (1 - x) / 2);
  const yoke_real at_2 = yoke_fma(x - 2, yoke_lgamma_at_2_series(x - 2), (x - 2) / 2);
  const yoke_real finite =
      yoke_pick(yoke_fabs(x - 1) < YOKE_REAL(0.125), at_1,
                yoke_pick(yoke_fabs(x - 2) < YOKE_REAL(0.125), at_2, yoke_precise_lgamma(x).high));
  return yoke_pick(((x <= 0) & (yoke_rint(x) == x)) | (x == YOKE_INFINITY), YOKE_INFINITY, finite);
}

YOKE_MATHS yoke_real yoke_tgamma(yoke_real x) {
  const yoke_real size = yoke_exp_of_precise(yoke_precise_lgamma(yoke_at_most(x, YOKE_REAL(200.0))));
  const yoke_real result = yoke_pick((x < 0) & (x / 2 - yoke_rint(x / 2) < 0), -size, size);
  return yoke_pick(yoke_fabs(x) < YOKE_TWO_TO(-60), 1 / x,
                   yoke_pick((x < 0) & (yoke_rint(x) == x), YOKE_NAN, result));
}
