// A matrix product as the inner products of rows and columns, which the benchmarks time too.
#pragma once

#include <skeleton.h>

typedef double* line[PTR_UNIT];

static inline double term(double a, double b) { return a * b; }
static inline double add_terms(double a, double b) { return a + b; }

// `product` has `size` rows of `size` numbers.
static inline void multiply(line rows[], line columns[], int size, double* product) {
  line terms;
  skel_new(terms);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) {
      zipwith(term, rows[i], columns[j], terms);
      reduce(add_terms, terms, &product[i * size + j]);
    }
  }
  skel_del(terms);
}
