// A step of k-means in a plane. It reduces two matrices of pairs, neither of which is ever stored. The
// benchmarks time it too.
#pragma once

#include <cstddef>

#include <yoke/yoke.hpp>

namespace example {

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
constexpr auto joined = YOKE_FN((point a, point b) { return point{a.x + b.x, a.y + b.y, a.weight + b.weight}; });
constexpr auto mean = YOKE_FN((point sum) { return point{sum.x / sum.weight, sum.y / sum.weight, 1}; });
// clang-format on

inline yoke::vector<point> better_centres(const yoke::vector<point>& points,
                                          const yoke::vector<point>& centres) {
  const std::size_t k = centres.size();
  const auto choices = yoke::map(as_choice, yoke::map_pairs(squared_distance, points, centres),
                                 yoke::indices(points.size(), k));
  const yoke::vector<choice> nearest = yoke::reduce(choices, choice{}, nearer, yoke::axis{1});
  const auto members =
      yoke::map_pairs(if_chosen, yoke::indices(k), nearest, yoke::spread(points, yoke::axis{0}, k));
  return yoke::map(mean, yoke::reduce(members, point{}, joined, yoke::axis{1}));
}

}  // namespace example
