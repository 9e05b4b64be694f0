// OpenMP loops as most people write them.
#include <algorithm>
#include <cmath>

#include "peers/cores.hpp"

namespace yoke::bench::peers {

void plain_sobel(const operands& at) {
  const int rows = at.rows;
  const std::ptrdiff_t columns = at.columns;
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    const std::uint8_t* up = at.image + std::max(row - 1, 0) * columns;
    const std::uint8_t* level = at.image + row * columns;
    const std::uint8_t* below = at.image + std::min(row + 1, rows - 1) * columns;
    std::uint8_t* edges = at.edges + row * columns;
    for (std::ptrdiff_t c = 0; c < columns; ++c) {
      const std::ptrdiff_t l = std::max<std::ptrdiff_t>(c - 1, 0);
      const std::ptrdiff_t r = std::min(c + 1, columns - 1);
      const int across = up[r] + 2 * level[r] + below[r] - up[l] - 2 * level[l] - below[l];
      const int down = below[l] + 2 * below[c] + below[r] - up[l] - 2 * up[c] - up[r];
      const float length = std::sqrt(static_cast<float>(across * across + down * down));
      edges[c] = static_cast<std::uint8_t>(std::min(static_cast<int>(length), 255));
    }
  }
}

void plain_simpson(const operands& at) {
  const auto steps = static_cast<int>(at.size);
  const double step = (simpson_to - simpson_from) / steps;
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i <= steps; ++i) {
    const double x = simpson_from + i * step;
    sum += (i == 0 || i == steps ? 1 : 2 + 2 * (i % 2)) * x * std::log(x) * std::cos(x);
  }
  *at.number = step / 3 * sum;
}

}  // namespace yoke::bench::peers
