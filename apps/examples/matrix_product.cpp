// A matrix product: a map over the result's positions that reads both factors whole.
#include <cstddef>

#include <yoke/yoke.hpp>

#include "compare.hpp"

// clang-format off
constexpr auto row_times_column = YOKE_FN((int row, int column, yoke::array<float> a, yoke::array<float> b, int size) {
  float sum = 0;
  for (int k = 0; k < size; ++k) sum += a[row * size + k] * b[k * size + column];
  return sum;
});
// clang-format on

int main() {
  constexpr std::size_t size = 200;
  const auto left = example::random_values<float>(size * size, -1, 1, 1);
  const auto right = example::random_values<float>(size * size, -1, 1, 2);
  const yoke::matrix<float> a(size, size, left);
  const yoke::matrix<float> b(size, size, right);

  const yoke::matrix<float> product =
      yoke::map(row_times_column, yoke::indices(size, size), yoke::whole(a), yoke::whole(b), size);

  std::vector<float> plain(size * size);
  for (std::size_t at = 0; at < size * size; ++at) {
    for (std::size_t k = 0; k < size; ++k)
      plain[at] += left[at / size * size + k] * right[k * size + at % size];
  }
  return example::compare("the product", product.read(), plain, 1e-3);
}
