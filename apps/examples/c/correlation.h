// Pearson's correlation from the deviations about the means, which the benchmarks time too.
#pragma once

#include <math.h>
#include <skeleton.h>

static inline double sum(double a, double b) { return a + b; }
static inline double difference(double a, double b) { return a - b; }
static inline double product(double a, double b) { return a * b; }

static inline void centre(double* values[], int count, double* deviations[]) {
  double mean = 0;
  reduce(sum, values, &mean);
  mean /= count;
  maprs(difference, &mean, values, deviations);
}

static inline double inner_product(double* as[], double* bs[]) {
  double* terms[PTR_UNIT];
  double total = 0;
  skel_new(terms);
  zipwith(product, as, bs, terms);
  reduce(sum, terms, &total);
  skel_del(terms);
  return total;
}

static inline double correlation(double* xs[], double* ys[], int count) {
  double *dxs[PTR_UNIT], *dys[PTR_UNIT];
  skel_new(dxs);
  skel_new(dys);
  centre(xs, count, dxs);
  centre(ys, count, dys);
  const double r = inner_product(dxs, dys) / sqrt(inner_product(dxs, dxs) * inner_product(dys, dys));
  skel_del(dxs);
  skel_del(dys);
  return r;
}
