// The C side of the benchmarks of `yoke cc`. Each program returns a number that sums up its result.
#pragma once

#define BODIES 16384
#define C_MATRIX_SIZE 4

#ifdef __cplusplus
extern "C" {
#endif

/// Stores that many inputs, up to twice the matrix's size, for the programs that read arrays. Element i of
/// input k is `(i * (k + 1)) % 1000 / 1000.0`.
void c_fill_inputs(int count, int length);
void c_free_inputs(int count);

double c_nbody(void);
double c_simpson(int intervals);
double c_matrix_product(void);
double c_correlation(int length);

/// Three maps over two inputs, into a sum. Unfused, each map's result is stored.
double c_chain(int is_fused);

#ifdef __cplusplus
}
#endif
