// A stencil over the rows [top, bottom) of the columns [left, right).
//
// The inner rectangle is whole tiles of `yoke_tall` by `yoke_wide` that read nothing beyond an edge. A
// work-item computes a tile from a private window, which with a small radius stays in registers. The rim
// around it has work-items of its own, one for each result, so that edges slow no tile down.

#define YOKE_WINDOW_ROWS (yoke_tall + 2 * yoke_above)

YOKE_FUNCTION yoke_target yoke_result_at(const yoke_value* centre, uint64_t yoke_at YOKE_PARAMETERS) {
  return YOKE_RESULT(centre);
}

YOKE_FUNCTION void yoke_do_tile(uint64_t corner, int64_t columns, bool is_packed YOKE_PARAMETERS) {
  yoke_value window[YOKE_WINDOW_ROWS * yoke_stride];
  const uint64_t window_corner = corner - yoke_above * columns - yoke_aside;
  YOKE_OVER_WINDOW
  for (int r = 0; r < YOKE_WINDOW_ROWS; ++r) {
    YOKE_OVER_WINDOW
    for (int c = 0; c < yoke_stride; ++c)
      window[r * yoke_stride + c] = yoke_value_at(window_corner + r * columns + c YOKE_ARGUMENTS);
  }
#pragma unroll
  for (int r = 0; r < yoke_tall; ++r) {
    const uint64_t at = corner + r * columns;
    yoke_result_pack results;
#pragma unroll
    for (int c = 0; c < yoke_wide; ++c) {
      results.yoke_elements[c] =
          yoke_result_at(window + (r + yoke_above) * yoke_stride + c + yoke_aside, at + c YOKE_ARGUMENTS);
    }
    if (is_packed || yoke_wide == 1) {
      *(YOKE_GLOBAL yoke_result_pack*)&YOKE_TARGET(at) = results;
    } else {
#pragma unroll
      for (int c = 0; c < yoke_wide; ++c) YOKE_TARGET(at + c) = results.yoke_elements[c];
    }
  }
}

YOKE_FUNCTION void yoke_do_rim(int64_t row, int64_t column, int64_t rows, int64_t columns YOKE_PARAMETERS) {
  yoke_value window[(2 * yoke_above + 1) * yoke_stride];
#pragma unroll 1
  for (int r = 0; r <= 2 * yoke_above; ++r) {
    const int64_t down = yoke_index_within_edges(row - yoke_above + r, rows, yoke_edge);
    YOKE_OVER_WINDOW
    for (int c = 0; c <= 2 * yoke_aside; ++c) {
      const int64_t across = yoke_index_within_edges(column - yoke_aside + c, columns, yoke_edge);
      window[r * yoke_stride + c] =
          down < 0 || across < 0 ? YOKE_OUTSIDE : yoke_value_at(down * columns + across YOKE_ARGUMENTS);
    }
  }
  const uint64_t at = row * columns + column;
  YOKE_TARGET(at) = yoke_result_at(window + yoke_above * yoke_stride + yoke_aside, at YOKE_ARGUMENTS);
}

// The first `rim_groups` do the rim: its full rows, and then what is beside the inner rectangle.
YOKE_KERNEL void yoke_stencil(uint64_t first, uint64_t count, int is_aligned, int64_t rows, int64_t columns,
                              uint64_t top, uint64_t height, uint64_t left, uint64_t width,
                              uint64_t inner_top, uint64_t inner_height, uint64_t inner_left,
                              uint64_t inner_width, uint64_t rim_groups YOKE_PARAMETERS) {
  if (group_id() >= rim_groups) {
    const uint64_t tile = global_id() - rim_groups * group_size();
    const uint64_t row = yoke_row_of(tile, inner_width / yoke_wide) * yoke_tall;
    const uint64_t column = yoke_column_of(tile, inner_width / yoke_wide) * yoke_wide;
    if (row < inner_height) {
      yoke_do_tile((inner_top + row) * columns + inner_left + column, columns,
                   is_aligned && (rows == 1 || columns % yoke_wide == 0) YOKE_ARGUMENTS);
    }
  } else if (global_id() < count - inner_height * inner_width) {
    const uint64_t in_full_rows = (height - inner_height) * width;
    const bool is_beside = global_id() >= in_full_rows;
    const uint64_t own = is_beside ? global_id() - in_full_rows : global_id();
    const uint64_t across = is_beside ? width - inner_width : width;
    uint64_t row = (is_beside ? inner_top : top) + yoke_row_of(own, across);
    uint64_t column = left + yoke_column_of(own, across);
    if (is_beside && column >= inner_left) column += inner_width;
    if (!is_beside && row >= inner_top) row += inner_height;
    yoke_do_rim(row, column, rows, columns YOKE_ARGUMENTS);
  }
}
