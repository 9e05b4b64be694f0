// As map.cl, but each result's fields go to several arrays.
YOKE_KERNEL void yoke_tie(uint64_t first, uint64_t count, int is_aligned YOKE_PARAMETERS) {
  const uint64_t group_first = first + (uint64_t)group_id() * group_size() * yoke_width;
#pragma unroll
  for (uint32_t step = 0; step < yoke_width; ++step) {
    const uint64_t at = group_first + step * group_size() + local_id();
    if (at < first + count) {
      const yoke_value result = yoke_value_at(at YOKE_ARGUMENTS);
      YOKE_STORE_FIELDS((const char*)&result, at)
    }
  }
}
