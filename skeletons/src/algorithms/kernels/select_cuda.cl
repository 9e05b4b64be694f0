// Marks and compacts in one pass over memory. A group has one tile, and learns where its values go by
// look-back, as in data/kernels/scan_cuda.cl. So it is for CUDA alone, whose groups make progress together.

// `posts` holds every tile's count and then every tile's prefix, each with a mark, and starts as zeros.
YOKE_FUNCTION uint32_t yoke_await(const volatile YOKE_GLOBAL uint64_t* post) {
  uint64_t found = *post;
  while (found == 0) found = *post;
  return (uint32_t)found;
}

// A work-item has eight values in each of `yoke_rounds` rows.
YOKE_KERNEL void YOKE_DETAIL_ROOM_FOR(4, yoke_group_size)
    yoke_select(YOKE_PIECE, uint64_t size YOKE_PARAMETERS) {
  YOKE_SHARED yoke_kept staged[yoke_rounds * 8 * yoke_group_size];
  YOKE_SHARED uint32_t room[yoke_rounds + 1][yoke_room_to_count];
  volatile YOKE_GLOBAL uint64_t* const posts = yoke_scratch;
  const uint64_t own_first = (uint64_t)group_id() * yoke_rounds * 8 * group_size() + 8 * local_id();
  const uint32_t row = 8 * group_size();

  yoke_value values[yoke_rounds][8];
  uint32_t bits[yoke_rounds];
  if (is_aligned && group_id() + 1 < group_count()) {
#pragma unroll
    for (uint32_t r = 0; r < yoke_rounds; ++r)
      yoke_eight_values(values[r], own_first + r * row, own_first + r * row + 8, true YOKE_ARGUMENTS);
#pragma unroll
    for (uint32_t r = 0; r < yoke_rounds; ++r)
      bits[r] = yoke_marks_of(values[r], own_first + r * row, own_first + r * row + 8 YOKE_ARGUMENTS);
  } else {
#pragma unroll
    for (uint32_t r = 0; r < yoke_rounds; ++r) {
      const uint64_t at = min(own_first + r * row, size);
      yoke_eight_values(values[r], at, size, false YOKE_ARGUMENTS);
      bits[r] = yoke_marks_of(values[r], at, size YOKE_ARGUMENTS);
    }
  }

  uint32_t places[yoke_rounds];
  uint32_t kept = 0;
#pragma unroll
  for (uint32_t r = 0; r < yoke_rounds; ++r) {
    uint32_t in_row;
    YOKE_COUNT_OFF(places[r], in_row, YOKE_DETAIL_POPCOUNT(bits[r]), room[r])
    places[r] += kept;
    kept += in_row;
  }
  if (local_id() == 0) posts[group_id()] = 1ul << 32 | kept;
#pragma unroll
  for (uint32_t r = 0; r < yoke_rounds; ++r) {
    uint32_t place = places[r];
#pragma unroll
    for (uint32_t i = 0; i < 8; ++i) {
      if (bits[r] >> i & 1) staged[place++] = YOKE_KEPT_OF(values[r][i]);
    }
  }

  // What comes before the tile is the prefix of the one a group's size back, and the counts of those between.
  const uint32_t back = local_id() + 1;
  const uint32_t earlier = group_id() - back + (back == group_size() ? group_count() : 0);
  uint32_t unused;
  uint32_t stored;
  YOKE_COUNT_OFF(unused, stored, back <= group_id() ? yoke_await(posts + earlier) : 0, room[yoke_rounds])
  if (local_id() == 0) {
    posts[group_count() + group_id()] = 1ul << 32 | (stored + kept);
    if (group_id() + 1 == group_count()) YOKE_COUNT[0] = stored + kept;
  }
#pragma unroll 4
  YOKE_DETAIL_SHARE_OUT(i, kept) YOKE_KEPT[stored + i] = staged[i];

#ifdef YOKE_POSITIONS
#pragma unroll
  for (uint32_t r = 0; r < yoke_rounds; ++r) {
    uint32_t place = stored + places[r];
    for (uint32_t left = bits[r]; left != 0; left &= left - 1)
      YOKE_POSITIONS[place++] = own_first + r * row + YOKE_DETAIL_POPCOUNT(~left & (left - 1));
  }
#endif
}
