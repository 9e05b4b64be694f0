// Several steps of a stencil on a vector or a matrix, between one load of a group's window and one store of
// its tile. Each step computes what the later ones will read, which is one radius less on each side.
//
// A work-item computes a block of the window in registers, between two copies in group memory that take
// turns. There the blocks' first elements lie side by side, then their second, and so on.

enum {
  yoke_items = yoke_items_down * yoke_items_across,
  yoke_rows = yoke_items_down * YOKE_RESULTS(2),
  yoke_columns = yoke_items_across * YOKE_RESULTS(3),
  yoke_cells = yoke_rows * yoke_columns
};

#define YOKE_MARGIN(slot) (yoke_most_steps * YOKE_REACH(slot))
#define YOKE_CELLS(slot) ((slot) == 2 ? yoke_rows : yoke_columns)
#define YOKE_BOTH_SLOTS(slot) YOKE_UNROLL(2) for (int slot = 2; slot < 4; ++slot)
#define YOKE_ROW_AND_COLUMN(cell) const int row = cell / yoke_columns, column = cell % yoke_columns;

// Cells, by slot.
typedef struct {
  int yoke_low[4];
  int yoke_high[4];
} yoke_area;

YOKE_FUNCTION bool yoke_has(yoke_area area, int row, int column) {
  return row >= area.yoke_low[2] & row < area.yoke_high[2] & column >= area.yoke_low[3] &
         column < area.yoke_high[3];
}

YOKE_FUNCTION yoke_area yoke_widened(yoke_area area, int radii) {
  YOKE_BOTH_SLOTS(slot) {
    area.yoke_low[slot] -= radii * YOKE_REACH(slot);
    area.yoke_high[slot] += radii * YOKE_REACH(slot);
  }
  return area;
}

YOKE_FUNCTION yoke_area yoke_in_both(yoke_area one, yoke_area other) {
  YOKE_BOTH_SLOTS(slot) {
    one.yoke_low[slot] = max(one.yoke_low[slot], other.yoke_low[slot]);
    one.yoke_high[slot] = min(one.yoke_high[slot], other.yoke_high[slot]);
  }
  return one;
}

YOKE_FUNCTION uint32_t yoke_spot_of(uint32_t row, uint32_t column) {
  return (row % YOKE_RESULTS(2) * YOKE_RESULTS(3) + column % YOKE_RESULTS(3)) * yoke_pitch +
         row / YOKE_RESULTS(2) * yoke_items_across + column / YOKE_RESULTS(3);
}

// The same for a place in a work-item's own window. One beyond the group's gives a spot that nobody uses.
YOKE_FUNCTION uint32_t yoke_spot_near(uint32_t item, int place) {
  const uint32_t spot = yoke_spot_of(YOKE_STEP(place, 2) + yoke_rows, YOKE_STEP(place, 3) + yoke_columns);
  const uint32_t cell = yoke_spot_of((YOKE_STEP(place, 2) + yoke_rows) % YOKE_RESULTS(2),
                                     (YOKE_STEP(place, 3) + yoke_columns) % YOKE_RESULTS(3));
  const int apart = (int)(spot - cell) - yoke_items - yoke_items_across;
  return cell + (apart == 0 ? item : min(item + apart, (uint32_t)yoke_items - 1));
}

// Whether a place is so many radii within the work-item's block.
YOKE_FUNCTION bool yoke_is_within(int place, int radii) {
  const yoke_area block = {{0, 0, 0, 0}, {0, 0, YOKE_RESULTS(2), YOKE_RESULTS(3)}};
  return yoke_has(yoke_widened(block, -radii), YOKE_STEP(place, 2), YOKE_STEP(place, 3));
}

YOKE_FUNCTION yoke_position yoke_position_at(yoke_position origin, int row, int column,
                                             yoke_coordinates shape) {
  origin.yoke_along[2] += (int64_t)row;
  origin.yoke_along[3] += (int64_t)column;
  origin.yoke_index += (int64_t)row * shape.yoke_along[3] + (int64_t)column;
  return origin;
}

// These copy each `place` of a work-item's `own` window for which the condition holds.
#define YOKE_TAKE(from, condition)                                                  \
  _Pragma("unroll") for (int place = 0; place < yoke_places; ++place) {             \
    if (condition) own->yoke_window_0[place] = (from)[yoke_spot_near(item, place)]; \
  }
