// A step of a wave in a periodic cube whose speed varies from place to place: a stencil over two fields. The
// benchmarks time it too.
#pragma once

#include <yoke/yoke.hpp>

namespace example {

// clang-format off
// The flow through a face goes by the mean of the squared speeds on its two sides.
YOKE_DEF(inflow, (yoke::neighbours<float> u, yoke::neighbours<float> c2, int i, int j, int k) {
  return (c2(i, j, k) + c2(0)) / 2 * (u(i, j, k) - u(0)) + (c2(-i, -j, -k) + c2(0)) / 2 * (u(-i, -j, -k) - u(0));
});
constexpr auto accelerate = YOKE_FN((yoke::neighbours<float> u, yoke::neighbours<float> c2, float v, float dt) {
  return v + dt * (inflow(u, c2, 1, 0, 0) + inflow(u, c2, 0, 1, 0) + inflow(u, c2, 0, 0, 1));
});
// clang-format on

using field = yoke::tensor<float, 3>;

/// `u` is the height, `v` its rate of change, and `c2` the squared speed.
inline void advance_wave(field& u, field& v, const field& c2, float dt) {
  v = yoke::map(accelerate, yoke::around(u, 1, yoke::edge::cyclic), yoke::around(c2, 1, yoke::edge::cyclic),
                v, dt);
  u += dt * v;
}

}  // namespace example
