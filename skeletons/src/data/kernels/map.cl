// A work-item writes `yoke_width` neighbouring elements.
YOKE_KERNEL void YOKE_ROOM yoke_map(uint64_t first, uint64_t count, int is_aligned YOKE_PARAMETERS) {
  const uint64_t start = first + global_id() * yoke_width;
  const uint64_t last = first + count;
  if ((is_aligned || yoke_width == 1) && start + yoke_width <= last) {
    yoke_target_pack results;
    yoke_values_at(results.yoke_elements, start YOKE_ARGUMENTS);
    *(YOKE_GLOBAL yoke_target_pack*)&YOKE_TARGET(start) = results;
  } else if (yoke_width != 1) {
#pragma unroll 1
    for (uint64_t at = start; at < min(start + yoke_width, last); ++at)
      YOKE_TARGET(at) = yoke_value_at(at YOKE_ARGUMENTS);
  }
}
