// Prints what the engine does for a chain of maps into a reduce, and for one array that is read again and
// again.
#include <math.h>
#include <skeleton.h>
#include <stdio.h>

#include <yoke/c.h>

static double tenth(int i) { return i * 0.1; }
static double wave(double x) { return exp(-x / 1000) * sin(x) + pow(x + 1, 0.3); }
static double times(double a, double b) { return a * b; }
static double add(double a, double b) { return a + b; }

static yoke_activity before;

static void report(const char* what) {
  const yoke_activity now = yoke_counters();
  printf("%s: %d passes, %d arrays, %d kernels\n", what, (int)(now.passes - before.passes),
         (int)(now.arrays_stored - before.arrays_stored),
         (int)(now.kernels_launched - before.kernels_launched));
  before = now;
}

int main(void) {
  double *xs[PTR_UNIT], *ys[PTR_UNIT];
  const double half = 0.5;
  double sum = 0;
  skel_new(xs);
  skel_new(ys);
  generate(tenth, 100001, xs);
  map(wave, xs, ys);
  mapls(times, &half, ys, ys);
  zipwith(times, xs, ys, ys);
  reduce(add, ys, &sum);
  report("chain");
  for (int i = 0; i < 10; ++i) reduce(add, ys, &sum);
  report("again");
  printf("%a\n", sum);
  skel_del(xs);
  skel_del(ys);
}
