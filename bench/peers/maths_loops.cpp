// OpenMP loops that call the maths library. g++ vectorises those only under -ffast-math, so this file has it.
#include <algorithm>
#include <cmath>

#include "peers/cores.hpp"
#include "peers/maths.hpp"

namespace yoke::bench::peers {

void sobel_on_cores(const operands& at) {
  const int rows = at.rows;
  const std::ptrdiff_t columns = at.columns;
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    const std::uint8_t* up = at.image + std::max(row - 1, 0) * columns;
    const std::uint8_t* level = at.image + row * columns;
    const std::uint8_t* below = at.image + std::min(row + 1, rows - 1) * columns;
    std::uint8_t* edges = at.edges + row * columns;
    const auto find_edge = [=](std::ptrdiff_t l, std::ptrdiff_t c, std::ptrdiff_t r) {
      const int across = up[r] + 2 * level[r] + below[r] - up[l] - 2 * level[l] - below[l];
      const int down = below[l] + 2 * below[c] + below[r] - up[l] - 2 * up[c] - up[r];
      const float length =
          std::sqrt(static_cast<float>(across * across + down * down) + 0.5F);  // the root may be rough
      edges[c] = static_cast<std::uint8_t>(std::min(static_cast<int>(length), 255));
    };
    find_edge(0, 0, 1);
#pragma omp simd
    for (std::ptrdiff_t c = 1; c < columns - 1; ++c) find_edge(c - 1, c, c + 1);
    find_edge(columns - 2, columns - 1, columns - 1);
  }
}

maths_peers maths_on_cores() {
  const auto simpson = [](const operands& at) {
    const auto steps = static_cast<int>(at.size);
    const double step = (simpson_to - simpson_from) / steps;
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (int i = 0; i <= steps; ++i) sum += simpson_term(i, steps, step);
    *at.number = step / 3 * sum;
  };
  const auto prices = [](const operands& at) {
    const float* const x = at.x;
    const float* const y = at.y;
    float* const result = at.result;
#pragma omp parallel for simd
    for (std::size_t i = 0; i < at.size; ++i) result[i] = call_price(x[i], y[i]);
  };
  return {simpson, prices};
}

}  // namespace yoke::bench::peers
