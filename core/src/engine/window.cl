// The windows of an expression's `around` operands. Each holds its source's elements for a tile of results
// and the halo around that, with the edges filled in. A *place* is an index in a window.

#define YOKE_SPAN(slot) (2 * YOKE_REACH(slot) + 1)

// How far a place lies from the tile's first result.
#define YOKE_STEP(place, slot) \
  ((int)((uint32_t)(place) / YOKE_STRIDE(slot) % YOKE_WINDOW(slot)) - YOKE_REACH(slot))

enum {
  yoke_places = YOKE_STRIDE(0) * YOKE_WINDOW(0),
  yoke_results = YOKE_RESULTS(0) * YOKE_RESULTS(1) * YOKE_RESULTS(2) * YOKE_RESULTS(3),
  yoke_first_centre = YOKE_DETAIL_OFFSET(YOKE_REACH(0), YOKE_REACH(1), YOKE_REACH(2), YOKE_REACH(3))
};

#define YOKE_DECLARE_WINDOW(n) yoke_window_type_##n yoke_window_##n[yoke_places];
typedef struct {
  YOKE_EACH_WINDOW(YOKE_DECLARE_WINDOW)
} yoke_windows;

// The place of one of the tile's results.
YOKE_FUNCTION int yoke_centre_of(uint32_t result) {
  int place = yoke_first_centre;
  YOKE_EACH_SLOT(slot) {
    place += result % YOKE_RESULTS(slot) * YOKE_STRIDE(slot);
    result /= YOKE_RESULTS(slot);
  }
  return place;
}

// `corner` is the tile's first result. The position may be outside the shape.
YOKE_FUNCTION yoke_position yoke_position_in_window(yoke_position corner, int place, yoke_coordinates shape) {
  uint64_t pitch = 1;
  YOKE_EACH_SLOT(slot) {
    corner.yoke_along[slot] += (int64_t)YOKE_STEP(place, slot);
    corner.yoke_index += (int64_t)YOKE_STEP(place, slot) * pitch;
    pitch *= shape.yoke_along[slot];
  }
  return corner;
}

// The position that stands for `here`. For a constant edge's value, some coordinate is -1.
YOKE_FUNCTION yoke_position yoke_within_edges(yoke_position here, yoke_coordinates shape, int edge) {
  YOKE_EACH_SLOT(slot)
  here.yoke_along[slot] = yoke_index_within_edges(here.yoke_along[slot], shape.yoke_along[slot], edge);
  return yoke_indexed(here, shape);
}

YOKE_FUNCTION bool yoke_is_outside(yoke_position here) {
  return (int64_t)(here.yoke_along[0] | here.yoke_along[1] | here.yoke_along[2] | here.yoke_along[3]) < 0;
}

#define YOKE_DEFINE_SOURCE(n)                                                                         \
  YOKE_FUNCTION yoke_window_type_##n yoke_source_##n(yoke_position yoke_here YOKE_PARAMETERS) {       \
    YOKE_BEGIN_CHECKS                                                                                 \
    const yoke_window_type_##n yoke_result = YOKE_SOURCE_##n;                                         \
    YOKE_END_CHECKS                                                                                   \
    return yoke_result;                                                                               \
  }                                                                                                   \
  YOKE_FUNCTION yoke_window_type_##n yoke_source_or_outside_##n(yoke_position here YOKE_PARAMETERS) { \
    if (YOKE_EDGE_##n == yoke_constant_edge && yoke_is_outside(here)) return YOKE_OUTSIDE_##n;        \
    return yoke_source_##n(here YOKE_ARGUMENTS);                                                      \
  }
YOKE_EACH_WINDOW(YOKE_DEFINE_SOURCE)

// Each of these fills `place` in `windows`, from the position `here`: inside the shape, or anywhere.
#define YOKE_LOAD_INSIDE(n) windows->yoke_window_##n[place] = yoke_source_##n(here YOKE_ARGUMENTS);
#define YOKE_LOAD_ANYWHERE(n)       \
  windows->yoke_window_##n[place] = \
      yoke_source_or_outside_##n(yoke_within_edges(here, YOKE_SHAPE, YOKE_EDGE_##n) YOKE_ARGUMENTS);

