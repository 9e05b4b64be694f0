// A group counts a span of one block into that block's row of counters, whose last is for what is out of
// range. If the row fits, the group first counts in its own memory.

// A negative value becomes a great one.
#ifdef YOKE_SHARED_COUNTERS
#define YOKE_BIN_OF(value) \
  (sizeof(yoke_value) > 4 ? (uint32_t)min((uint64_t)(value), bins) : min((uint32_t)(value), (uint32_t)bins))
#else
#define YOKE_BIN_OF(value) min((uint64_t)(value), bins)
#endif

enum {
  yoke_batch = (7 + sizeof(yoke_value)) / sizeof(yoke_value)
};  // the eights that a work-item has in flight

YOKE_KERNEL void yoke_histogram(YOKE_PIECE, uint64_t size, uint64_t block, uint64_t span,
                                uint64_t bins YOKE_PARAMETERS) {
  const uint64_t begin = first * block + group_id() * span;
  const uint64_t end = min(begin + span, size);
  YOKE_GLOBAL uint32_t* const row = YOKE_COUNTERS + yoke_row_of(begin, block) * (bins + 1);
#ifdef YOKE_SHARED_COUNTERS
  YOKE_SHARED uint32_t counters[YOKE_SHARED_COUNTERS];
  YOKE_DETAIL_SHARE_OUT(bin, bins + 1) counters[bin] = 0;
  group_barrier();
#else
  YOKE_GLOBAL uint32_t* const counters = row;
#endif

  const uint32_t step = 8 * group_size();
  uint64_t at = begin + 8 * local_id();
  for (; is_aligned && at + (yoke_batch - 1) * step + 8 <= end; at += yoke_batch * step) {
    yoke_value values[8 * yoke_batch];
#pragma unroll
    for (uint32_t i = 0; i < yoke_batch; ++i)
      yoke_eight_values(values + 8 * i, at + i * step, at + i * step + 8, true YOKE_ARGUMENTS);
#pragma unroll
    for (uint32_t i = 0; i < 8 * yoke_batch; ++i) atomic_add(&counters[YOKE_BIN_OF(values[i])], 1u);
  }
  for (; at < end; at += step) {
    yoke_value values[8];
    yoke_eight_values(values, at, end, false YOKE_ARGUMENTS);
#pragma unroll
    for (uint32_t i = 0; i < 8; ++i) {
      if (at + i < end) atomic_add(&counters[YOKE_BIN_OF(values[i])], 1u);
    }
  }

#ifdef YOKE_SHARED_COUNTERS
  group_barrier();
  YOKE_DETAIL_SHARE_OUT(bin, bins + 1) {
    if (counters[bin] != 0) atomic_add(&row[bin], counters[bin]);
  }
#endif
}
