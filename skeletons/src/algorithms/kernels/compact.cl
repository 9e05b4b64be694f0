// A group stores one block's marked values. A work-item has a byte of the mask in each tile. Small values
// pass through group memory, so that the stores lie side by side.

YOKE_KERNEL void yoke_compact(YOKE_PIECE, uint64_t size, uint64_t block, uint64_t flip YOKE_PARAMETERS) {
  YOKE_SHARED uint32_t room[yoke_room_to_count];
#ifdef YOKE_STAGES
  YOKE_SHARED yoke_value staged[8 * yoke_group_size];
#endif
  const uint64_t number = first + group_id();
  const uint64_t end = min((number + 1) * block, size);
  uint64_t stored = flip ? number * block - YOKE_SET_BEFORE[number] : YOKE_SET_BEFORE[number];

  for (uint64_t tile = number * block; tile < end; tile += 8 * group_size()) {
    const uint64_t at = tile + 8 * local_id();
    const uint32_t bits = at < end ? (YOKE_BITS[at / 8] ^ (uint32_t)flip) & yoke_within(at, end) : 0;
#ifdef YOKE_STAGES
    yoke_value values[8];
    if (bits != 0) yoke_eight_values(values, at, end, is_aligned YOKE_ARGUMENTS);
#endif
    uint32_t place;
    uint32_t kept;
    YOKE_COUNT_OFF(place, kept, YOKE_DETAIL_POPCOUNT(bits), room)
#ifdef YOKE_STAGES
#pragma unroll
    for (uint32_t i = 0; i < 8; ++i) {
      if (bits >> i & 1) staged[place++] = values[i];
    }
    group_barrier();
    YOKE_DETAIL_SHARE_OUT(i, kept) YOKE_KEPT[stored + i] = staged[i];
#else
#pragma unroll 1
    for (uint32_t i = 0; i < 8; ++i) {
      if (bits >> i & 1) YOKE_KEPT[stored + place++] = yoke_value_at(at + i YOKE_ARGUMENTS);
    }
    group_barrier();
#endif
    stored += kept;
  }
}
