// The circular functions and their inverses.

// Beyond it, an angle is reduced with the bits of 2/pi.
#define YOKE_FAR YOKE_BY_WIDTH(0x1p16F, 0x1p30)

// `quarters` quarter turns, of which only the last two bits count, and a rest within an eighth of a turn.
typedef struct {
  yoke_word quarters;
  yoke_precise rest;
} yoke_angle;

// Cody and Waite's reduction. Only the tangent needs the rest's low part.
YOKE_MATHS yoke_angle yoke_near_angle(yoke_real size, bool is_precise) {
  const yoke_real rounded = yoke_fma(size, 2 * YOKE_OVER_PI.high, YOKE_ROUNDER);
  const yoke_real back = YOKE_ROUNDER - rounded;
  const yoke_real exact = yoke_fma(back, YOKE_HALF_PI.high, size);
  const yoke_precise second = yoke_times(back, YOKE_HALF_PI.low);
  const yoke_angle made = {
      yoke_to_bits(rounded),
      yoke_pick(is_precise,
                yoke_sum(yoke_pair(second.high, yoke_fma(back, YOKE_HALF_PI_REST, second.low)), exact),
                yoke_exactly(yoke_fma(back, YOKE_HALF_PI_REST, yoke_fma(back, YOKE_HALF_PI.low, exact))))};
  return made;
}

// The upper word of a product, less at most 2.
YOKE_MATHS yoke_word yoke_upper_product(yoke_word a, yoke_word b) {
  const int shift = YOKE_WIDTH / 2;
  const yoke_word mask = ((yoke_word)1 << shift) - 1;
  return (a >> shift) * (b >> shift) + ((a >> shift) * (b & mask) >> shift) +
         ((a & mask) * (b >> shift) >> shift);
}

// The word that begins `shift` bits into `first`.
YOKE_MATHS yoke_word yoke_word_across(yoke_word first, yoke_word second, yoke_word shift) {
  return first << shift | second >> 1 >> (YOKE_WIDTH - 1 - shift);
}

// The number of which `bits` is a multiple of 2^`power`.
YOKE_MATHS yoke_real yoke_fixed_point(yoke_word bits, int power) {
  const yoke_real offset = YOKE_TWO_TO(YOKE_FRACTION_BITS + power);
  return yoke_from_bits(bits | yoke_to_bits(offset)) - offset;
}

// Payne and Hanek's reduction: the significand times those bits of 2/pi which do not give whole turns.
YOKE_MATHS_RARE yoke_angle yoke_far_angle(yoke_real size) {
  const yoke_word one = 1;
  const yoke_word skipped =
      (yoke_to_bits(size) >> YOKE_FRACTION_BITS) - (YOKE_BIAS + YOKE_FRACTION_BITS + 2 - YOKE_WIDTH / 2);
  const yoke_word significand =
      (yoke_to_bits(size) & ((one << YOKE_FRACTION_BITS) - 1)) | one << YOKE_FRACTION_BITS;

  // The words move down by selections, since a load from a table would keep a loop scalar.
  yoke_word words[] = YOKE_TWO_OVER_PI;
  YOKE_MATHS_UNROLL for (int step = YOKE_BY_WIDTH(2, 8); step > 0; step /= 2) {
    const yoke_word moves = 0 - (skipped / YOKE_WIDTH / (yoke_word)step & 1);
    YOKE_MATHS_UNROLL for (int i = 0; i < YOKE_BY_WIDTH(5, 11); ++i) {
      if (i < step + 3) words[i] = (words[i + step] & moves) | (words[i] & ~moves);
    }
  }
  const yoke_word first = yoke_word_across(words[0], words[1], skipped % YOKE_WIDTH);
  const yoke_word second = yoke_word_across(words[1], words[2], skipped % YOKE_WIDTH);
  const yoke_word third = yoke_word_across(words[2], words[3], skipped % YOKE_WIDTH);

  const int half_width = YOKE_WIDTH / 2;
  const yoke_word mask = (one << half_width) - 1;
  const yoke_word inner =
      (significand >> half_width) * (second & mask) + ((significand & mask) * (second & mask) >> half_width);
  const yoke_word outer = (significand & mask) * (second >> half_width) + (inner & mask);
  const yoke_word upper =
      (significand >> half_width) * (second >> half_width) + (inner >> half_width) + (outer >> half_width);
  const yoke_word lower = significand * second + yoke_upper_product(significand, third);
  const yoke_word turns =
      significand * first + upper + (lower < significand * second ? one : 0) + (one << (YOKE_WIDTH - 3));

  const int piece = YOKE_BY_WIDTH(20, 42);
  const yoke_word piece_mask = (one << piece) - 1;
  const yoke_real a =
      yoke_fixed_point(turns >> (YOKE_WIDTH - 2 - piece) & piece_mask, -piece) - YOKE_REAL(0.5);
  const yoke_real b =
      yoke_fixed_point(yoke_word_across(turns, lower, 2 + piece) >> (YOKE_WIDTH - piece), -2 * piece);
  const yoke_real c = yoke_fixed_point(lower >> (2 * YOKE_WIDTH - 2 - 3 * piece) & piece_mask, -3 * piece);
  const yoke_precise sum = yoke_ordered_sum(a, b);
  const yoke_precise rest = yoke_times(yoke_ordered_sum(sum.high, sum.low + c), YOKE_HALF_PI);
  const yoke_angle made = {turns >> (YOKE_WIDTH - 2), yoke_ordered_sum(rest.high, rest.low + (size - size))};
  return made;
}

