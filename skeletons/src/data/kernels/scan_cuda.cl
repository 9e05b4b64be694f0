// A scan in one pass over memory, with decoupled look-back (Merrill and Garland, 2016). It is for CUDA alone,
// since it needs warps, and groups that make progress together.
//
// A group scans one tile. It publishes its total at once, and later its prefix, which takes in every tile
// before it. What comes before a tile is the prefix of the one `yoke_window` back and the totals of those
// between. That distance is fixed, so floating-point results repeat.

constexpr uint32_t yoke_warp = 32;
constexpr uint32_t yoke_all_lanes = 0xFFFFFFFF;
constexpr uint32_t yoke_warps = yoke_group_size / yoke_warp;
constexpr uint32_t yoke_words = (sizeof(yoke_value) + 3) / 4;

union yoke_bits {
  yoke_value yoke_whole;
  uint32_t yoke_word[yoke_words];
};

YOKE_FUNCTION yoke_value yoke_from_lane(yoke_value own, uint32_t lane) {
  yoke_bits bits = {own};
#pragma unroll
  for (uint32_t i = 0; i < yoke_words; ++i)
    bits.yoke_word[i] = __shfl_sync(yoke_all_lanes, bits.yoke_word[i], lane);
  return bits.yoke_whole;
}

// Combines each lane's value with those of all lanes before it.
YOKE_FUNCTION yoke_value yoke_scan_lanes(yoke_value own, uint32_t lane YOKE_CAPTURES) {
#pragma unroll
  for (uint32_t step = 1; step < yoke_warp; step *= 2) {
    const yoke_value left = yoke_from_lane(own, lane - step);
    if (lane >= step) own = YOKE_COMBINE(left, own);
  }
  return own;
}

// `posts` holds every tile's total and then every tile's prefix, and starts as zeros. Each word of a value
// travels with a mark, in one 64-bit store, so no fence is needed.
YOKE_FUNCTION void yoke_publish(volatile uint64_t* posts, uint32_t place, yoke_value value) {
  const yoke_bits bits = {value};
#pragma unroll
  for (uint32_t i = 0; i < yoke_words; ++i) posts[place * yoke_words + i] = 1ul << 32 | bits.yoke_word[i];
}

YOKE_FUNCTION yoke_value yoke_await(const volatile uint64_t* posts, uint32_t place) {
  yoke_bits bits;
#pragma unroll
  for (uint32_t i = 0; i < yoke_words; ++i) {
    uint64_t post = 0;
    while (post == 0) post = posts[place * yoke_words + i];
    bits.yoke_word[i] = (uint32_t)post;
  }
  return bits.yoke_whole;
}

