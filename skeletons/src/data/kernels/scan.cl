// A group scans one block, a tile at a time. A work-item has `yoke_run` elements of a tile. The block's carry
// is kept apart from the total of its own earlier tiles, so that it is rounded into each sum only twice.

YOKE_KERNEL void yoke_scan(YOKE_PIECE, uint64_t size, uint64_t block, uint64_t is_exclusive YOKE_PARAMETERS) {
  YOKE_TILE(partials, yoke_group_size, yoke_scratch + (uint64_t)group_id() * yoke_group_size);
  const uint64_t number = first + group_id();
  const uint64_t begin = number * block;
  const uint64_t end = min(begin + block, size);
  const uint32_t own = local_id();
  const bool has_carry = is_exclusive || number != 0;
  yoke_value carry = YOKE_START;
  if (number != 0)
    carry = is_exclusive ? YOKE_COMBINE(carry, YOKE_TOTALS[number - 1]) : YOKE_TOTALS[number - 1];
  yoke_value earlier_tiles = carry;

  for (uint64_t start = begin; start < end; start += group_size() * yoke_run) {
    // Each work-item scans its run. Beyond the end it repeats the block's last element, which nobody uses.
    const uint64_t at = start + own * yoke_run;
    const bool is_packed = is_aligned && block % yoke_width == 0 && at + yoke_run <= end;
    yoke_value sums[yoke_run];
    if (is_packed) {
#pragma unroll
      for (uint32_t i = 0; i < yoke_run; i += yoke_width) yoke_values_at(sums + i, at + i YOKE_ARGUMENTS);
    } else {
#pragma unroll
      for (uint32_t i = 0; i < yoke_run; ++i) sums[i] = yoke_value_at(min(at + i, end - 1) YOKE_ARGUMENTS);
    }
#pragma unroll
    for (uint32_t i = 1; i < yoke_run; ++i) sums[i] = YOKE_COMBINE(sums[i - 1], sums[i]);

    partials[own] = sums[yoke_run - 1];
    YOKE_GROUP_SCAN(partials, group_size(), YOKE_COMBINE)
    const bool is_first = start == begin && own == 0;
    yoke_value before = earlier_tiles;
    if (own != 0)
      before = start == begin ? partials[own - 1] : YOKE_COMBINE(earlier_tiles, partials[own - 1]);
    if (has_carry && !is_first) before = YOKE_COMBINE(carry, before);
    earlier_tiles =
        start == begin ? partials[group_size() - 1] : YOKE_COMBINE(earlier_tiles, partials[group_size() - 1]);
    group_barrier();

    yoke_value previous = before;
#pragma unroll
    for (uint32_t i = 0; i < yoke_run; i += yoke_width) {
      yoke_target_pack results;
#pragma unroll
      for (uint32_t lane = 0; lane < yoke_width; ++lane) {
        const yoke_value sum = has_carry || !is_first ? YOKE_COMBINE(before, sums[i + lane]) : sums[i + lane];
        results.yoke_elements[lane] = YOKE_RESULT(is_exclusive ? previous : sum);
        previous = sum;
        if (!is_packed && at + i + lane < end) YOKE_TARGET(at + i + lane) = results.yoke_elements[lane];
      }
      if (is_packed) YOKE_STORE_PACK(at + i, results)
    }
  }
}
