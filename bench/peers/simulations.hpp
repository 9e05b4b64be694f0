// N-body and the Brusselator in hand-written CUDA, and the figures that Yoke's versions share with them.
#pragma once

#include <array>

namespace yoke::bench::peers {

constexpr int body_count = 65536;
constexpr float body_softening = 0.01F;
constexpr float body_time_step = 1e-3F;

/// One Euler step, tiled through shared memory. A body is x, y, vx and vy.
void advance_bodies(const float* bodies, float* next);

constexpr int grid_side = 1000;
constexpr double grid_diffusion = 2e-3 * (grid_side - 1) * (grid_side - 1);
constexpr double step_tolerance = 1e-6;

/// Dormand-Prince 5(4): the slopes' weights in each stage, in the next state, and in its error.
constexpr std::array<std::array<double, 7>, 7> slope_weights{{
    {1. / 5},
    {3. / 40, 9. / 40},
    {44. / 45, -56. / 15, 32. / 9},
    {19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
    {9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
    {35. / 384, 0., 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84},
    {71. / 57600, 0., -71. / 16695, 71. / 1920, -17253. / 339200, 22. / 525, -1. / 40},
}};

/// Each is a grid of pairs of `double`.
struct brusselator_grids {
  double* state;
  double* next;
  std::array<double*, 7> slopes;
};

void first_slope(const brusselator_grids& grids);

/// Fills the other slopes and `next` for a step of `h`, and returns its error over the tolerance. A stage is
/// one kernel, as are the next state and the error.
double attempt_step(const brusselator_grids& grids, double h);

}  // namespace yoke::bench::peers
