// Seasons on a GPU: one for each work-item, with its table in local memory.
// Bound at compile time: `teams`, `lanes` (the largest group), and `local_cells` (a tally's size, if it
// fits).

YOKE_FUNCTION void play(YOKE_LOCAL uint32_t* table, YOKE_GLOBAL const uint64_t* columns,
                        YOKE_GLOBAL const uint32_t* sides, season_shape shape, uint32_t fixture,
                        uint32_t word) {
  const uint32_t outcome =
      outcome_of(columns[(fixture << shape.column_bits) + column_of(word, shape.column_bits)], word);
  const uint32_t both = sides[fixture];
  table[(both & 0xFFFFU) * lanes] += home_gain(outcome, shape);
  table[(both >> 16) * lanes] += away_gain(outcome, shape);
}

YOKE_FUNCTION uint32_t place_of(YOKE_LOCAL const uint32_t* table, uint32_t team, uint64_t seed,
                                uint64_t run) {
  const uint32_t own = table[team * lanes];
  uint32_t above = 0;
  uint32_t level = 0;
  for (uint32_t other = 0; other < teams; ++other) {
    above += table[other * lanes] > own;
    level += table[other * lanes] == own;
  }
  if (level > 1) {
    const uint64_t own_lot = lot_of(seed, run, team);
#pragma unroll 1
    for (uint32_t other = 0; other < teams; ++other) {
      if (table[other * lanes] == own && lot_of(seed, run, other) > own_lot) ++above;
    }
  }
  return above;
}

YOKE_KERNEL void play_seasons(YOKE_GLOBAL const uint64_t* columns, YOKE_GLOBAL const uint32_t* sides,
                              YOKE_GLOBAL const uint32_t* standings, season_shape shape, uint64_t seed,
                              uint64_t first, uint64_t count, YOKE_GLOBAL uint32_t* totals) {
  YOKE_SHARED uint32_t tables[(teams + 1) * lanes];  // by team, then work-item: no two collide in a bank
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

    for (uint32_t team = 0; team < teams; ++team) {
      const uint32_t place = team * (teams + 1) + place_of(table, team, seed, run);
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