#define YOKE_GIVE(to, condition)                                                  \
  _Pragma("unroll") for (int place = 0; place < yoke_places; ++place) {           \
    if (condition) (to)[yoke_spot_near(item, place)] = own->yoke_window_0[place]; \
  }

// A bit for each of a block's rows or columns that is in the area. The block has its first at `at`.
YOKE_FUNCTION uint32_t yoke_bits_in(yoke_area area, int slot, int at) {
  return (1u << clamp(area.yoke_high[slot] - at, 0, YOKE_RESULTS(slot))) - 1 &
         ~0u << clamp(area.yoke_low[slot] - at, 0, YOKE_RESULTS(slot));
}

YOKE_FUNCTION yoke_value yoke_undefined(void) {
  yoke_value any;
  return any;
}

// One step of a block, which takes its halo from group memory and gives its border back. The user's function
// never sees a cell that is not `wanted`. Such a cell is left undefined, so that plain arithmetic needs no
// test for it. Beyond a cyclic edge the steps go on as inside.
YOKE_FUNCTION void yoke_step(yoke_windows* own, YOKE_LOCAL const yoke_value* from, YOKE_LOCAL yoke_value* to,
                             uint32_t item, bool is_inside, yoke_area wanted,
                             yoke_position origin YOKE_PARAMETERS) {
  YOKE_TAKE(from, !yoke_is_within(place, 0));
  yoke_value values[yoke_results];
  const int top = item / yoke_items_across * YOKE_RESULTS(2);
  const int left = item % yoke_items_across * YOKE_RESULTS(3);
  const uint32_t rows = yoke_bits_in(wanted, 2, top);
  const uint32_t columns = yoke_bits_in(wanted, 3, left);
#pragma unroll
  for (int i = 0; i < yoke_results; ++i) {
    const int row = i / YOKE_RESULTS(3);
    const int column = i % YOKE_RESULTS(3);
    yoke_position here = yoke_position_at(origin, top + row, left + column, YOKE_SHAPE);
    if (!is_inside && YOKE_EDGE_0 == yoke_cyclic_edge)
      here = yoke_within_edges(here, YOKE_SHAPE, yoke_cyclic_edge);
    values[i] = rows >> row & columns >> column & 1
                    ? yoke_value_in(own, yoke_centre_of(i), here YOKE_ARGUMENTS)
                    : yoke_undefined();
  }
#pragma unroll
  for (int i = 0; i < yoke_results; ++i) own->yoke_window_0[yoke_centre_of(i)] = values[i];
  YOKE_GIVE(to, yoke_is_within(place, 0) && !yoke_is_within(place, 1));
}

// Beyond any other, the elements come from the new results.
YOKE_FUNCTION void yoke_fill_edges(YOKE_LOCAL yoke_value* all, yoke_area wanted, yoke_area shape,
                                   yoke_position origin YOKE_PARAMETERS) {
#pragma unroll 1
  YOKE_DETAIL_SHARE_OUT(cell, yoke_cells) {
    YOKE_ROW_AND_COLUMN(cell)
    if (!yoke_has(yoke_in_both(wanted, yoke_widened(shape, 1)), row, column) || yoke_has(shape, row, column))
      continue;
    const yoke_position source =
        yoke_within_edges(yoke_position_at(origin, row, column, YOKE_SHAPE), YOKE_SHAPE, YOKE_EDGE_0);
    all[yoke_spot_of(row, column)] = YOKE_EDGE_0 == yoke_constant_edge
                                         ? YOKE_OUTSIDE_0
                                         : all[yoke_spot_of(source.yoke_along[2] - origin.yoke_along[2],
                                                            source.yoke_along[3] - origin.yoke_along[3])];
  }
}

