// The correlation of a signal with itself plus as much noise, which is near the root of a half.
#include "correlation.h"

#include <stdint.h>
#include <stdio.h>

#define SAMPLES 200001

static double uniform(uint64_t seed) {
  seed *= 0x9E3779B97F4A7C15u;
  seed = (seed ^ seed >> 31) * 0xD6E8FEB86659FD93u;
  return (double)((seed ^ seed >> 29) % 1000000) / 1e6;
}

static double clean(unsigned i) { return uniform(2 * i); }
static double noisy(unsigned i) { return uniform(2 * i) + uniform(2 * i + 1); }

int main(void) {
  const unsigned count = SAMPLES;
  double *xs[PTR_UNIT], *ys[PTR_UNIT];
  skel_new(xs);
  skel_new(ys);
  generate(clean, count, xs);
  generate(noisy, count, ys);
  const double r = correlation(xs, ys, SAMPLES);
  skel_del(xs);
  skel_del(ys);
  printf("%.17g\n", r);
  return fabs(r - sqrt(0.5)) < 0.01 ? 0 : 1;
}
