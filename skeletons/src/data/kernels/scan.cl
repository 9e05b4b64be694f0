// A group scans one block, a tile at a time, from the block's carry. A work-item has `yoke_run` elements of a
// tile.

YOKE_KERNEL void yoke_scan(uint64_t first, uint64_t count, int is_aligned, uint64_t block,
                           YOKE_GLOBAL const yoke_value* carries, int is_exclusive YOKE_PARAMETERS) {
  YOKE_SHARED yoke_value partials[2 * yoke_group_size];
  const uint64_t begin = first + group_id() * block;
  const uint64_t end = min(begin + block, first + count);
  const uint64_t tile = (uint64_t)group_size() * yoke_run;
  const uint32_t own = local_id();
  is_aligned = is_aligned && block % yoke_width == 0;
  yoke_value carry = carries[group_id()];

  for (uint64_t start = begin; start < end; start += tile) {
    // Each work-item scans its run. Beyond the end it repeats the block's last element, which nobody uses.
    const uint64_t at = start + own * yoke_run;
    const bool is_packed = is_aligned && at + yoke_run <= end;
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

    // The group scans the runs' totals, between the two halves of `partials`.
    uint32_t side = 0;
    yoke_value through = sums[yoke_run - 1];
    partials[own] = through;
    for (uint32_t step = 1; step < group_size(); step *= 2) {
      group_barrier();
      if (own >= step) through = YOKE_COMBINE(partials[side + own - step], through);
      side = yoke_group_size - side;
      partials[side + own] = through;
    }
    group_barrier();
    const bool has_carry = is_exclusive || start != 0;
    yoke_value before = carry;
    if (own != 0)
      before = has_carry ? YOKE_COMBINE(carry, partials[side + own - 1]) : partials[side + own - 1];
    carry = has_carry ? YOKE_COMBINE(carry, partials[side + group_size() - 1])
                      : partials[side + group_size() - 1];
    group_barrier();

    yoke_value previous = before;
#pragma unroll
    for (uint32_t i = 0; i < yoke_run; i += yoke_width) {
      yoke_target_pack results;
#pragma unroll
      for (uint32_t lane = 0; lane < yoke_width; ++lane) {
        const yoke_value sum = has_carry || own != 0 ? YOKE_COMBINE(before, sums[i + lane]) : sums[i + lane];
        results.yoke_elements[lane] = YOKE_RESULT(is_exclusive ? previous : sum);
        previous = sum;
        if (!is_packed && at + i + lane < end) YOKE_TARGET(at + i + lane) = results.yoke_elements[lane];
      }
      if (is_packed) *(YOKE_GLOBAL yoke_target_pack*)&YOKE_TARGET(at + i) = results;
    }
  }
}
