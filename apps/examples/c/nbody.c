// Ten steps of an N-body simulation.
#include "nbody.h"

#include <stdio.h>

static vec2 on_a_lattice(int i) { return (vec2){i % 17 * 0.25, i / 17 * 0.375}; }
static vec2 add(vec2 a, vec2 b) { return (vec2){a.x + b.x, a.y + b.y}; }

int main(void) {
  static vec2 last_speeds[BODIES];
  vec2 *places[PTR_UNIT], *speeds[PTR_UNIT];
  vec2 first, momentum = {0, 0};

  skel_new(places);
  skel_new(speeds);
  generate(on_a_lattice, BODIES, places);
  skel_wrap(speeds, last_speeds, BODIES);
  for (int step = 0; step < 10; ++step) advance(places, speeds);
  skel_get_element(&first, places, 0);
  reduce(add, speeds, &momentum);
  skel_unwrap(speeds);
  skel_del(places);
  skel_del(speeds);
  printf("%.17g %.17g\n%.17g %.17g\n", first.x, first.y, last_speeds[0].x, last_speeds[0].y);

  // The corner falls inwards, and the bodies' momenta cancel.
  return first.x > 0 && last_speeds[0].y > 0 && hypot(momentum.x, momentum.y) < 1e-10 ? 0 : 1;
}
