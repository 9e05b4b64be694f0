// A group marks one block and counts its set bits. A work-item makes a byte of the mask at a time.

YOKE_KERNEL void yoke_mark(YOKE_PIECE, uint64_t size, uint64_t block YOKE_PARAMETERS) {
  YOKE_SHARED uint32_t total;
  const uint64_t number = first + group_id();
  const uint64_t end = min((number + 1) * block, size);
  if (local_id() == 0) total = 0;
  group_barrier();

  uint32_t set = 0;
  for (uint64_t at = number * block + 8 * local_id(); at < end; at += 8 * group_size()) {
    yoke_value values[8];
    yoke_eight_values(values, at, end, is_aligned YOKE_ARGUMENTS);
    const uint32_t bits = yoke_marks_of(values, at, end YOKE_ARGUMENTS);
    YOKE_BITS[at / 8] = bits;
    set += YOKE_DETAIL_POPCOUNT(bits);
  }
  if (set != 0) atomic_add(&total, set);
  group_barrier();
  if (local_id() == 0) YOKE_COUNTS[number] = total;
}