// This is the library's one branch on the cores.
YOKE_MATHS yoke_angle yoke_reduced(yoke_real x, bool is_precise, bool may_be_rare) {
  if (may_be_rare && yoke_fabs(x) > YOKE_FAR) return yoke_far_angle(yoke_fabs(x));
  return yoke_near_angle(yoke_fabs(x), is_precise);
}

YOKE_MATHS yoke_real yoke_sine_after(yoke_word quarters, yoke_real r) {
  const yoke_real z = r * r;
  const yoke_real size = YOKE_EITHER(
      (quarters & 1) != 0, yoke_fma(z, yoke_fma(z, yoke_cos_series(z), YOKE_REAL(-0.5)), YOKE_REAL(1.0)),
      yoke_fma(z * r, yoke_sin_series(z), r));
  return yoke_turned(size, quarters << (YOKE_WIDTH - 2));
}

YOKE_MATHS yoke_precise yoke_precise_sin(yoke_precise r) {
  const yoke_real z = r.high * r.high;
  return yoke_ordered_sum(r.high, yoke_fma(z * r.high, yoke_sin_series(z), yoke_fma(-z / 2, r.low, r.low)));
}

YOKE_MATHS yoke_precise yoke_precise_cos(yoke_precise r) {
  const yoke_precise z = yoke_times(r, r);
  return yoke_sum(yoke_pair(-z.high / 2, yoke_fma(z.high * z.high, yoke_cos_series(z.high), -z.low / 2)),
                  YOKE_REAL(1.0));
}

YOKE_MATHS yoke_real yoke_sin_where(yoke_real x, bool may_be_rare) {
  const yoke_angle angle = yoke_reduced(x, false, may_be_rare);
  return yoke_turned(yoke_sine_after(angle.quarters, angle.rest.high), yoke_to_bits(x));
}

YOKE_MATHS yoke_real yoke_cos_where(yoke_real x, bool may_be_rare) {
  const yoke_angle angle = yoke_reduced(x, false, may_be_rare);
  return yoke_sine_after(angle.quarters + 1, angle.rest.high);
}

YOKE_MATHS yoke_real yoke_tan_where(yoke_real x, bool may_be_rare) {
  const yoke_angle angle = yoke_reduced(x, true, may_be_rare);
  const bool is_odd = (angle.quarters & 1) != 0;
  const yoke_precise sine = yoke_precise_sin(angle.rest);
  const yoke_precise cosine = yoke_precise_cos(angle.rest);
  const yoke_real ratio =
      yoke_rounded(yoke_over(yoke_pick(is_odd, cosine, sine), yoke_pick(is_odd, sine, cosine)));
  return yoke_turned(ratio, yoke_to_bits(x) ^ angle.quarters << (YOKE_WIDTH - 1));
}

