// The product of a wide matrix and a tall one. Under yoke cc, its terms are never stored.
#include "matrix_product.h"

#include <math.h>
#include <stdio.h>

enum { size = 4, length = 5003 };

int main(void) {
  static double left[size][length], right[size][length];
  line rows[size], columns[size];
  double product[size * size];
  int wrong = 0;

  for (int i = 0; i < size; ++i) {
    for (int k = 0; k < length; ++k) {
      left[i][k] = 1.0 / (1 + i + k);
      right[i][k] = (i * k) % 7 - 2.5;
    }
    skel_new(rows[i]);
    skel_new(columns[i]);
    skel_wrap(rows[i], left[i], length);
    skel_wrap(columns[i], right[i], length);
  }
  multiply(rows, columns, size, product);
  for (int i = 0; i < size; ++i) {
    skel_del(rows[i]);
    skel_del(columns[i]);
  }

  for (int at = 0; at < size * size; ++at) {
    double plain = 0;
    for (int k = 0; k < length; ++k) plain += left[at / size][k] * right[at % size][k];
    wrong += !(fabs(product[at] - plain) < 1e-10);
    printf("%.17g%c", product[at], at % size == size - 1 ? '\n' : ' ');
  }
  return wrong;
}
