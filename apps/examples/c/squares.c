// The sum of the squares of some integers: one pass, with no array of squares.
#include <skeleton.h>
#include <stdio.h>

static double square(int x) { return (double)x * x; }
static double add(double a, double b) { return a + b; }

int main(void) {
  const int numbers[] = {1, 2, 3, 4, 5};
  int* xs[PTR_UNIT];
  double* squares[PTR_UNIT];
  double sum = 0;

  skel_new(xs);
  skel_new(squares);
  skel_wrap(xs, numbers, 5);
  map(square, xs, squares);
  reduce(add, squares, &sum);
  skel_del(xs);
  skel_del(squares);
  printf("%g\n", sum);
}
