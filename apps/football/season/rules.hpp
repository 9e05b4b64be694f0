// One simulated match and the tie-breaks, as cores and GPUs both play them.
//
// All of it is integer arithmetic on random words that depend only on the seed, the run and the fixture,
// which is why every device gives the same counts.
#pragma once

#include <yoke/core/rng.hpp>

namespace yoke::apps::football {

/// A team's standing is one word: points, then goal difference, then goals scored, so that larger is better.
/// The units are what one point and one goal of difference add to it, and `no_record` is that of no matches.
YOKE_STRUCT(season_shape, uint32_t point_unit; uint32_t difference_unit; uint32_t point_shift;
            uint32_t no_record; uint32_t column_bits; uint32_t fixtures; uint32_t is_head_to_head;);

/// What one team has gained from another so far, and the range of fixtures in which it is yet to be its host.
YOKE_STRUCT(pair_record, uint32_t gain; uint32_t first; uint32_t last;);

/// An outcome is 16 bits: the home goals, the away goals, and the home team's points.
YOKE_CONST(goal_bits, 7U);
YOKE_CONST(goal_mask, (1U << goal_bits) - 1);

/// A block of random words plays this many fixtures.
YOKE_CONST(fixtures_a_block, 4U);

// clang-format off

YOKE_DEF(word_in, (rng_block words, uint32_t turn) {
  return turn == 0 ? words.x : turn == 1 ? words.y : turn == 2 ? words.z : words.w;
});

/// The column of a fixture's alias table that a random word picks.
YOKE_DEF(column_of, (uint32_t word, uint32_t column_bits) { return word >> (32 - column_bits); });

/// A column is a threshold in its low half, then the outcome for words below that, then the one for the rest.
YOKE_DEF(outcome_of, (uint64_t column, uint32_t word) {
  const uint32_t both = (uint32_t)(column >> 32);
  return word < (uint32_t)column ? both & 0xFFFFU : both >> 16;
});

YOKE_DEF(home_gain, (uint32_t outcome, season_shape shape) {
  const uint32_t scored = outcome & goal_mask;
  const uint32_t conceded = (outcome >> goal_bits) & goal_mask;
  return (outcome >> 2 * goal_bits) * shape.point_unit + (scored - conceded) * shape.difference_unit + scored;
});

YOKE_DEF(away_gain, (uint32_t outcome, season_shape shape) {
  const uint32_t conceded = outcome & goal_mask;
  const uint32_t scored = (outcome >> goal_bits) & goal_mask;
  const uint32_t points = 3U >> (outcome >> 2 * goal_bits);  // 3, 1 or 0 for the home team's 0, 1 or 3
  return points * shape.point_unit - (conceded - scored) * shape.difference_unit + scored;
});

YOKE_DEF(are_level, (uint32_t one, uint32_t other, season_shape shape) { return (one ^ other) < shape.point_unit; });

/// A team's mutual record is a standing, less the goals scored, from its matches with those level on points.
YOKE_DEF(mutual_gain, (uint32_t gain, season_shape shape) { return gain & (0U - shape.difference_unit); });

/// Without the head-to-head rule, both mutual records are 0.
YOKE_DEF(is_ahead, (uint32_t one, uint32_t its_mutual, uint32_t other, uint32_t other_mutual, season_shape shape) {
  const bool by_mutual = are_level(one, other, shape) && its_mutual != other_mutual;
  return (by_mutual ? its_mutual : one) > (by_mutual ? other_mutual : other);
});

/// Of teams that nothing else parts in one run, the higher lot finishes higher. No two are equal.
YOKE_DEF(lot_of, (uint64_t seed, uint64_t run, uint32_t team) {
  const rng_block words = rng_at(seed, run, (1ULL << 32) + team);  // beyond the blocks of any fixture
  return ((uint64_t)words.x << 32) | (words.y << 16) | team;
});

// clang-format on

}  // namespace yoke::apps::football
