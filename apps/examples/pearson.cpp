// Pearson's correlation: five sums in one pass, as the fields of a structure.
#include <array>
#include <cstddef>
#include <numeric>

#include <yoke/yoke.hpp>

#include "compare.hpp"

YOKE_STRUCT(sums, double x; double y; double xx; double yy; double xy;);

// clang-format off
constexpr auto terms = YOKE_FN((double x, double y) {
  const sums one = {x, y, x * x, y * y, x * y};
  return one;
});
constexpr auto add = YOKE_FN((sums a, sums b) {
  const sums both = {a.x + b.x, a.y + b.y, a.xx + b.xx, a.yy + b.yy, a.xy + b.xy};
  return both;
});
// clang-format on

int main() {
  const auto a = example::random_values<double>(500'000, -1, 1, 1);
  const auto noise = example::random_values<double>(a.size(), -1, 1, 2);
  const yoke::vector<double> x(a);
  const yoke::vector<double> y = x + yoke::wrap(noise);

  const auto n = static_cast<double>(x.size());
  const sums s = yoke::reduce(yoke::map(terms, x, y), sums{}, add);
  const double r = (n * s.xy - s.x * s.y) / std::sqrt((n * s.xx - s.x * s.x) * (n * s.yy - s.y * s.y));

  const double mean_a = std::reduce(a.begin(), a.end()) / n;
  const double mean_b = mean_a + std::reduce(noise.begin(), noise.end()) / n;
  std::array<double, 3> moments{};
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double da = a[i] - mean_a;
    const double db = a[i] + noise[i] - mean_b;
    moments = {moments[0] + da * db, moments[1] + da * da, moments[2] + db * db};
  }
  return example::compare("the correlation", std::array{r},
                          std::array{moments[0] / std::sqrt(moments[1] * moments[2])}, 1e-10);
}
