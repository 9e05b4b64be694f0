// k-means in a plane.
#include "k_means.hpp"

#include <complex>
#include <cstddef>

#include <yoke/yoke.hpp>

#include "compare.hpp"

using namespace example;

int main() {
  constexpr std::size_t count = 3000;
  constexpr std::size_t k = 5;
  constexpr int steps = 6;
  const auto x = example::random_values<float>(count, 0, 1, 1);
  const auto y = example::random_values<float>(count, 0, 1, 2);

  const yoke::vector<point> points = yoke::map(as_point, yoke::wrap(x), yoke::wrap(y));
  yoke::vector<point> centres = points.slice(0, k);
  for (int step = 0; step < steps; ++step) centres = better_centres(points, centres);

  using place = std::complex<double>;
  std::vector<place> plain(k);
  for (std::size_t i = 0; i < k; ++i) plain[i] = {x[i], y[i]};
  for (int step = 0; step < steps; ++step) {
    std::vector<place> sums(k);
    std::vector<double> sizes(k);
    for (std::size_t i = 0; i < count; ++i) {
      const place own(x[i], y[i]);
      const auto best = static_cast<std::size_t>(
          std::ranges::min_element(plain, {}, [&](place c) { return std::norm(c - own); }) - plain.begin());
      sums[best] += own;
      ++sizes[best];
    }
    std::ranges::transform(sums, sizes, plain.begin(), std::divides());
  }
  const auto found = centres.read();
  return example::compare("the centres' x", found | std::views::transform(&point::x),
                          plain | std::views::transform([](place c) { return c.real(); }), 1e-5);
}
