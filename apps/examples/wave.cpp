// A wave in a periodic cube.
#include "wave.hpp"

#include <cstddef>

#include <yoke/yoke.hpp>

#include "compare.hpp"

int main() {
  constexpr std::size_t n = 24;
  constexpr int steps = 20;
  constexpr float dt = 0.2F;
  auto height = example::random_values<float>(n * n * n, -1, 1, 1);
  const auto speed2 = example::random_values<float>(n * n * n, 0.5, 2, 2);

  example::field u(n, n, n, height);
  example::field v(n, n, n);
  const example::field c2(n, n, n, speed2);
  for (int step = 0; step < steps; ++step) example::advance_wave(u, v, c2, dt);

  std::vector<float> rate(height.size());
  for (int step = 0; step < steps; ++step) {
    for (std::size_t at = 0; at < height.size(); ++at) {
      for (const std::size_t stride : {std::size_t{1}, n, n * n}) {
        const std::size_t next = at / stride % n == n - 1 ? at - (n - 1) * stride : at + stride;
        const float flow = dt * (speed2[at] + speed2[next]) / 2 * (height[next] - height[at]);
        rate[at] += flow;
        rate[next] -= flow;
      }
    }
    for (std::size_t at = 0; at < height.size(); ++at) height[at] += dt * rate[at];
  }
  return example::compare("the wave", u.read(), height, 1e-4);
}
