// Bodies in a plane under gravity, by Euler steps. Each step's input is also its output.
#include <complex>
#include <cstddef>

#include <yoke/yoke.hpp>

#include "compare.hpp"

YOKE_CONST(softening, 0.01F);
YOKE_CONST(time_step, 1e-3F);
YOKE_STRUCT(body, float x; float y; float vx; float vy;);

// clang-format off
constexpr auto at_rest = YOKE_FN((float x, float y) {
  const body made = {x, y, 0, 0};
  return made;
});
constexpr auto advance = YOKE_FN((body own, yoke::array<body> all, int count) {
  float ax = 0;
  float ay = 0;
  YOKE_UNROLL(128)
  for (int i = 0; i < count; ++i) {
    const float dx = all[i].x - own.x;
    const float dy = all[i].y - own.y;
    const float inverse = rsqrt(dx * dx + dy * dy + softening);
    const float pull = inverse * inverse * inverse;
    ax += pull * dx;
    ay += pull * dy;
  }
  const body next = {own.x + time_step * own.vx, own.y + time_step * own.vy, own.vx + time_step * ax, own.vy + time_step * ay};
  return next;
});
constexpr auto x_of = YOKE_FN((body own) { return own.x; });
// clang-format on

int main() {
  constexpr std::size_t count = 500;
  constexpr int steps = 10;
  const auto x = example::random_values<float>(count, -1, 1, 1);
  const auto y = example::random_values<float>(count, -1, 1, 2);

  yoke::vector<body> bodies = yoke::map(at_rest, yoke::wrap(x), yoke::wrap(y));
  for (int step = 0; step < steps; ++step) bodies = yoke::map(advance, bodies, yoke::whole(bodies), count);

  std::vector<std::complex<float>> places(count);
  std::vector<std::complex<float>> speeds(count);
  for (std::size_t i = 0; i < count; ++i) places[i] = {x[i], y[i]};
  for (int step = 0; step < steps; ++step) {
    const auto before = places;
    for (std::size_t i = 0; i < count; ++i) {
      places[i] += time_step * speeds[i];
      for (const auto other : before)
        speeds[i] +=
            time_step * (other - before[i]) / std::pow(std::norm(other - before[i]) + softening, 1.5F);
    }
  }
  const auto real_parts =
      places | std::views::transform([](std::complex<float> place) { return place.real(); });
  return example::compare("the bodies' x", yoke::eval(yoke::map(x_of, bodies)).read(), real_parts, 1e-4);
}
