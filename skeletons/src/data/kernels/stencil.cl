// A work-item computes a tile of `yoke_tall` by `yoke_wide` results from a private window, which with a small
// radius stays in registers. The area is the rows [top, bottom) of the columns [left, right).

#define YOKE_WINDOW_ROWS (yoke_tall + 2 * yoke_above)

// Only as far as the area's own results reach, since the rest of the source may not be on this device.
YOKE_FUNCTION yoke_value yoke_value_near(int64_t row, int64_t column, int64_t rows, int64_t columns,
                                         int64_t bottom, int64_t right YOKE_PARAMETERS) {
  row = index_within_edges(min(row, bottom - 1 + yoke_above), rows, yoke_edge);
  column = index_within_edges(min(column, right - 1 + yoke_aside), columns, yoke_edge);
  return row < 0 || column < 0 ? YOKE_OUTSIDE : yoke_value_at(row * columns + column YOKE_ARGUMENTS);
}

YOKE_FUNCTION yoke_target yoke_result_at(const yoke_value* centre, uint64_t yoke_at YOKE_PARAMETERS) {
  return YOKE_RESULT(centre);
}

YOKE_KERNEL void yoke_stencil(uint64_t first, uint64_t count, int is_aligned, int64_t rows, int64_t columns,
                              int64_t top, int64_t bottom, int64_t left, int64_t right YOKE_PARAMETERS) {
  const uint64_t tiles_across = (right - left + yoke_wide - 1) / yoke_wide;
  const int64_t row = top + yoke_row_of(global_id(), tiles_across) * yoke_tall;
  const int64_t column = left + yoke_column_of(global_id(), tiles_across) * yoke_wide;
  if (row >= bottom) return;
  const bool is_inside = row >= yoke_above && row + yoke_tall <= min(bottom, rows - yoke_above) &&
                         column >= yoke_aside && column + yoke_wide <= min(right, columns - yoke_aside);

  if (is_inside) {
    yoke_value window[YOKE_WINDOW_ROWS * yoke_stride];
    const uint64_t corner = (row - yoke_above) * columns + column - yoke_aside;
    YOKE_UNROLL
    for (int r = 0; r < YOKE_WINDOW_ROWS; ++r) {
      YOKE_UNROLL
      for (int c = 0; c < yoke_stride; ++c)
        window[r * yoke_stride + c] = yoke_value_at(corner + r * columns + c YOKE_ARGUMENTS);
    }
    const bool is_packed = is_aligned && (rows == 1 || columns % yoke_wide == 0);
#pragma unroll
    for (int r = 0; r < yoke_tall; ++r) {
      const uint64_t at = (row + r) * columns + column;
      yoke_result_pack results;
#pragma unroll
      for (int c = 0; c < yoke_wide; ++c) {
        results.yoke_elements[c] =
            yoke_result_at(window + (r + yoke_above) * yoke_stride + c + yoke_aside, at + c YOKE_ARGUMENTS);
        if (!is_packed) YOKE_TARGET(at + c) = results.yoke_elements[c];
      }
      if (is_packed) *(YOKE_GLOBAL yoke_result_pack*)&YOKE_TARGET(at) = results;
    }
    return;
  }

  // The few tiles at an edge take the plain way, with a window of their own so that the one above needs no
  // address.
  yoke_value window[YOKE_WINDOW_ROWS * yoke_stride];
#pragma unroll 1
  for (int i = 0; i < YOKE_WINDOW_ROWS * yoke_stride; ++i) {
    window[i] = yoke_value_near(row - yoke_above + i / yoke_stride, column - yoke_aside + i % yoke_stride,
                                rows, columns, bottom, right YOKE_ARGUMENTS);
  }
#pragma unroll 1
  for (int i = 0; i < yoke_tall * yoke_wide; ++i) {
    const int r = i / yoke_wide;
    const int c = i % yoke_wide;
    if (row + r >= bottom || column + c >= right) continue;
    const uint64_t at = (row + r) * columns + column + c;
    YOKE_TARGET(at) =
        yoke_result_at(window + (r + yoke_above) * yoke_stride + c + yoke_aside, at YOKE_ARGUMENTS);
  }
}
