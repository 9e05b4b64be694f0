// The integral of x·log x·cos x by Simpson's rule, which the benchmarks time too.
#pragma once

#include <math.h>
#include <skeleton.h>

typedef struct {
  double from, step;
  int last;
} grid;

static inline int itself(int i) { return i; }
static inline double add_areas(double a, double b) { return a + b; }

static inline double height(grid points, int i) {
  const double x = points.from + i * points.step;
  return x * log(x) * cos(x);
}

static inline double weight(grid points, int i) { return i == 0 || i == points.last ? 1 : 2 + 2 * (i % 2); }
static inline double weighted(double by, double value) { return by * value; }

// `intervals` is even.
static inline double simpson(double from, double to, int intervals) {
  const grid points = {from, (to - from) / intervals, intervals};
  int* indices[PTR_UNIT];
  double *heights[PTR_UNIT], *weights[PTR_UNIT];
  double sum = 0;

  skel_new(indices);
  skel_new(heights);
  skel_new(weights);
  generate(itself, intervals + 1, indices);
  mapls(height, &points, indices, heights);
  mapls(weight, &points, indices, weights);
  zipwith(weighted, weights, heights, heights);
  reduce(add_areas, heights, &sum);
  skel_del(indices);
  skel_del(heights);
  skel_del(weights);
  return sum * points.step / 3;
}
