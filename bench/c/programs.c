// The examples in C, and a chain of maps, as the benchmarks call them.
#include "programs.h"

#include "examples/c/correlation.h"
#include "examples/c/matrix_product.h"
#include "examples/c/nbody.h"
#include "examples/c/simpson.h"

static line inputs[2 * C_MATRIX_SIZE];
static line stages[3];

static double sample(long step, long i) { return (double)(i * step % 1000) / 1000; }
static vec2 on_a_lattice(int i) { return (vec2){i % 128 * 0.25, i / 128 * 0.375}; }
static vec2 at_rest(vec2 place) { return (vec2){0 * place.x, 0}; }
static double energy(vec2 speed) { return speed.x * speed.x + speed.y * speed.y; }
static double square(double x) { return x * x; }

// A read of one element has the engine store them all.
static void store(double* array[]) {
  double first;
  skel_get_element(&first, array, 0);
}

void c_fill_inputs(int count, int length) {
  for (int i = 0; i < 3; ++i) skel_new(stages[i]);
  for (long step = 1; step <= count; ++step) {
    int* indices[PTR_UNIT];
    skel_new(indices);
    skel_new(inputs[step - 1]);
    generate(itself, length, indices);
    mapls(sample, &step, indices, inputs[step - 1]);
    store(inputs[step - 1]);
    skel_del(indices);
  }
}

void c_free_inputs(int count) {
  for (int i = 0; i < 3; ++i) skel_del(stages[i]);
  for (int i = 0; i < count; ++i) skel_del(inputs[i]);
}

double c_nbody(void) {
  vec2 *places[PTR_UNIT], *speeds[PTR_UNIT];
  double *energies[PTR_UNIT], total = 0;
  skel_new(places);
  skel_new(speeds);
  skel_new(energies);
  generate(on_a_lattice, BODIES, places);
  map(at_rest, places, speeds);
  advance(places, speeds);
  map(energy, speeds, energies);
  reduce(sum, energies, &total);
  skel_del(places);
  skel_del(speeds);
  skel_del(energies);
  return total;
}

double c_simpson(int intervals) { return simpson(1, 10, intervals); }

double c_matrix_product(void) {
  double entries[C_MATRIX_SIZE * C_MATRIX_SIZE], total = 0;
  multiply(inputs, inputs + C_MATRIX_SIZE, C_MATRIX_SIZE, entries);
  for (int i = 0; i < C_MATRIX_SIZE * C_MATRIX_SIZE; ++i) total += entries[i];
  return total;
}

double c_correlation(int length) { return correlation(inputs[0], inputs[1], length); }

// The stages outlive the call, so the unfused chain allocates nothing.
double c_chain(int is_fused) {
  const double scale = 0.5;
  double total = 0;
  zipwith(difference, inputs[0], inputs[1], stages[0]);
  if (!is_fused) store(stages[0]);
  mapls(product, &scale, stages[0], stages[1]);
  if (!is_fused) store(stages[1]);
  map(square, stages[1], stages[2]);
  if (!is_fused) store(stages[2]);
  reduce(sum, stages[2], &total);
  return total;
}
