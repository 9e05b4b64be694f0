// The meaning of the thirteen calls. With no argument it checks them, and prints sums whose bits depend on
// their order. With one, it commits that misuse.
#include <skeleton.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(truth) ((truth) ? (void)0 : (printf("line %d: %s\n", __LINE__, #truth), exit(1)))

typedef struct {
  unsigned by, plus;
} affine;
typedef struct {
  float sums[17];
} many;

static int twice(int x) { return 2 * x; }
static int minus(int a, int b) { return a - b; }
static long long add(long long a, long long b) { return a + b; }
static float add_floats(float a, float b) { return a + b; }
static float uneven(int i) { return 1.f / (float)(i % 1001 + 1); }
static affine step_of(int i) { return (affine){2u * (unsigned)i + 1, (unsigned)i}; }
static affine then(affine f, affine g) { return (affine){f.by * g.by, f.plus * g.by + g.plus}; }

static many spread(float x) { return (many){{[16] = x}}; }

static many add_many(many a, many b) {
  a.sums[16] += b.sums[16];
  return a;
}

static int *as[PTR_UNIT], *bs[PTR_UNIT], *cs[PTR_UNIT];

static int element(int* array[], int index) {
  int value = 0;
  skel_get_element(&value, array, index);
  return value;
}

static void check_every_call(int n) {
  int* const memory = calloc((size_t)n + 1, sizeof(int));
  int* const copy = calloc((size_t)n + 1, sizeof(int));
  const int ten = 10;
  long long total = -1;
  CHECK(memory != NULL && copy != NULL);
  for (int i = 0; i < n; ++i) memory[i] = i;

  skel_wrap(as, memory, n);
  generate(twice, n, bs);
  mapls(minus, &ten, bs, cs);
  maprs(minus, &ten, cs, cs);
  zipwith(minus, as, cs, as);
  reduce(add, as, &total);
  skel_dup_contents(copy, cs);
  CHECK(total == (n == 0 ? -1 : 3LL * n * (n - 1) / 2));
  CHECK(n == 0 || memory[n - 1] == n - 1);
  skel_unwrap(as);
  for (int i = 0; i < n; ++i) CHECK(memory[i] == 3 * i && copy[i] == -2 * i);
  CHECK(memory[n] == 0 && copy[n] == 0);
  free(memory);
  free(copy);
}

static void check_order(int n) {
  affine *steps[PTR_UNIT], all = {1, 0}, plain = {1, 0};
  float *reals[PTR_UNIT], sum = 0;
  many *large[PTR_UNIT], sums = {{0}};
  skel_new(steps);
  skel_new(reals);
  skel_new(large);
  generate(step_of, n, steps);
  reduce(then, steps, &all);
  for (int i = 0; i < n; ++i) plain = then(plain, step_of(i));
  CHECK(all.by == plain.by && all.plus == plain.plus);
  generate(uneven, n, reals);
  reduce(add_floats, reals, &sum);
  map(spread, reals, large);
  reduce(add_many, large, &sums);
  printf("%d %a %a\n", n, (double)sum, (double)sums.sums[16]);
  skel_del(steps);
  skel_del(reals);
  skel_del(large);
}

static void check_that_calls_see_their_operands_as_they_were(void) {
  static const int constant[3] = {7, 8, 9};
  int memory[3] = {1, 2, 3};
  int scalar = 1, calls = 0;
  skel_wrap(as, memory, 3);
  maprs(minus, &scalar, as, bs);
  map(twice, as, cs);
  scalar = 100;
  skel_set_element(as, calls++, &scalar);
  skel_unwrap(as);
  CHECK(calls == 1 && memory[0] == 100 && memory[1] == 2);
  memory[1] = -1;
  CHECK(element(bs, 0) == 0 && element(bs, 1) == 1);

  skel_wrap(as, constant, 3);
  zipwith(minus, as, cs, bs);
  skel_set_element(cs, 2, &scalar);
  skel_unwrap(as);
  skel_del(cs);
  skel_new(cs);
  CHECK(element(bs, 0) == 5 && element(bs, 2) == 3);
}

static void check_long_chains(void) {
  generate(twice, 5, as);
  for (int i = 1; i <= 200; ++i) maprs(minus, &i, as, as);
  CHECK(element(as, 4) == 8 - 20100);
}

static void misuse(const char* which) {
  int memory[2] = {0, 0};
  long long total = 0;
  generate(twice, 3, as);
  generate(twice, 4, bs);
  if (strcmp(which, "lengths") == 0) zipwith(minus, as, bs, cs);
  if (strcmp(which, "above") == 0) skel_get_element(memory, as, 3);
  if (strcmp(which, "below") == 0) skel_set_element(as, -1, memory);
  if (strcmp(which, "negative") == 0) generate(twice, -2, cs);
  if (strcmp(which, "unfilled") == 0) skel_dup_contents(memory, cs);
  if (strcmp(which, "unwrapped") == 0) skel_unwrap(as);
  skel_wrap(cs, memory, 2);
  if (strcmp(which, "wrapped") == 0) map(twice, as, cs);
  skel_del(as);
  if (strcmp(which, "deleted") == 0) reduce(add, as, &total);
  if (strcmp(which, "deleted_target") == 0) mapls(minus, memory, bs, as);
  memset(as, 0, sizeof as);
  if (strcmp(which, "unbegun") == 0) skel_wrap(as, memory, 2);
}

int main(int count, char** words) {
  static const int sizes[] = {0, 1, 3, 1001, 270001};
  skel_new(as);
  skel_new(bs);
  skel_new(cs);
  if (count > 1) {
    misuse(words[1]);
    return 0;
  }
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; ++i) {
    check_every_call(sizes[i]);
    check_order(sizes[i]);
  }
  check_that_calls_see_their_operands_as_they_were();
  check_long_chains();
  skel_del(as);
  skel_del(bs);
  skel_del(cs);
}