#ifdef YOKE_CHECKS_READS
#define YOKE_OPEN_WINDOW(n)                                                          \
  yoke_offsets yoke_stray_##n = {{0, 0, 0, 0}};                                      \
  const yoke_checked_window yoke_around_##n = {                                      \
      (YOKE_DETAIL_NEIGHBOURS const char*)(yoke_all->yoke_window_##n + yoke_centre), \
      &yoke_stray_##n,                                                               \
      YOKE_RADIUS_##n,                                                               \
      {{yoke_stride_0, yoke_stride_1, yoke_stride_2, 1}}};
#define YOKE_CLOSE_WINDOW(n) yoke_report_offset(yoke_fault, yoke_around_##n);
#define YOKE_NEIGHBOURS(n) yoke_around_##n
#else
#define YOKE_OPEN_WINDOW(n)
#define YOKE_CLOSE_WINDOW(n)
#define YOKE_NEIGHBOURS(n) (yoke_all->yoke_window_##n + yoke_centre)
#endif

// The expression's value at a position, whose place is `yoke_centre`.
YOKE_FUNCTION yoke_value yoke_value_in(YOKE_DETAIL_NEIGHBOURS const yoke_windows* yoke_all, int yoke_centre,
                                       yoke_position yoke_here YOKE_PARAMETERS) {
  YOKE_BEGIN_CHECKS
  YOKE_EACH_WINDOW(YOKE_OPEN_WINDOW)
  const yoke_value yoke_result = YOKE_VALUE;
  YOKE_EACH_WINDOW(YOKE_CLOSE_WINDOW)
  YOKE_END_CHECKS
  return yoke_result;
}

#ifndef YOKE_WINDOWS_ARE_SHARED

// One result, from windows of its own that stay in registers. Edges are looked up once for each axis and
// offset.
enum {
  yoke_neighbours = YOKE_SPAN(0) * YOKE_SPAN(1) * YOKE_SPAN(2) * YOKE_SPAN(3),
  yoke_spans = YOKE_SPAN(0) + YOKE_SPAN(1) + YOKE_SPAN(2) + YOKE_SPAN(3)
};

#define YOKE_FILL_FOR_ONE(n)                                                                        \
  {                                                                                                 \
    int64_t within[4][yoke_spans];                                                                  \
    YOKE_EACH_SLOT(slot) {                                                                          \
      YOKE_UNROLL(128) for (int i = 0; i < yoke_spans; ++i) {                                       \
        if (i < YOKE_SPAN(slot))                                                                    \
          within[slot][i] = yoke_index_within_edges(centre.yoke_along[slot] + i - YOKE_REACH(slot), \
                                                    YOKE_SHAPE.yoke_along[slot], YOKE_EDGE_##n);    \
      }                                                                                             \
    }                                                                                               \
    YOKE_UNROLL(128) for (int neighbour = 0; neighbour < yoke_neighbours; ++neighbour) {            \
      yoke_position here = centre;                                                                  \
      int place = 0;                                                                                \
      int rest = neighbour;                                                                         \
      YOKE_EACH_SLOT(slot) {                                                                        \
        here.yoke_along[slot] = within[slot][rest % YOKE_SPAN(slot)];                               \
        place += rest % YOKE_SPAN(slot) * YOKE_STRIDE(slot);                                        \
        rest /= YOKE_SPAN(slot);                                                                    \
      }                                                                                             \
      windows.yoke_window_##n[place] =                                                              \
          yoke_source_or_outside_##n(yoke_indexed(here, YOKE_SHAPE) YOKE_ARGUMENTS);                \
    }                                                                                               \
  }

YOKE_FUNCTION yoke_value yoke_value_of(yoke_position centre YOKE_PARAMETERS) {
  yoke_windows windows;
  YOKE_EACH_WINDOW(YOKE_FILL_FOR_ONE)
  return yoke_value_in(&windows, yoke_first_centre, centre YOKE_ARGUMENTS);
}

#endif
