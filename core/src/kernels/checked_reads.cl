// Accessors whose reads are checked. A read that is out of bounds goes to the nearest safe place and is noted
// in the work-item's own memory, which costs no branch. The note is reported once the element's value is
// known.

#define YOKE_DETAIL_CHECKS_READS

// The greatest index so far, taken as unsigned. An `int` has a field of its own, since 32 bits take one
// instruction.
typedef struct {
  uint64_t yoke_long;
  uint32_t yoke_int;
  uint32_t yoke_padding;
} yoke_index_note;

typedef struct {
  YOKE_GLOBAL const char* yoke_values;
  uint64_t yoke_size;  // at least 1
  yoke_index_note* yoke_note;
} yoke_checked_array;

YOKE_FUNCTION yoke_checked_array yoke_array_of(YOKE_GLOBAL const char* values, uint64_t size,
                                               yoke_index_note* note) {
  const yoke_checked_array made = {values, size, note};
  return made;
}

YOKE_FUNCTION uint32_t yoke_last_int(uint64_t size) { return (uint32_t)min(size - 1, (uint64_t)INT32_MAX); }

YOKE_DETAIL_OVERLOAD uint32_t yoke_checked_index(yoke_checked_array all, int32_t index) {
  all.yoke_note->yoke_int = max(all.yoke_note->yoke_int, (uint32_t)index);
  return min((uint32_t)index, yoke_last_int(all.yoke_size));
}

YOKE_DETAIL_OVERLOAD uint64_t yoke_checked_index(yoke_checked_array all, uint64_t index) {
  all.yoke_note->yoke_long = max(all.yoke_note->yoke_long, index);
  return min(index, all.yoke_size - 1);
}

YOKE_DETAIL_OVERLOAD uint64_t yoke_checked_index(yoke_checked_array all, int64_t index) {
  return yoke_checked_index(all, (uint64_t)index);
}

YOKE_DETAIL_OVERLOAD uint64_t yoke_checked_index(yoke_checked_array all, uint32_t index) {
  return yoke_checked_index(all, (uint64_t)index);
}

// A number for each axis.
typedef struct {
  int yoke_along[4];
} yoke_offsets;

typedef struct {
  YOKE_DETAIL_NEIGHBOURS const char* yoke_values;
  yoke_offsets* yoke_note;  // the last offset that was beyond the radius, or zeros
  yoke_offsets yoke_radius;
  yoke_offsets yoke_strides;
} yoke_checked_window;

YOKE_FUNCTION int yoke_checked_offset(yoke_checked_window around, int h, int i, int j, int k) {
  const yoke_offsets wanted = {{h, i, j, k}};
  bool is_beyond = false;
  int offset = 0;
#pragma unroll
  for (int slot = 0; slot < 4; ++slot) {
    const uint32_t radius = around.yoke_radius.yoke_along[slot];
    is_beyond = is_beyond || wanted.yoke_along[slot] + radius > 2 * radius;
    offset += (uint32_t)wanted.yoke_along[slot] * around.yoke_strides.yoke_along[slot];
  }
#pragma unroll
  for (int slot = 0; slot < 4; ++slot)
    around.yoke_note->yoke_along[slot] =
        is_beyond ? wanted.yoke_along[slot] : around.yoke_note->yoke_along[slot];
  return is_beyond ? 0 : offset;
}

// `fault` is a `read_fault` of engine/device_part.cpp, and starts as zeros. The first work-item to come fills
// it.
YOKE_FUNCTION bool yoke_is_first_to_report(YOKE_GLOBAL int64_t* fault, int kind) {
  return atomic_cmpxchg((YOKE_GLOBAL int*)fault, 0, kind) == 0;
}

YOKE_FUNCTION void yoke_report_index(YOKE_GLOBAL int64_t* fault, yoke_index_note note, uint64_t size) {
  const bool is_int = note.yoke_int > yoke_last_int(size);
  if ((!is_int && note.yoke_long < size) || !yoke_is_first_to_report(fault, 1)) return;
  fault[1] = is_int ? (int32_t)note.yoke_int : (int64_t)note.yoke_long;
  fault[5] = size;
}

YOKE_FUNCTION void yoke_report_offset(YOKE_GLOBAL int64_t* fault, yoke_checked_window around) {
  const yoke_offsets note = *around.yoke_note;
  if ((note.yoke_along[0] | note.yoke_along[1] | note.yoke_along[2] | note.yoke_along[3]) == 0 ||
      !yoke_is_first_to_report(fault, 2))
    return;
#pragma unroll
  for (int slot = 0; slot < 4; ++slot) {
    fault[1 + slot] = note.yoke_along[slot];
    fault[5 + slot] = around.yoke_radius.yoke_along[slot];
  }
}
