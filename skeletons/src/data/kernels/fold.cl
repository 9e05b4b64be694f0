// A group folds one block of elements to its total; a work-item does if blocks are short.

YOKE_FUNCTION yoke_value yoke_fold_packed(uint64_t start YOKE_PARAMETERS) {
  yoke_value values[yoke_width];
  yoke_values_at(values, start YOKE_ARGUMENTS);
#pragma unroll
  for (uint32_t lane = 1; lane < yoke_width; ++lane) values[0] = YOKE_COMBINE(values[0], values[lane]);
  return values[0];
}

YOKE_FUNCTION yoke_value yoke_fold_plainly(uint64_t start, uint64_t end YOKE_PARAMETERS) {
  yoke_value total = yoke_value_at(start YOKE_ARGUMENTS);
#pragma unroll 1
  for (uint64_t at = start + 1; at < end; ++at) total = YOKE_COMBINE(total, yoke_value_at(at YOKE_ARGUMENTS));
  return total;
}

// The `yoke_width` elements from `start` on, or those before `end`, of which there is at least one.
YOKE_FUNCTION yoke_value yoke_fold_own(uint64_t start, uint64_t end, int is_aligned YOKE_PARAMETERS) {
  if (is_aligned && start + yoke_width <= end) return yoke_fold_packed(start YOKE_ARGUMENTS);
  return yoke_fold_plainly(start, min(start + yoke_width, end) YOKE_ARGUMENTS);
}

// The same for every tile up to `end`, with four loads in flight. Only for an operation that commutes.
YOKE_FUNCTION yoke_value yoke_fold_strided(uint64_t at, uint64_t end, uint64_t tile,
                                           int is_aligned YOKE_PARAMETERS) {
  yoke_value total = yoke_fold_own(at, end, is_aligned YOKE_ARGUMENTS);
  for (at += tile; is_aligned && at + 3 * tile + yoke_width <= end; at += 4 * tile) {
    const yoke_value low =
        YOKE_COMBINE(yoke_fold_packed(at YOKE_ARGUMENTS), yoke_fold_packed(at + tile YOKE_ARGUMENTS));
    const yoke_value high = YOKE_COMBINE(yoke_fold_packed(at + 2 * tile YOKE_ARGUMENTS),
                                         yoke_fold_packed(at + 3 * tile YOKE_ARGUMENTS));
    total = YOKE_COMBINE(total, YOKE_COMBINE(low, high));
  }
  for (; at < end; at += tile) total = YOKE_COMBINE(total, yoke_fold_own(at, end, is_aligned YOKE_ARGUMENTS));
  return total;
}

YOKE_KERNEL void yoke_fold(uint64_t first, uint64_t count, int is_aligned, uint64_t block,
                           YOKE_GLOBAL yoke_value* totals YOKE_PARAMETERS) {
  YOKE_SHARED yoke_value partials[yoke_group_size];
  if (block <= yoke_short_block) {
    const uint64_t from = first + global_id() * block;
    if (from < first + count)
      totals[global_id()] = yoke_fold_plainly(from, min(from + block, first + count) YOKE_ARGUMENTS);
    return;
  }
  const uint64_t begin = first + group_id() * block;
  const uint64_t end = min(begin + block, first + count);
  const uint64_t tile = (uint64_t)group_size() * yoke_width;
  const uint32_t own = local_id();
  is_aligned = is_aligned && block % yoke_width == 0;

  yoke_value total;
  for (uint64_t start = begin; start < end; start += yoke_commutes ? block : tile) {
    const uint32_t active = (uint32_t)((min(end - start, tile) + yoke_width - 1) / yoke_width);
    const uint64_t at = start + own * yoke_width;
    if (own < active) {
      partials[own] = yoke_commutes ? yoke_fold_strided(at, end, tile, is_aligned YOKE_ARGUMENTS)
                                    : yoke_fold_own(at, end, is_aligned YOKE_ARGUMENTS);
    }
    // Neighbours are combined first, which keeps the order.
    for (uint32_t step = 1; step < active; step *= 2) {
      group_barrier();
      const uint32_t left = 2 * step * own;
      if (left + step < active) partials[left] = YOKE_COMBINE(partials[left], partials[left + step]);
    }
    group_barrier();
    if (own == 0) total = start == begin ? partials[0] : YOKE_COMBINE(total, partials[0]);
  }
  if (own == 0) totals[group_id()] = total;
}
