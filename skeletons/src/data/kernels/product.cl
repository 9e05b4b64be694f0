// The totals along the first of three axes, in the order that reduce/layout.hpp gives. A group has a square
// of them, and a work-item `yoke_tile` a side of that. An operand that repeats along rows or columns is
// loaded into group memory once for all who need it, `yoke_batch` steps along the axis at a time.

enum { yoke_square = yoke_side * yoke_tile, yoke_batch = 16 };

#define YOKE_EACH_TOTAL(i) YOKE_UNROLL(64) for (uint32_t i = 0; i < yoke_tile * yoke_tile; ++i)

#define YOKE_DECLARE_STAGE(n, slot) \
  YOKE_DETAIL_ALIGNED(16) yoke_type_##n yoke_stage_##n[yoke_batch][yoke_square + 4];
typedef struct {
  YOKE_EACH_STAGED(YOKE_DECLARE_STAGE)
  int yoke_unused[4];
} yoke_stages;

// `corner` is the square's, at the batch's first step. Beyond any end, it repeats the last element.
YOKE_FUNCTION yoke_position yoke_position_in(yoke_coordinates corner, uint32_t step, uint32_t row,
                                             uint32_t column, yoke_coordinates shape) {
  yoke_position here = {0, {0, step, row, column}};
  YOKE_EACH_SLOT(slot) {
    const uint32_t last = min(shape.yoke_along[slot] - corner.yoke_along[slot], (uint64_t)yoke_square) - 1;
    here.yoke_along[slot] = corner.yoke_along[slot] + min((uint32_t)here.yoke_along[slot], last);
  }
  return yoke_indexed(here, shape);
}

// A team loads 8 steps of 4 lines, so that it touches few cache lines whichever way the operand lies.
#define YOKE_LOAD_STAGE(n, slot)                                                    \
  YOKE_SHARE_OUT_UNROLLED(yoke_i, yoke_batch* yoke_square) {                        \
    const uint32_t yoke_step = yoke_i / 32 % 2 * 8 + yoke_i % 8;                    \
    const uint32_t yoke_line = yoke_i / 64 * 4 + yoke_i / 8 % 4;                    \
    const yoke_position yoke_here =                                                 \
        yoke_position_in(yoke_corner, yoke_step, yoke_line, yoke_line, YOKE_SHAPE); \
    yoke_all->yoke_stage_##n[yoke_step][yoke_line] = YOKE_UNSTAGED_##n;             \
  }
YOKE_FUNCTION void yoke_load_stages(YOKE_LOCAL yoke_stages* yoke_all,
                                    yoke_coordinates yoke_corner YOKE_PARAMETERS){
    YOKE_EACH_STAGED(YOKE_LOAD_STAGE)}
#undef YOKE_STAGED
#define YOKE_STAGED(n, slot) yoke_all->yoke_stage_##n[yoke_step][slot == 2 ? yoke_row : yoke_column]
YOKE_FUNCTION yoke_value yoke_term(YOKE_LOCAL const yoke_stages* yoke_all, yoke_coordinates yoke_corner,
                                   uint32_t yoke_step, uint32_t yoke_item, uint32_t yoke_i YOKE_PARAMETERS) {
  const uint32_t yoke_row = yoke_item / yoke_side * yoke_tile + yoke_i / yoke_tile;
  const uint32_t yoke_column = yoke_item % yoke_side * yoke_tile + yoke_i % yoke_tile;
  const yoke_position yoke_here = yoke_position_in(yoke_corner, yoke_step, yoke_row, yoke_column, YOKE_SHAPE);
  YOKE_BEGIN_CHECKS
  const yoke_value yoke_result = YOKE_VALUE;
  YOKE_END_CHECKS
  return yoke_result;
}

YOKE_KERNEL void YOKE_DETAIL_ROOM_FOR(yoke_groups, yoke_group_size)
    yoke_product(YOKE_PIECE, uint64_t top, uint64_t groups_across YOKE_PARAMETERS) {
  YOKE_SHARED yoke_stages stages;
  const uint64_t length = YOKE_SHAPE.yoke_along[1];
  const uint64_t columns = YOKE_SHAPE.yoke_along[3];
  const uint64_t row = top + yoke_row_of(group_id(), groups_across) * yoke_square;
  const uint64_t column = yoke_column_of(group_id(), groups_across) * yoke_square;
#pragma unroll 1
  for (uint32_t done = 0; done < yoke_side * yoke_side; done += group_size()) {
    const uint32_t item = (done + local_id()) % (yoke_side * yoke_side);
    yoke_value totals[yoke_tile * yoke_tile];
    yoke_value stack[yoke_depth][yoke_tile * yoke_tile];  // the subtrees that still lack a right neighbour
#pragma unroll 1
    for (uint64_t begin = 0; begin < length; begin += yoke_batch) {
      const yoke_coordinates corner = {{0, begin, row, column}};
      const uint32_t held = min(length - begin, (uint64_t)yoke_batch);
      group_barrier();
      yoke_load_stages(&stages, corner YOKE_ARGUMENTS);
      group_barrier();
      YOKE_EACH_TOTAL(i) {
        const yoke_value term = yoke_term(&stages, corner, 0, item, i YOKE_ARGUMENTS);
        totals[i] = begin % yoke_leaf == 0 ? term : YOKE_COMBINE(totals[i], term);
      }
      YOKE_UNROLL(5)
      for (uint32_t step = 1; step < held; ++step) {
        YOKE_EACH_TOTAL(i)
        totals[i] = YOKE_COMBINE(totals[i], yoke_term(&stages, corner, step, item, i YOKE_ARGUMENTS));
      }

      const bool is_last = begin + held == length;
      if (!is_last && (begin + held) % yoke_leaf != 0) continue;
      const uint64_t leaf = begin / yoke_leaf;
      uint32_t depth = 0;
#pragma unroll 1
      for (; is_last ? leaf >> depth != 0 : (leaf >> depth & 1) != 0; ++depth) {
        if ((leaf >> depth & 1) == 0) continue;
        YOKE_EACH_TOTAL(i) totals[i] = YOKE_COMBINE(stack[depth][i], totals[i]);
      }
      if (is_last) continue;
      YOKE_EACH_TOTAL(i) stack[depth][i] = totals[i];
    }
    YOKE_EACH_TOTAL(i) {
      const uint64_t own_column = column + item % yoke_side * yoke_tile + i % yoke_tile;
      const uint64_t line = (row + item / yoke_side * yoke_tile + i / yoke_tile) * columns + own_column;
      if (item == done + local_id() && own_column < columns && line - first < count)
        YOKE_TOTALS[line] = YOKE_COMBINE(YOKE_START, totals[i]);
    }
  }
}
