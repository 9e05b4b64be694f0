// A stencil with small windows, over a box.
//
// The inner box is whole tiles that read nothing beyond an edge. A work-item computes a tile from windows of
// its own, which stay in registers. The rim around that box has work-items of its own, one for each result,
// so that edges slow no tile down.

// `yoke_width` places, from arrays that are all aligned there.
#undef YOKE_ELEMENT
#define YOKE_ELEMENT YOKE_FROM_PACK
#define YOKE_LOAD_LANE(n) yoke_all->yoke_window_##n[yoke_place + yoke_lane] = YOKE_SOURCE_##n;
YOKE_FUNCTION void yoke_load_pack(yoke_windows* yoke_all, int yoke_place,
                                  yoke_position yoke_here YOKE_PARAMETERS) {
  const uint64_t yoke_start = yoke_here.yoke_index;
  YOKE_PACKED_LOADS
#pragma unroll
  for (int yoke_lane = 0; yoke_lane < yoke_width; ++yoke_lane) {
    YOKE_EACH_WINDOW(YOKE_LOAD_LANE)
    ++yoke_here.yoke_index;
    ++yoke_here.yoke_along[3];
  }
}
#undef YOKE_ELEMENT
#define YOKE_ELEMENT YOKE_LOAD

YOKE_FUNCTION void yoke_do_tile(yoke_position corner, bool loads_packs, bool is_packed YOKE_PARAMETERS) {
  yoke_windows own;
  yoke_windows* const windows = &own;
#pragma unroll
  for (int place = 0; place < yoke_places; ++place) {
    const yoke_position here = yoke_position_in_window(corner, place, YOKE_SHAPE);
    if (loads_packs && YOKE_STEP(place, 3) >= 0 && YOKE_STEP(place, 3) < yoke_width) {
      if (YOKE_STEP(place, 3) == 0) yoke_load_pack(windows, place, here YOKE_ARGUMENTS);
    } else {
      YOKE_EACH_WINDOW(YOKE_LOAD_INSIDE)
    }
  }
#pragma unroll
  for (int line = 0; line < yoke_results; line += yoke_width) {
    const int centre = yoke_centre_of(line);
    yoke_value values[yoke_width];
#pragma unroll
    for (int i = 0; i < yoke_width; ++i) {
      values[i] = yoke_value_in(windows, centre + i,
                                yoke_position_in_window(corner, centre + i, YOKE_SHAPE) YOKE_ARGUMENTS);
    }
#ifdef YOKE_TARGET
    if (is_packed) {
      yoke_target_pack results;
#pragma unroll
      for (int i = 0; i < yoke_width; ++i) results.yoke_elements[i] = values[i];
      YOKE_STORE_PACK(yoke_position_in_window(corner, centre, YOKE_SHAPE).yoke_index, results)
      continue;
    }
#endif
#pragma unroll
    for (int i = 0; i < yoke_width; ++i) {
      const yoke_position here = yoke_position_in_window(corner, centre + i, YOKE_SHAPE);
      YOKE_STORE(here, values[i])
    }
  }
}

// The rim's results come axis by axis: those outside the inner box along the first, then among the rest those
// outside it along the second, and so on.
YOKE_FUNCTION yoke_position yoke_in_rim(uint64_t number, yoke_coordinates corner, yoke_coordinates sizes,
                                        yoke_coordinates inner_corner, yoke_coordinates inner_sizes) {
  yoke_coordinates gap = {{0, 0, 0, 0}};
  bool is_found = false;
#pragma unroll
  for (int slot = yoke_first_slot; slot < 4; ++slot) {
    const uint64_t inner = is_found ? 0 : inner_sizes.yoke_along[slot];
    sizes.yoke_along[slot] -= inner;
    uint64_t in_rim = 1;
    YOKE_EACH_SLOT(each) in_rim *= sizes.yoke_along[each];
    is_found = is_found || number < in_rim;
    number -= is_found ? 0 : in_rim;
    gap.yoke_along[slot] = is_found ? inner : 0;
    sizes.yoke_along[slot] = is_found ? sizes.yoke_along[slot] : inner;
    corner.yoke_along[slot] = is_found ? corner.yoke_along[slot] : inner_corner.yoke_along[slot];
  }
  yoke_position here = yoke_position_of(number, sizes);
  YOKE_EACH_SLOT(slot) {
    here.yoke_along[slot] += corner.yoke_along[slot];
    here.yoke_along[slot] +=
        here.yoke_along[slot] >= inner_corner.yoke_along[slot] ? gap.yoke_along[slot] : 0;
  }
  return here;
}

// One group in every `1 << rim_shift` does the rim, until that is done. Its scattered loads then wait while
// others keep the memory busy.
YOKE_KERNEL void yoke_stencil(YOKE_PIECE, uint64_t rim_groups, uint64_t rim_shift, uint64_t tiles,
                              YOKE_FOUR(corner), YOKE_FOUR(size), YOKE_FOUR(inner_corner),
                              YOKE_FOUR(inner_size) YOKE_PARAMETERS) {
  const yoke_coordinates corner = YOKE_AS_COORDINATES(corner);
  const yoke_coordinates sizes = YOKE_AS_COORDINATES(size);
  const yoke_coordinates inner_corner = YOKE_AS_COORDINATES(inner_corner);
  const yoke_coordinates inner_sizes = YOKE_AS_COORDINATES(inner_size);
  const uint32_t rim_group = group_id() >> rim_shift;
  const uint64_t in_rim = (uint64_t)rim_group * group_size() + local_id();
  if (rim_group << rim_shift != group_id() || rim_group >= rim_groups) {
    const uint64_t tile = global_id() - min(rim_group + 1, (uint32_t)rim_groups) * (uint64_t)group_size();
    if (tile >= tiles) return;
    yoke_coordinates counts = inner_sizes;
    YOKE_EACH_SLOT(slot) counts.yoke_along[slot] /= YOKE_RESULTS(slot);
    yoke_position here = yoke_position_of(tile, counts);
    YOKE_EACH_SLOT(slot)
    here.yoke_along[slot] = inner_corner.yoke_along[slot] + here.yoke_along[slot] * YOKE_RESULTS(slot);
    const bool are_lines_aligned = yoke_first_slot == 3 || YOKE_SHAPE.yoke_along[3] % yoke_width == 0;
    const bool is_packed = yoke_width != 1 && is_aligned && are_lines_aligned;
    // Smaller elements take longer to unpack than to load. Elsewhere a second copy would only slow the
    // compiler.
    if (YOKE_ON_NVIDIA && sizeof(yoke_window_type_0) == 4 && is_packed) {
      yoke_do_tile(yoke_indexed(here, YOKE_SHAPE), true, true YOKE_ARGUMENTS);
    } else {
      yoke_do_tile(yoke_indexed(here, YOKE_SHAPE), false, is_packed YOKE_ARGUMENTS);
    }
  } else if (in_rim < size_0 * size_1 * size_2 * size_3 - tiles * yoke_results) {
    const yoke_position here =
        yoke_indexed(yoke_in_rim(in_rim, corner, sizes, inner_corner, inner_sizes), YOKE_SHAPE);
    YOKE_STORE(here, yoke_value_of(here YOKE_ARGUMENTS))
  }
}