YOKE_KERNEL void yoke_stencil(YOKE_PIECE, uint64_t steps, uint64_t tiles_across, uint64_t top, uint64_t left,
                              uint64_t rows, uint64_t columns YOKE_PARAMETERS) {
  YOKE_SHARED yoke_value both[2][yoke_results * yoke_pitch];
  yoke_position origin = yoke_position_of(0, YOKE_SHAPE);  // of the window's first cell
  yoke_area tile;
  yoke_area shape;
  bool is_inside = true;
  YOKE_BOTH_SLOTS(slot) {
    const uint64_t most = YOKE_CELLS(slot) - 2 * YOKE_MARGIN(slot);
    const uint64_t before =
        most * (slot == 2 ? yoke_row_of(group_id(), tiles_across) : yoke_column_of(group_id(), tiles_across));
    const int64_t begin = (slot == 2 ? top : left) + before - YOKE_MARGIN(slot);
    origin.yoke_along[slot] = begin;
    tile.yoke_low[slot] = YOKE_MARGIN(slot);
    tile.yoke_high[slot] = YOKE_MARGIN(slot) + min((slot == 2 ? rows : columns) - before, most);
    shape.yoke_low[slot] = max(-begin, (int64_t)0);
    shape.yoke_high[slot] = min((int64_t)YOKE_SHAPE.yoke_along[slot] - begin, (int64_t)YOKE_CELLS(slot));
    is_inside = is_inside && tile.yoke_high[slot] == YOKE_MARGIN(slot) + most &&
                shape.yoke_high[slot] - shape.yoke_low[slot] == YOKE_CELLS(slot);
  }
  origin = yoke_indexed(origin, YOKE_SHAPE);

  if (is_inside) {
    YOKE_SHARE_OUT_UNROLLED(cell, yoke_cells) {
      YOKE_ROW_AND_COLUMN(cell)
      both[steps % 2][yoke_spot_of(row, column)] =
          yoke_source_0(yoke_position_at(origin, row, column, YOKE_SHAPE) YOKE_ARGUMENTS);
    }
  } else {
#pragma unroll 1
    YOKE_DETAIL_SHARE_OUT(cell, yoke_cells) {
      YOKE_ROW_AND_COLUMN(cell)
      if (!yoke_has(yoke_widened(tile, yoke_most_steps), row, column)) continue;
      both[steps % 2][yoke_spot_of(row, column)] = yoke_source_or_outside_0(yoke_within_edges(
          yoke_position_at(origin, row, column, YOKE_SHAPE), YOKE_SHAPE, YOKE_EDGE_0) YOKE_ARGUMENTS);
    }
  }
  group_barrier();

  yoke_windows block;
  yoke_windows* const own = &block;
  int later = (int)steps - 1;
#if YOKE_ON_NVIDIA  // where a work-item has one block, which stays in its registers
  if (is_inside) {
    const uint32_t item = min(local_id(), (uint32_t)yoke_items - 1);
    YOKE_TAKE(both[steps % 2], yoke_is_within(place, 0));
#pragma unroll 1
    for (; later >= 0; --later) {
      if (item == local_id())
        yoke_step(own, both[(later + 1) % 2], both[later % 2], item, true, yoke_widened(tile, later),
                  origin YOKE_ARGUMENTS);
      group_barrier();
    }
    YOKE_GIVE(both[0], item == local_id() && yoke_is_within(place, 1));
    group_barrier();
  }
#endif
  const bool has_edges = !is_inside && YOKE_EDGE_0 != yoke_cyclic_edge;
#pragma unroll 1
  for (; later >= 0; --later) {
    const yoke_area wanted = yoke_widened(tile, later);
#pragma unroll 1
    YOKE_DETAIL_SHARE_OUT(item, yoke_items) {
      YOKE_TAKE(both[(later + 1) % 2], yoke_is_within(place, 0));
      yoke_step(own, both[(later + 1) % 2], both[later % 2], item, false,
                has_edges ? yoke_in_both(wanted, shape) : wanted, origin YOKE_ARGUMENTS);
      YOKE_GIVE(both[later % 2], yoke_is_within(place, 1));
    }
    group_barrier();
    if (has_edges && later != 0) yoke_fill_edges(both[later % 2], wanted, shape, origin YOKE_ARGUMENTS);
    group_barrier();
  }

  YOKE_SHARE_OUT_UNROLLED(cell, yoke_cells) {
    YOKE_ROW_AND_COLUMN(cell)
    const yoke_position here = yoke_position_at(origin, row, column, YOKE_SHAPE);
    if (yoke_has(tile, row, column)) YOKE_STORE(here, both[0][yoke_spot_of(row, column)])
  }
}