YOKE_USUALLY(sin, -YOKE_FAR, YOKE_FAR)
YOKE_USUALLY(cos, -YOKE_FAR, YOKE_FAR)
YOKE_USUALLY(tan, -YOKE_FAR, YOKE_FAR)

// So many quarter turns, up to 2, plus `factor` times an angle that is less than those.
YOKE_MATHS yoke_real yoke_quarters_plus(yoke_real quarters, yoke_real factor, yoke_precise angle) {
  const yoke_precise turns = yoke_times(YOKE_HALF_PI, quarters);
  const yoke_precise sum = yoke_ordered_sum(turns.high, factor * angle.high);
  return sum.high + yoke_fma(factor, angle.low, turns.low + sum.low);
}

// The arc sine of |x|; or if that is over 1/2, half of its arc cosine.
YOKE_MATHS yoke_precise yoke_small_arc(yoke_real x) {
  const bool is_large = yoke_fabs(x) > YOKE_REAL(0.5);
  const yoke_real z = yoke_pick(is_large, (1 - yoke_fabs(x)) / 2, x * x);
  const yoke_real s = yoke_pick(is_large, yoke_sqrt(z), yoke_fabs(x));
  return yoke_pair(s, s * z * yoke_asin_series(z));
}

YOKE_MATHS yoke_real yoke_asin(yoke_real x) {
  const yoke_real quarters = yoke_pick(yoke_fabs(x) > YOKE_REAL(0.5), YOKE_REAL(1.0), YOKE_REAL(0.0));
  return yoke_copysign(yoke_quarters_plus(quarters, 1 - 3 * quarters, yoke_small_arc(x)), x);
}

YOKE_MATHS yoke_real yoke_acos(yoke_real x) {
  const bool is_large = yoke_fabs(x) > YOKE_REAL(0.5);
  const yoke_real sign = yoke_copysign(YOKE_REAL(1.0), x);
  return yoke_quarters_plus(yoke_pick(is_large, 1 - sign, YOKE_REAL(1.0)),
                            yoke_pick(is_large, 2 * sign, -sign), yoke_small_arc(x));
}

YOKE_MATHS yoke_real yoke_atan2(yoke_real y, yoke_real x) {
  const bool is_steep = yoke_fabs(y) > yoke_fabs(x);
  const yoke_real large = yoke_fabs(yoke_pick(is_steep, y, x));
  const yoke_real small = yoke_fabs(yoke_pick(is_steep, x, y));
  const yoke_real scale = yoke_pick(large > YOKE_TWO_TO(100), YOKE_TWO_TO(-20),
                                    yoke_pick(large < YOKE_TWO_TO(-30), YOKE_TWO_TO(90), YOKE_REAL(1.0)));
  const bool is_at_a_limit = (large == 0) | (large == YOKE_INFINITY);
  const yoke_real below = yoke_pick(is_at_a_limit, YOKE_REAL(1.0), large * scale);
  const yoke_real above = yoke_pick(small == YOKE_INFINITY, YOKE_REAL(1.0),
                                    small * yoke_pick(is_at_a_limit, YOKE_REAL(0.0), scale));

  // An angle of over 22.5 degrees is measured from the diagonal.
  const yoke_real diagonal = yoke_pick(above > YOKE_REAL(0.4142) * below, YOKE_REAL(1.0), YOKE_REAL(0.0));
  const yoke_precise t =
      yoke_over(yoke_ordered_sum(-diagonal * below, above), yoke_ordered_sum(below, diagonal * above));
  const yoke_real z = t.high * t.high;
  const yoke_real tail = yoke_fma(t.high * z, yoke_atan_series(z), yoke_fma(-z, t.low, t.low));
  const yoke_real sign = yoke_copysign(YOKE_REAL(1.0), x);
  const yoke_real factor = yoke_pick(is_steep, -sign, sign);
  const yoke_real quarters = yoke_pick(is_steep, YOKE_REAL(1.0), 1 - sign) + factor * diagonal / 2;
  const yoke_real result = yoke_copysign(yoke_quarters_plus(quarters, factor, yoke_pair(t.high, tail)), y);
  return yoke_pick((x != x) | (y != y), YOKE_NAN, result);
}

YOKE_MATHS yoke_real yoke_atan(yoke_real x) { return yoke_atan2(x, YOKE_REAL(1.0)); }
