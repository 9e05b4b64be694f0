// NAS CG: an eigenvalue of a sparse matrix, by inverse iteration with conjugate gradients. The benchmarks
// time it too.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include <yoke/yoke.hpp>

#include "nas.hpp"

namespace example {

struct cg_class {
  char name;
  std::uint64_t rows;
  std::size_t nonzeros;
  int iterations;
  double shift;
  double published_zeta;
};

constexpr std::array cg_classes{
    cg_class{'S', 1400, 7, 15, 10, 8.5971775078648}, cg_class{'W', 7000, 8, 15, 12, 10.362595087124},
    cg_class{'A', 14'000, 11, 15, 20, 17.130235054029}, cg_class{'B', 75'000, 13, 75, 60, 22.712745482631},
    cg_class{'C', 150'000, 15, 75, 110, 28.973605592845}};

struct sparse_matrix {
  yoke::deferred<double> operator*(const yoke::vector<double>& x) const {
    return yoke::reduce_segments(values * yoke::gather(x, columns), offsets, 0.0, yoke::plus);
  }

  yoke::vector<double> values;
  yoke::vector<int> columns;
  yoke::vector<int> offsets;
};

// A weighted sum of the outer products of random sparse vectors. `group_by` adds up the terms that meet in a
// cell.
inline sparse_matrix matrix_of(const cg_class& problem) {
  constexpr double condition = 0.1;
  const std::uint64_t n = problem.rows;
  nas_random random;
  random();
  std::vector<std::uint64_t> cells;
  std::vector<double> terms;
  for (std::uint64_t i = 0; i < n; ++i) {
    std::map<std::uint64_t, double> v;
    while (v.size() < problem.nonzeros) {
      const double value = random();
      if (const auto at = static_cast<std::uint64_t>(random() * static_cast<double>(std::bit_ceil(n)));
          at < n)
        v.emplace(at, value);
    }
    v[i] = 0.5;
    const double weight = std::pow(condition, static_cast<double>(i) / static_cast<double>(n));
    for (const auto& [row, a] : v) {
      for (const auto& [column, b] : v) {
        cells.push_back(row * n + column);
        terms.push_back(weight * a * b + (row == i && column == i ? condition - problem.shift : 0));
      }
    }
  }
  auto [filled, values] = yoke::group_by(yoke::wrap(cells), yoke::wrap(terms), yoke::plus);
  return {std::move(values), filled % n, yoke::lower_bound(filled, yoke::indices(n + 1) * n)};
}

inline yoke::scalar<double> dot(const yoke::vector<double>& a, const yoke::vector<double>& b) {
  return yoke::reduce(a * b, 0.0, yoke::plus, yoke::all_axes);
}

inline yoke::vector<double> solve(const sparse_matrix& a, yoke::vector<double> r) {
  yoke::vector<double> z(r.size());
  yoke::vector<double> p = r;
  yoke::vector<double> q;
  yoke::scalar<double> rr = dot(r, r);
  for (int step = 0; step < 25; ++step) {
    q = a * p;
    const yoke::scalar<double> length = rr / dot(p, q);
    z += length * p;
    r -= length * q;
    const yoke::scalar<double> before = std::exchange(rr, dot(r, r));
    p = r + rr / before * p;
  }
  return z;
}

inline double zeta_of(const cg_class& problem) {
  const sparse_matrix a = matrix_of(problem);
  yoke::vector<double> x(problem.rows, 1);
  double zeta = 0;
  for (int iteration = 0; iteration < problem.iterations; ++iteration) {
    const yoke::vector<double> z = solve(a, x);
    zeta = problem.shift + 1 / dot(x, z).get();
    x = z / std::sqrt(dot(z, z).get());
  }
  return zeta;
}

}  // namespace example
