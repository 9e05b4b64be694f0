// Each element's value, stored by `YOKE_STORE`.

#ifndef YOKE_ROWS_AN_ITEM

// A work-item has `yoke_width` of the elements from `begin` to `end`: one pack if all arrays are aligned, and
// otherwise elements a group apart, so that the group's loads still lie side by side. It makes all its loads
// before its first store.
YOKE_KERNEL void YOKE_ROOM yoke_map(YOKE_PIECE, uint64_t begin, uint64_t end YOKE_PARAMETERS) {
  const uint64_t group_first = begin + (uint64_t)group_id() * group_size() * yoke_width;
#ifdef YOKE_TARGET
  if (yoke_width != 1 && is_aligned && group_first + group_size() * yoke_width <= end) {
    const uint64_t start = group_first + local_id() * yoke_width;
    yoke_target_pack results;
    yoke_values_at(results.yoke_elements, start YOKE_ARGUMENTS);
    YOKE_STORE_PACK(start, results)
    return;
  }
#endif
  const uint64_t own = group_first + local_id();
  if (own >= end) return;
  yoke_position places[yoke_width];
  yoke_value values[yoke_width];
#pragma unroll
  for (uint32_t i = 0; i < yoke_width; ++i) {
    const uint64_t at = own + i * group_size();
    places[i] = yoke_position_of(at < end ? at : own, YOKE_SHAPE);
    values[i] = yoke_value_of(places[i] YOKE_ARGUMENTS);
  }
#pragma unroll
  for (uint32_t i = 0; i < yoke_width; ++i) {
    if (own + i * group_size() < end) YOKE_STORE(places[i], values[i])
  }
}

#else

// In a matrix this takes no division.
YOKE_FUNCTION yoke_position yoke_position_in_line(uint64_t line, uint64_t column, yoke_coordinates shape) {
  yoke_position here = {line * shape.yoke_along[3] + column, {0, 0, line, column}};
  return yoke_first_slot >= 2 ? here : yoke_position_of(here.yoke_index, shape);
}

#ifdef YOKE_TURNED_COLUMNS

// Blocks are lines. Work-items compute the group's tile down the columns, as its arrays lie, and store it
// along the lines.
YOKE_KERNEL void YOKE_ROOM yoke_map(YOKE_PIECE, uint64_t columns, uint64_t groups_across YOKE_PARAMETERS) {
  enum { lines = 32, across = YOKE_TURNED_COLUMNS, turns = lines * across / 256 };
  YOKE_SHARED yoke_value tile[lines][across + 1];
  const uint64_t top = first + yoke_row_of(group_id(), groups_across) * lines;
  const uint64_t left = yoke_column_of(group_id(), groups_across) * across;
  const uint32_t held_lines = min(first + count - top, (uint64_t)lines);
  const uint32_t held_columns = min(columns - left, (uint64_t)across);
#pragma unroll 1
  YOKE_DETAIL_SHARE_OUT(item, 256) {
    yoke_value values[turns];
#pragma unroll
    for (uint32_t i = 0; i < turns; ++i) {
      const uint32_t column = min(item / lines + 256 / lines * i, held_columns - 1);
      values[i] = yoke_value_of(yoke_position_in_line(top + min(item % lines, held_lines - 1), left + column,
                                                      YOKE_SHAPE) YOKE_ARGUMENTS);
    }
#pragma unroll
    for (uint32_t i = 0; i < turns; ++i) tile[item % lines][item / lines + 256 / lines * i] = values[i];
  }
  group_barrier();
#pragma unroll 1
  YOKE_DETAIL_SHARE_OUT(item, 256) {
#pragma unroll
    for (uint32_t i = 0; i < turns; ++i) {
      const uint32_t line = item / across + 256 / across * i;
      const yoke_position here = yoke_position_in_line(top + line, left + item % across, YOKE_SHAPE);
      if (line < held_lines && item % across < held_columns) YOKE_STORE(here, tile[line][item % across])
    }
  }
}

#else

// Blocks are lines, and a group has a tile of 32 columns. Each 32 work-items cover 4 lines of 8, so that they
// touch few cache lines whether they read along the rows or across them.
YOKE_KERNEL void YOKE_ROOM yoke_map(YOKE_PIECE, uint64_t columns, uint64_t groups_across YOKE_PARAMETERS) {
  const uint64_t top = first + yoke_row_of(group_id(), groups_across) * 8 * YOKE_ROWS_AN_ITEM;
  const uint64_t left = yoke_column_of(group_id(), groups_across) * 32;
#pragma unroll 1
  YOKE_DETAIL_SHARE_OUT(item, 256) {
    const uint64_t line = top + item / 128 * 4 + item / 8 % 4;
    const uint64_t column = left + item / 32 % 4 * 8 + item % 8;
    if (column >= columns) continue;
    yoke_position places[YOKE_ROWS_AN_ITEM];
    yoke_value values[YOKE_ROWS_AN_ITEM];
#pragma unroll
    for (uint32_t i = 0; i < YOKE_ROWS_AN_ITEM; ++i) {
      places[i] = yoke_position_in_line(line + 8 * i, column, YOKE_SHAPE);
      if (line + 8 * i < first + count) values[i] = yoke_value_of(places[i] YOKE_ARGUMENTS);
    }
#pragma unroll
    for (uint32_t i = 0; i < YOKE_ROWS_AN_ITEM; ++i) {
      if (line + 8 * i < first + count) YOKE_STORE(places[i], values[i])
    }
  }
}

#endif

#endif
