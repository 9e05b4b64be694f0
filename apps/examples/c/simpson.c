// Simpson's rule: five calls, which yoke cc runs as one pass with no array.
#include "simpson.h"

#include <stdio.h>

int main(void) {
  const double area = simpson(1, 10, 200000);
  printf("%.17g\n", area);

  double by_midpoints = 0;
  for (int i = 0; i < 900000; ++i) {
    const double x = 1 + (i + 0.5) * 1e-5;
    by_midpoints += x * log(x) * cos(x) * 1e-5;
  }
  return fabs(area - by_midpoints) < 1e-8 ? 0 : 1;
}
