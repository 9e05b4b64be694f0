// Seasons on a GPU: one for each work-item, with its table in local memory. Bound at compile time: `teams`,
// `lanes` (the largest group), `local_cells` (a tally's size, if it fits) and `head_to_head` (0 or 1).

YOKE_FUNCTION uint32_t draw_outcome(YOKE_GLOBAL const uint64_t* columns, season_shape shape, uint32_t fixture,
                                    uint32_t word) {
  return outcome_of(columns[(fixture << shape.column_bits) + column_of(word, shape.column_bits)], word);
}

YOKE_FUNCTION void play(YOKE_LOCAL uint32_t* table, YOKE_GLOBAL const uint64_t* columns,
                        YOKE_GLOBAL const uint32_t* sides, season_shape shape, uint32_t fixture,
                        uint32_t word) {
  const uint32_t outcome = draw_outcome(columns, shape, fixture, word);
  const uint32_t both = sides[fixture];
  table[(both & 0xFFFFU) * lanes] += home_gain(outcome, shape);
  table[(both >> 16) * lanes] += away_gain(outcome, shape);
}

// Few pairs end level, so their matches are drawn again rather than kept.
YOKE_FUNCTION void meet_again(YOKE_LOCAL uint32_t* mutual, YOKE_GLOBAL const uint64_t* columns,
                              YOKE_GLOBAL const pair_record* pairs, season_shape shape, uint32_t home,
                              uint32_t away, uint64_t seed, uint64_t run) {
  const pair_record pair = pairs[home * teams + away];
  mutual[home * lanes] += pair.gain;
  for (uint32_t fixture = pair.first; fixture < pair.last; ++fixture) {
    const uint32_t word = word_in(rng_at(seed, run, fixture / fixtures_a_block), fixture % fixtures_a_block);
    const uint32_t outcome = draw_outcome(columns, shape, fixture, word);
    mutual[home * lanes] += mutual_gain(home_gain(outcome, shape), shape);
    mutual[away * lanes] += mutual_gain(away_gain(outcome, shape), shape);
  }
}

// A team's rivals are first gathered as bits, so that work-items with different ones still draw in step.
YOKE_FUNCTION void find_mutual_records(YOKE_LOCAL const uint32_t* table, YOKE_LOCAL uint32_t* mutual,
                                       YOKE_GLOBAL const uint64_t* columns,
                                       YOKE_GLOBAL const pair_record* pairs, season_shape shape,
                                       uint64_t seed, uint64_t run) {
  for (uint32_t team = 0; team < teams; ++team) mutual[team * lanes] = shape.no_record;
  for (uint32_t team = 0; team < teams; ++team) {
    for (uint32_t first = team + 1; first < teams; first += 32) {
      uint32_t rivals = 0;
      for (uint32_t bit = 0; bit < min(32U, teams - first); ++bit)
        rivals |= (uint32_t)are_level(table[team * lanes], table[(first + bit) * lanes], shape) << bit;
      for (; rivals != 0; rivals &= rivals - 1) {
        const uint32_t other = first + std::popcount(~rivals & (rivals - 1));
        meet_again(mutual, columns, pairs, shape, team, other, seed, run);
        meet_again(mutual, columns, pairs, shape, other, team, seed, run);
      }
    }
  }
}

YOKE_FUNCTION uint32_t place_of(YOKE_LOCAL const uint32_t* table, YOKE_LOCAL const uint32_t* mutual,
                                season_shape shape, uint32_t team, uint64_t seed, uint64_t run) {
  const uint32_t own = table[team * lanes];
  const uint32_t own_mutual = head_to_head ? mutual[team * lanes] : 0;
  uint32_t above = 0;
  uint32_t level = 0;
  for (uint32_t other = 0; other < teams; ++other) {
    above += is_ahead(table[other * lanes], head_to_head ? mutual[other * lanes] : 0, own, own_mutual, shape);
    level += table[other * lanes] == own;
  }
  if (level > 1) {
    const uint64_t own_lot = lot_of(seed, run, team);
#pragma unroll 1
    for (uint32_t other = 0; other < teams; ++other) {
      if (table[other * lanes] != own || (head_to_head && mutual[other * lanes] != own_mutual)) continue;
      if (lot_of(seed, run, other) > own_lot) ++above;
    }
  }
  return above;
}

YOKE_KERNEL void play_seasons(YOKE_GLOBAL const uint64_t* columns, YOKE_GLOBAL const uint32_t* sides,
                              YOKE_GLOBAL const uint32_t* standings, YOKE_GLOBAL const pair_record* pairs,
                              season_shape shape, uint64_t seed, uint64_t first, uint64_t count,
                              YOKE_GLOBAL uint32_t* totals) {
  // By team, then work-item, so that no two collide in a bank.
  YOKE_SHARED uint32_t tables[(teams + 1 + head_to_head * teams) * lanes];
  YOKE_SHARED uint32_t counts[local_cells + 1];
  for (uint32_t cell = local_id(); cell < local_cells; cell += group_size()) counts[cell] = 0;
  group_barrier();

  if (global_id() < count) {
    const uint64_t run = first + global_id();
    YOKE_LOCAL uint32_t* table = tables + local_id();
    for (uint32_t team = 0; team < teams; ++team) table[team * lanes] = standings[team];
    table[teams * lanes] = 0;

    for (uint32_t fixture = 0; fixture < shape.fixtures; fixture += fixtures_a_block) {
      const rng_block words = rng_at(seed, run, fixture / fixtures_a_block);
      play(table, columns, sides, shape, fixture, words.x);
      play(table, columns, sides, shape, fixture + 1, words.y);
      play(table, columns, sides, shape, fixture + 2, words.z);
      play(table, columns, sides, shape, fixture + 3, words.w);
    }

    YOKE_LOCAL uint32_t* mutual = table + head_to_head * (teams + 1) * lanes;
    if (head_to_head) find_mutual_records(table, mutual, columns, pairs, shape, seed, run);
    for (uint32_t team = 0; team < teams; ++team) {
      const uint32_t place = team * (teams + 1) + place_of(table, mutual, shape, team, seed, run);
      const uint32_t points = table[team * lanes] >> shape.point_shift;
      if (local_cells != 0) {
        atomic_add(&counts[place], 1U);
        atomic_add(&counts[team * (teams + 1) + teams], points);
      } else {
        atomic_add(&totals[place], 1U);
        atomic_add(&totals[team * (teams + 1) + teams], points);
      }
    }
  }

  group_barrier();
  for (uint32_t cell = local_id(); cell < local_cells; cell += group_size()) {
    if (counts[cell] != 0) atomic_add(&totals[cell], counts[cell]);
  }
}
