// What every data-parallel kernel knows of its expression. device_code.cpp defines the names in capitals.
// Every name here begins with `yoke_`, to keep clear of those in users' functions.

// A division in 64 bits takes several times as long.
YOKE_FUNCTION uint64_t yoke_row_of(uint64_t at, uint64_t columns) {
  return (at | columns) >> 32 == 0 ? (uint32_t)at / (uint32_t)columns : at / columns;
}

YOKE_FUNCTION uint64_t yoke_column_of(uint64_t at, uint64_t columns) {
  return at - yoke_row_of(at, columns) * columns;
}

// An operand's element 0. Buffers are aligned, so a structure of 16 bytes can be moved in one instruction.
#define YOKE_ALIGNMENT(size) ((size) % 16 == 0 ? 16 : (size) & -(size))
#define YOKE_ARRAY(n) \
  (YOKE_DETAIL_AT_MULTIPLE(yoke_array_##n + yoke_offset_##n, YOKE_ALIGNMENT(sizeof(yoke_type_##n))))
#define YOKE_LOAD(n) yoke_one_##n(YOKE_ARRAY(n) + yoke_at)

#define YOKE_ELEMENT YOKE_LOAD
YOKE_FUNCTION yoke_value yoke_value_at(uint64_t yoke_at YOKE_PARAMETERS) { return YOKE_VALUE; }
#undef YOKE_ELEMENT

// `yoke_width` values at once, from arrays that are all aligned at `yoke_start`.
#define YOKE_ELEMENT(n) yoke_pack_##n.yoke_elements[yoke_lane]
YOKE_FUNCTION void yoke_values_at(yoke_value* yoke_values, uint64_t yoke_start YOKE_PARAMETERS) {
  YOKE_PACKED_LOADS
#pragma unroll
  for (uint32_t yoke_lane = 0; yoke_lane < yoke_width; ++yoke_lane) {
    const uint64_t yoke_at = yoke_start + yoke_lane;
    yoke_values[yoke_lane] = YOKE_VALUE;
  }
}
#undef YOKE_ELEMENT
#define YOKE_ELEMENT YOKE_LOAD
