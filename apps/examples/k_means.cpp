// k-means in a plane. Each step reduces two matrices of pairs, neither of which is ever stored.
#include <complex>
#include <cstddef>

#include <yoke/yoke.hpp>

#include "compare.hpp"

// clang-format off
YOKE_CODE(
  struct point { float x = 0, y = 0, weight = 0; };
  struct choice { float distance = INFINITY; int centre = 0; };
)
constexpr auto as_point = YOKE_FN((float x, float y) { return point{x, y, 1}; });
constexpr auto squared_distance = YOKE_FN((point a, point b) { const point d{a.x - b.x, a.y - b.y}; return d.x * d.x + d.y * d.y; });
constexpr auto as_choice = YOKE_FN((float distance, int, int centre) { return choice{distance, centre}; });
constexpr auto nearer = YOKE_FN((choice a, choice b) { return b.distance < a.distance ? b : a; });
constexpr auto if_chosen = YOKE_FN((int centre, choice own, point p) { return own.centre == centre ? p : point{}; });
constexpr auto added = YOKE_FN((point a, point b) { return point{a.x + b.x, a.y + b.y, a.weight + b.weight}; });
constexpr auto mean = YOKE_FN((point sum) { return point{sum.x / sum.weight, sum.y / sum.weight, 1}; });
// clang-format on

int main() {
  constexpr std::size_t count = 3000;
  constexpr std::size_t k = 5;
  constexpr int steps = 6;
  const auto x = example::random_values<float>(count, 0, 1, 1);
  const auto y = example::random_values<float>(count, 0, 1, 2);

  const yoke::vector<point> points = yoke::map(as_point, yoke::wrap(x), yoke::wrap(y));
  yoke::vector<point> centres = points.slice(0, k);
  for (int step = 0; step < steps; ++step) {
    const auto choices =
        yoke::map(as_choice, yoke::map_pairs(squared_distance, points, centres), yoke::indices(count, k));
    const yoke::vector<choice> nearest = yoke::reduce(choices, choice{}, nearer, yoke::axis{1});
    const auto members =
        yoke::map_pairs(if_chosen, yoke::indices(k), nearest, yoke::spread(points, yoke::axis{0}, k));
    centres = yoke::map(mean, yoke::reduce(members, point{}, added, yoke::axis{1}));
  }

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