// A warp has `yoke_rounds` rows of the tile, and a work-item `yoke_width` elements of each.
YOKE_KERNEL void YOKE_DETAIL_ROOM_FOR(yoke_groups, yoke_group_size)
    yoke_scan_at_once(YOKE_PIECE, uint64_t is_exclusive YOKE_PARAMETERS) {
  uint64_t* const posts = yoke_scratch;
  const yoke_value start = YOKE_START;
  YOKE_SHARED yoke_value warp_totals[yoke_warps];
  YOKE_SHARED yoke_value window_totals[yoke_window / yoke_warp];
  const uint32_t lane = local_id() % yoke_warp;
  const uint32_t warp = local_id() / yoke_warp;
  const uint32_t row = yoke_warp * yoke_width;
  const uint64_t warp_first = ((uint64_t)group_id() * yoke_warps + warp) * yoke_rounds * row;
  const uint64_t at = warp_first + lane * yoke_width;
  const bool is_packed = is_aligned && warp_first + yoke_rounds * row <= count;

  // Beyond the end, the last element is repeated; nobody uses those sums.
  yoke_value sums[yoke_rounds][yoke_width];
  if (is_packed) {
#pragma unroll
    for (uint32_t r = 0; r < yoke_rounds; ++r) yoke_values_at(sums[r], at + r * row YOKE_ARGUMENTS);
  } else {
#pragma unroll
    for (uint32_t i = 0; i < yoke_rounds * yoke_width; ++i) {
      sums[i / yoke_width][i % yoke_width] =
          yoke_value_at(min(at + i / yoke_width * row + i % yoke_width, count - 1) YOKE_ARGUMENTS);
    }
  }

  // Each warp scans its rows.
  yoke_value warp_total;
#pragma unroll
  for (uint32_t r = 0; r < yoke_rounds; ++r) {
#pragma unroll
    for (uint32_t i = 1; i < yoke_width; ++i) sums[r][i] = YOKE_COMBINE(sums[r][i - 1], sums[r][i]);
    yoke_value through = yoke_scan_lanes(sums[r][yoke_width - 1], lane YOKE_CAPTURED);
    if (r != 0) through = YOKE_COMBINE(warp_total, through);
    yoke_value before = yoke_from_lane(through, lane - 1);
    if (r != 0 && lane == 0) before = warp_total;
#pragma unroll
    for (uint32_t i = 0; i < yoke_width; ++i) {
      if (r != 0 || lane != 0) sums[r][i] = YOKE_COMBINE(before, sums[r][i]);
    }
    warp_total = yoke_from_lane(through, yoke_warp - 1);
  }
  if (lane == 0) warp_totals[warp] = warp_total;
  group_barrier();

  // The first tile's total takes in the start, and so is its prefix.
  const bool starts = is_exclusive && group_id() == 0;
  yoke_value total = starts ? YOKE_COMBINE(start, warp_totals[0]) : warp_totals[0];
  const bool publishes = local_id() == yoke_group_size - 1;
  if (publishes) {
#pragma unroll
    for (uint32_t w = 1; w < yoke_warps; ++w) total = YOKE_COMBINE(total, warp_totals[w]);
    yoke_publish(posts, group_id(), total);
  }

  // Each work-item of the window awaits one earlier tile; those beyond it repeat the nearest, unused.
  const uint32_t earlier = min((uint32_t)yoke_window, group_id());
  if (warp * yoke_warp < earlier) {
    const uint32_t tile = group_id() - earlier + min(local_id(), earlier - 1);
    const yoke_value through = yoke_scan_lanes(
        yoke_await(posts, local_id() == 0 && tile != 0 ? group_count() + tile : tile), lane YOKE_CAPTURED);
    if (local_id() == min(warp * yoke_warp + yoke_warp, earlier) - 1) window_totals[warp] = through;
  }
  group_barrier();
  const bool tile_has_carry = is_exclusive || group_id() != 0;
  yoke_value carry = group_id() == 0 ? start : window_totals[0];
#pragma unroll
  for (uint32_t w = 1; w < yoke_window / yoke_warp; ++w) {
    if (w * yoke_warp < earlier) carry = YOKE_COMBINE(carry, window_totals[w]);
  }
  if (publishes && group_id() != 0)
    yoke_publish(posts, group_count() + group_id(), YOKE_COMBINE(carry, total));
#pragma unroll
  for (uint32_t w = 0; w + 1 < yoke_warps; ++w) {
    if (w < warp) carry = tile_has_carry || w != 0 ? YOKE_COMBINE(carry, warp_totals[w]) : warp_totals[w];
  }

  // An exclusive scan stores each sum one place later.
  yoke_value row_before = carry;
#pragma unroll
  for (uint32_t r = 0; r < yoke_rounds; ++r) {
#pragma unroll
    for (uint32_t i = 0; i < yoke_width; ++i) {
      if (tile_has_carry || warp != 0) sums[r][i] = YOKE_COMBINE(carry, sums[r][i]);
    }
    if (is_exclusive) {
      const yoke_value last = sums[r][yoke_width - 1];
#pragma unroll
      for (uint32_t i = yoke_width - 1; i != 0; --i) sums[r][i] = sums[r][i - 1];
      sums[r][0] = yoke_from_lane(lane == yoke_warp - 1 ? row_before : last, lane - 1);
      row_before = last;
    }
    yoke_target_pack results;
#pragma unroll
    for (uint32_t i = 0; i < yoke_width; ++i) {
      results.yoke_elements[i] = YOKE_RESULT(sums[r][i]);
      if (!is_packed && at + r * row + i < count) YOKE_TARGET(at + r * row + i) = results.yoke_elements[i];
    }
    if (is_packed) YOKE_STORE_PACK(at + r * row, results)
  }
}
