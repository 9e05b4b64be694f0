// Functions that use much of C, and whose results are exact. Every build and placement must print the same.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <skeleton.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "helper.h"

#define COUNT 37
#define SQUARE(x) ((x) * (x))
#define LARGER(a, b)                      \
  __extension__({                         \
    __typeof__(a) one = (a), other = (b); \
    one > other ? one : other;            \
  })

typedef enum { red, green = 5, blue } colour;
typedef struct {
  float x, y;
} point;
struct __attribute__((aligned(16))) wide {
  char tag;
  short count;
};

typedef struct {
  point corners[2];
  colour shade;
  bool is_odd;
  __extension__ union {
    uint32_t bits;
    float real;
  };
  struct wide padded;
  long long total;
} shape;

static const int primes[] = {2, 3, 5, 7, 11, [7] = 19};
static const point steps[2][2] = {{{1, 2}, {.y = 3}}, {[1] = {4, 5}}};
__attribute__((nonstring)) static const char digits[16] = "0123456789abcdef";
static double never_written = 0.1;
static int only_read[3] = {4, 5, 6};
static point only_pointed_to = {7, 8};

int abs(int);  // as old programs declare it again

// C++, OpenCL and CUDA have other uses for these names.
static int dot(int new, int class) {
  const int global = new * class, half = global / 2;
  return half + (int)sizeof('a');
}

static uint32_t next(uint32_t* state) { return *state = *state * 1664525u + 1013904223u; }

static int sum_of(const int values[], size_t count) {
  int sum = 0;
  for (const int* each = values; each != values + count;) sum += *each++;
  return sum;
}

static float across(point* given) {
  const float* const x = &given->x;
  return given == NULL ? 0 : *x;
}

typedef struct {
  int values[2];
} pair;

static pair pair_from(int i) { return (pair){{i, i + 1}}; }

static int by_strings(int i) {
  const unsigned char marks[8] = "?\?='\\\377";
  int sum = marks[i % 8];
  for (const char* each = "?\?!\"\n\2001"; *each; ++each) sum = 3 * sum + *each;
  return sum;
}

static int by_control_flow(int n) {
  int result = 0, i = 0;
  switch (n % 4) {
    case 0: result = 1; __attribute__((fallthrough));
    case 1:;
      const int more = 2;
      result += more;
      break;
    case green - 3: goto done;
    default:
      do result += 3;
      while (result < n);
  }
  for (;; ++i) {
    if (i % 2)
      continue;
    else if (i > n)
      break;
    result ^= i;
  }
  for (i = 0; i < 3;) result += i++;
  while (n > 1) n = n % 2 ? 3 * n + 1 : n / 2, ++result;
done:
  return result;
}

static shape make(int i) {
  static const short offsets[3] = {-1, 0, SHRT_MAX};
  const int local[4] = {i, [2] = i * 2};
  const char word[6] = "yoke";
  double zeros[40] = {[39] = 1};
  uint32_t state = (uint32_t)i;
  shape made = {.corners[1].x = (float)i, 2.5f, i % 2 ? green : blue, .padded = {.tag = digits[i % 16]}};
  made.corners[0] = i > 3 ? (point){.y = steps[1][1].x} : steps[0][i % 2];
  made.is_odd = i & 2;
  made.is_odd |= i & 4;
  made.real = (float)i / 3;
  next(&state);
  made.bits ^= next(&state) >> 28;
  made.padded.count = (short)(offsets[i % 3] - word[i % 6] + "xyz"[i % 3] / 128);
  made.total = sum_of(primes, sizeof primes / sizeof *primes) + sum_of(local, 4) + sum_of((int[]){i, 7}, 2) +
               (long long)(zeros[i] + zeros[39]) + dot(i, 3) + by_control_flow(i) + abs(5 - i) + (1LL << 40);
  made.total += sum_of(pair_from(i).values, 2);
  made.total += by_strings(i) + sum_of(only_read + 1, 2) + (int)across(&only_pointed_to);
  return made;
}

static double by_arithmetic(shape s) {
  const float x = s.corners[1].x;
  uint64_t bits;
  int power;
  const double root = sqrt(x);  // in double, as in C
  memcpy(&bits, &root, sizeof bits);
  return root + sqrtf(x) + (double)(bits & 255) + fmax(x, 3) + floor(x / 7) + frexp(x, &power) + power +
         (x ? 1 : 2) + !x + isnan(NAN * x) + (isinf(-INFINITY) != 0) + (DBL_MAX > x) + pow(x, 2) +
         LARGER(x, 9.5f) + never_written * x + (unsigned char)(s.total * 9) + (-7 / 2 + -7 % 2) +
         tripled((int)s.shade) + lookup[s.is_odd];
}

static const point* nearer(const point* one, const point* other, float x) {
  return !one || fabsf(other->x - x) < fabsf(one->x - x) ? other : one;
}

static const point* first_of(const point* one, const point* other) {
  const point* chosen = one;
  if (one == other) return one;
  if (!one) one = other;
  if (!chosen) chosen = one;
  return chosen;
}

// A pointer that is read before anything tells what it points into.
static int nearest(const point* all, point own) {
  const point *best = NULL, *const none = NULL;
  for (const point* each = all; each < all + COUNT; ++each) {
    best = nearer(best, each, own.y * 3);
  }
  return (int)(best - first_of(none, all));
}

static point far_corner(shape s) { return (point){s.corners[1].x, s.corners[1].x / 2}; }

// gcc 12.2 would fuse these products into their sums.
static point rotated(point p) { return (point){p.x * 0.6f - p.y * 0.8f, p.y * 0.6f + p.x * 0.8f}; }
static point squared(point p) {
  return (point){p.x * p.x - p.y * (p.y + 0.1f), p.x * (p.y + 0.3f) + p.y * p.x};
}

int main(void) {
  shape *shapes[PTR_UNIT], all[COUNT];
  point* points[PTR_UNIT];
  double *reals[PTR_UNIT], real;
  int *places[PTR_UNIT], place;
  skel_new(shapes);
  skel_new(points);
  skel_new(reals);
  skel_new(places);

  generate(make, COUNT, shapes);
  skel_dup_contents(all, shapes);
  map(by_arithmetic, shapes, reals);
  map(SQUARE, reals, reals);
  map(sqrt, reals, reals);
  map(far_corner, shapes, points);
  mapls(nearest, points, points, places);
  for (int i = 0; i < COUNT; ++i) {
    const shape s = all[i];
    skel_get_element(&real, reals, i);
    skel_get_element(&place, places, i);
    printf("%g %g %g %g %d %d %u %c %d %lld %a %d\n", s.corners[0].x, s.corners[0].y, s.corners[1].x,
           s.corners[1].y, (int)s.shade, s.is_odd, (unsigned)s.bits, s.padded.tag, s.padded.count, s.total,
           real, place);
  }
  map(rotated, points, points);
  map(squared, points, points);
  point turned[COUNT];
  skel_dup_contents(turned, points);
  for (int i = 0; i < COUNT; ++i) printf("%a %a\n", turned[i].x, turned[i].y);
  skel_del(shapes);
  skel_del(points);
  skel_del(reals);
  skel_del(places);
}
