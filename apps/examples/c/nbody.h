// One Euler step of bodies that attract each other in a plane, which the benchmarks time too.
#pragma once

#include <math.h>
#include <skeleton.h>

#ifndef BODIES
#define BODIES 301
#endif

typedef struct {
  double x, y;
} vec2;

static const double softening = 0.01;
static const double time_step = 1e-3;

static inline vec2 pull_on(vec2 own, const vec2* all) {
  vec2 pull = {0, 0};
  for (int i = 0; i < BODIES; ++i) {
    const vec2 apart = {all[i].x - own.x, all[i].y - own.y};
    const double square = apart.x * apart.x + apart.y * apart.y + softening;
    const double strength = 1 / (square * sqrt(square));
    pull.x += strength * apart.x;
    pull.y += strength * apart.y;
  }
  return pull;
}

static inline vec2 after_a_step(vec2 value, vec2 rate) {
  return (vec2){value.x + time_step * rate.x, value.y + time_step * rate.y};
}

// Each body's call gets all places, since maprs is given an array in place of a scalar.
static inline void advance(vec2* places[], vec2* speeds[]) {
  vec2* pulls[PTR_UNIT];
  skel_new(pulls);
  maprs(pull_on, places, places, pulls);
  zipwith(after_a_step, places, speeds, places);
  zipwith(after_a_step, speeds, pulls, speeds);
  skel_del(pulls);
}
