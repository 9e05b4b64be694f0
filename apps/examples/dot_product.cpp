// A dot product in one fused pass, with no temporary.
#include <array>
#include <numeric>

#include <yoke/yoke.hpp>

#include "compare.hpp"

int main() {
  const auto a = example::random_values<double>(1'000'000, -1, 1, 1);
  const auto b = example::random_values<double>(a.size(), -1, 1, 2);
  const yoke::vector<double> x(a);
  const yoke::vector<double> y(b);

  const double dot = yoke::reduce(x * y, 0, yoke::plus);

  return example::compare("the dot product", std::array{dot},
                          std::array{std::inner_product(a.begin(), a.end(), b.begin(), 0.0)}, 1e-8);
}
