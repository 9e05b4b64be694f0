// Where an element is, and how an operand's is loaded. kernel_writer.cpp defines the other names in capitals.
// Every name in these texts begins with `yoke_`, to keep clear of those in users' functions.

// The launch's blocks, and whether each dense array's first element in them is at a multiple of 16.
#define YOKE_PIECE uint64_t first, uint64_t count, int is_aligned

// As in detail/shape.hpp: an array's axes take the last of four slots.
typedef struct {
  uint64_t yoke_along[4];
} yoke_coordinates;

typedef struct {
  uint64_t yoke_index;
  uint64_t yoke_along[4];
} yoke_position;

// From the last slot to the first that the pass has.
#define YOKE_EACH_SLOT(slot) YOKE_UNROLL(4) for (int slot = 3; slot >= yoke_first_slot; --slot)

// Four numbers as a kernel's parameters, and as the initialiser of `yoke_coordinates`.
#define YOKE_FOUR(name) uint64_t name##_0, uint64_t name##_1, uint64_t name##_2, uint64_t name##_3
#define YOKE_AS_COORDINATES(name)            \
  {                                          \
    {                                        \
      name##_0, name##_1, name##_2, name##_3 \
    }                                        \
  }

// For a pass that needs no coordinates, and so counts as one line.
YOKE_FUNCTION yoke_coordinates yoke_no_shape(void) {
  const yoke_coordinates none = {{0, 0, 0, 0}};
  return none;
}

// A division in 64 bits takes several times as long.
YOKE_FUNCTION uint64_t yoke_row_of(uint64_t at, uint64_t columns) {
  return (at | columns) >> 32 == 0 ? (uint32_t)at / (uint32_t)columns : at / columns;
}

YOKE_FUNCTION uint64_t yoke_column_of(uint64_t at, uint64_t columns) {
  return at - yoke_row_of(at, columns) * columns;
}

YOKE_FUNCTION yoke_position yoke_position_of(uint64_t index, yoke_coordinates shape) {
  yoke_position here;  // zeros in an initialiser would crash rusticl 22.3
  here.yoke_index = index;
  here.yoke_along[0] = here.yoke_along[1] = here.yoke_along[2] = 0;
  YOKE_EACH_SLOT(slot) {
    const uint64_t before = slot == yoke_first_slot ? 0 : yoke_row_of(index, shape.yoke_along[slot]);
    here.yoke_along[slot] = index - before * shape.yoke_along[slot];
    index = before;
  }
  return here;
}

// The same coordinates, with the index that they have in that shape.
YOKE_FUNCTION yoke_position yoke_indexed(yoke_position here, yoke_coordinates shape) {
  here.yoke_index = 0;
#pragma unroll
  for (int slot = yoke_first_slot; slot < 4; ++slot)
    here.yoke_index = here.yoke_index * shape.yoke_along[slot] + here.yoke_along[slot];
  return here;
}

YOKE_FUNCTION yoke_position yoke_next_position(yoke_position here, yoke_coordinates shape) {
  bool carries = true;
  ++here.yoke_index;
  YOKE_EACH_SLOT(slot) {
    here.yoke_along[slot] += carries ? 1 : 0;
    carries = slot != yoke_first_slot && here.yoke_along[slot] == shape.yoke_along[slot];
    if (carries) here.yoke_along[slot] = 0;
  }
  return here;
}

// An operand's element 0. Buffers are aligned, so a structure of 16 bytes can be moved in one instruction.
#define YOKE_ALIGNMENT(size) ((size) % 16 == 0 ? 16 : (size) & -(size))
#define YOKE_ARRAY(n) \
  (YOKE_DETAIL_AT_MULTIPLE(yoke_array_##n + yoke_offset_##n, YOKE_ALIGNMENT(sizeof(yoke_type_##n))))
#define YOKE_LOAD(n) yoke_one_##n(YOKE_ARRAY(n) + yoke_here.yoke_index)
#define YOKE_FROM_PACK(n) yoke_pack_##n.yoke_elements[yoke_lane]
#define YOKE_STAGED(n, slot) YOKE_UNSTAGED_##n
#define YOKE_ELEMENT YOKE_LOAD
