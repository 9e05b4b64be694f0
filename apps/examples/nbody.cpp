// Bodies in a plane under gravity, by Euler steps. Each step's input is also its output.
#include "nbody.hpp"

#include <complex>
#include <cstddef>

#include <yoke/yoke.hpp>

#include "compare.hpp"

using namespace example;

constexpr auto x_of = YOKE_FN((body own) { return own.place.x; });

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
