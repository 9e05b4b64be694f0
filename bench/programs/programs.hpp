// The examples as whole programs of any size. Each gives a number that every placement must agree on.
#pragma once

#include <cstddef>

namespace yoke::bench::programs {

/// For CG and MG, `size` numbers the class, from 0 for S.
double nas_ep(std::size_t size, int rounds);
double nas_cg(std::size_t size, int rounds);
double nas_mg(std::size_t size, int rounds);

double k_means(std::size_t size, int rounds);
double n_body(std::size_t size, int rounds);
double options(std::size_t size, int rounds);
double wave(std::size_t size, int rounds);
double mandelbrot(std::size_t size, int rounds);

double queries(std::size_t size, int rounds);
double frames(std::size_t size, int rounds);
double darts(std::size_t size, int rounds);

}  // namespace yoke::bench::programs
