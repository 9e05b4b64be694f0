// A stencil whose work-items read their neighbours from the windows of their group's tile.

typedef struct {
  yoke_position yoke_corner;
  int yoke_held[4];     // how many results it has along each axis
  bool yoke_is_inside;  // whether it is full, and its windows lie within the edges
} yoke_tile;

YOKE_FUNCTION yoke_tile yoke_tile_at(uint64_t number, yoke_coordinates corner, yoke_coordinates sizes,
                                     yoke_coordinates counts, yoke_coordinates shape) {
  yoke_tile tile = {yoke_position_of(number, counts), {1, 1, 1, 1}, true};
  YOKE_EACH_SLOT(slot) {
    const uint64_t before = tile.yoke_corner.yoke_along[slot] * YOKE_RESULTS(slot);
    const uint64_t begin = corner.yoke_along[slot] + before;
    tile.yoke_corner.yoke_along[slot] = begin;
    tile.yoke_held[slot] = min(sizes.yoke_along[slot] - before, (uint64_t)YOKE_RESULTS(slot));
    tile.yoke_is_inside = tile.yoke_is_inside && tile.yoke_held[slot] == YOKE_RESULTS(slot) &&
                          (int64_t)begin >= YOKE_REACH(slot) &&
                          begin + YOKE_RESULTS(slot) + YOKE_REACH(slot) <= shape.yoke_along[slot];
  }
  tile.yoke_corner = yoke_indexed(tile.yoke_corner, shape);
  return tile;
}

// Whether a place is among the tile's results, or within so many radii of them.
YOKE_FUNCTION bool yoke_is_near(yoke_tile tile, int place, int radii) {
  bool is_near = true;
  YOKE_EACH_SLOT(slot) {
    const int margin = radii * YOKE_REACH(slot);
    is_near = is_near && YOKE_STEP(place, slot) >= -margin &&
              YOKE_STEP(place, slot) < tile.yoke_held[slot] + margin;
  }
  return is_near;
}

YOKE_FUNCTION void yoke_load_windows(YOKE_DETAIL_NEIGHBOURS yoke_windows* windows,
                                     yoke_tile tile YOKE_PARAMETERS) {
#pragma unroll 4
  YOKE_DETAIL_SHARE_OUT(place, tile.yoke_is_inside ? yoke_places : 0) {
    const yoke_position here = yoke_position_in_window(tile.yoke_corner, place, YOKE_SHAPE);
    YOKE_EACH_WINDOW(YOKE_LOAD_INSIDE)
  }
#pragma unroll 1
  YOKE_DETAIL_SHARE_OUT(place, tile.yoke_is_inside ? 0 : yoke_places) {
    if (!yoke_is_near(tile, place, 1)) continue;
    const yoke_position here = yoke_position_in_window(tile.yoke_corner, place, YOKE_SHAPE);
    YOKE_EACH_WINDOW(YOKE_LOAD_ANYWHERE)
  }
}

YOKE_KERNEL void yoke_stencil(YOKE_PIECE, uint64_t tiles, YOKE_FOUR(corner), YOKE_FOUR(size),
                              YOKE_FOUR(tile_count) YOKE_PARAMETERS) {
  const yoke_coordinates corner = YOKE_AS_COORDINATES(corner);
  const yoke_coordinates sizes = YOKE_AS_COORDINATES(size);
  const yoke_coordinates counts = YOKE_AS_COORDINATES(tile_count);
#ifdef YOKE_WINDOWS_IN_SCRATCH
  YOKE_GLOBAL yoke_windows* const windows = yoke_scratch + group_id();
#else
  YOKE_SHARED yoke_windows windows[1];
#endif
  for (uint64_t number = group_id(); number < tiles; number += group_count()) {
    const yoke_tile tile = yoke_tile_at(number, corner, sizes, counts, YOKE_SHAPE);
    yoke_load_windows(windows, tile YOKE_ARGUMENTS);
    group_barrier();
#pragma unroll 1
    YOKE_DETAIL_SHARE_OUT(result, yoke_results) {
      const int centre = yoke_centre_of(result);
      const yoke_position here = yoke_position_in_window(tile.yoke_corner, centre, YOKE_SHAPE);
      if (yoke_is_near(tile, centre, 0)) YOKE_STORE(here, yoke_value_in(windows, centre, here YOKE_ARGUMENTS))
    }
    group_barrier();
  }
}
