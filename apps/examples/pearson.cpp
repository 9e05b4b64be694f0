// Pearson's correlation: five sums in one pass, as the fields of a structure.
#include <array>
#include <cstddef>
#include <numeric>

#include <yoke/yoke.hpp>

#include "compare.hpp"

// clang-format off
YOKE_CODE(
  struct sums {
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    friend sums operator+(sums a, sums b) { return {a.x + b.x, a.y + b.y, a.xx + b.xx, a.yy + b.yy, a.xy + b.xy}; }
  };
)
constexpr auto terms = YOKE_FN((double x, double y) { return sums{x, y, x * x, y * y, x * y}; });
constexpr auto add = YOKE_FN((auto a, auto b) { return a + b; });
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
