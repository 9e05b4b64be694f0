// The simulations' kernels.
#include <cub/block/block_reduce.cuh>

#include "peers/cuda_check.cuh"
#include "peers/simulations.hpp"

namespace yoke::bench::peers {
namespace {

constexpr int threads = 256;
constexpr int cells = grid_side * grid_side;

__global__ void advance_kernel(const float4* __restrict__ bodies, float4* __restrict__ next) {
  __shared__ float2 tile[threads];
  const float4 own = bodies[blockIdx.x * threads + threadIdx.x];
  float ax = 0;
  float ay = 0;
  for (int first = 0; first < body_count; first += threads) {
    const float4 other = bodies[first + threadIdx.x];
    tile[threadIdx.x] = {other.x, other.y};
    __syncthreads();
#pragma unroll 32
    for (int i = 0; i < threads; ++i) {
      const float dx = tile[i].x - own.x;
      const float dy = tile[i].y - own.y;
      const float inverse = rsqrtf(dx * dx + (dy * dy + body_softening));
      const float pull = inverse * inverse * inverse;
      ax += pull * dx;
      ay += pull * dy;
    }
    __syncthreads();
  }
  constexpr float h = body_time_step;
  next[blockIdx.x * threads + threadIdx.x] = {own.x + h * own.z, own.y + h * own.w, own.z + h * ax,
                                              own.w + h * ay};
}

// A sum of slopes, of which those with no weight are left out.
template <int Count>
struct blend {
  const double2* slopes[Count + 1];
  double weights[Count + 1];

  __device__ double2 added_to(double2 sum, int cell) const {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const double2 slope = __ldg(slopes[i] + cell);
      sum = {sum.x + weights[i] * slope.x, sum.y + weights[i] * slope.y};
    }
    return sum;
  }
};

template <int Count>
blend<Count> blend_of(const brusselator_grids& grids, int row, double h) {
  blend<Count> made{};
  for (int i = 0, used = 0; used < Count; ++i) {
    if (slope_weights[row][i] == 0) continue;
    made.slopes[used] = reinterpret_cast<const double2*>(grids.slopes[i]);
    made.weights[used++] = h * slope_weights[row][i];
  }
  return made;
}

template <int Count>
__global__ void stage_kernel(const double2* __restrict__ state, blend<Count> slopes,
                             double2* __restrict__ change) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= grid_side || column >= grid_side) return;
  const auto mirrored = [](int i) { return i < 0 ? 1 : i == grid_side ? grid_side - 2 : i; };
  const auto p = [&](int r, int c) {
    const int cell = mirrored(row + r) * grid_side + mirrored(column + c);
    return slopes.added_to(state[cell], cell);
  };
  const double2 m = p(0, 0), up = p(-1, 0), down = p(1, 0), left = p(0, -1), right = p(0, 1);
  change[row * grid_side + column] = {
      1 + m.x * m.x * m.y - 4.4 * m.x + grid_diffusion * (up.x + down.x + left.x + right.x - 4 * m.x),
      3.4 * m.x - m.x * m.x * m.y + grid_diffusion * (up.y + down.y + left.y + right.y - 4 * m.y)};
}

__global__ void next_kernel(const double2* __restrict__ state, blend<5> slopes, double2* __restrict__ next) {
  const int cell = blockIdx.x * threads + threadIdx.x;
  if (cell < cells) next[cell] = slopes.added_to(state[cell], cell);
}

// The bits of positive doubles order as the numbers do.
__device__ unsigned long long largest_error;

__global__ void error_kernel(const double2* __restrict__ state, blend<6> slopes) {
  const int cell = min(static_cast<int>(blockIdx.x * threads + threadIdx.x), cells - 1);
  const double2 error = slopes.added_to({0, 0}, cell);
  const double2 m = state[cell];
  const double own = fmax(fabs(error.x) / (1 + fabs(m.x)), fabs(error.y) / (1 + fabs(m.y)));
  const double largest = cub::BlockReduce<double, threads>().Reduce(own, cuda::maximum<>());
  if (threadIdx.x == 0) atomicMax(&largest_error, __double_as_longlong(largest));
}

template <int Count>
void stage(const double* state, blend<Count> slopes, double* change) {
  stage_kernel<<<dim3((grid_side + 31) / 32, (grid_side + 7) / 8), dim3(32, 8)>>>(
      reinterpret_cast<const double2*>(state), slopes, reinterpret_cast<double2*>(change));
}

}  // namespace

void advance_bodies(const float* bodies, float* next) {
  advance_kernel<<<body_count / threads, threads>>>(reinterpret_cast<const float4*>(bodies),
                                                    reinterpret_cast<float4*>(next));
  check(cudaDeviceSynchronize());
}

void first_slope(const brusselator_grids& grids) { stage(grids.state, blend<0>{}, grids.slopes[0]); }

double attempt_step(const brusselator_grids& grids, double h) {
  constexpr int blocks = (cells + threads - 1) / threads;
  static void* const largest = [] {
    void* address = nullptr;
    check(cudaGetSymbolAddress(&address, largest_error));
    return address;
  }();
  const auto* state = reinterpret_cast<const double2*>(grids.state);
  check(cudaMemsetAsync(largest, 0, sizeof(double)));
  stage(grids.state, blend_of<1>(grids, 0, h), grids.slopes[1]);
  stage(grids.state, blend_of<2>(grids, 1, h), grids.slopes[2]);
  stage(grids.state, blend_of<3>(grids, 2, h), grids.slopes[3]);
  stage(grids.state, blend_of<4>(grids, 3, h), grids.slopes[4]);
  stage(grids.state, blend_of<5>(grids, 4, h), grids.slopes[5]);
  next_kernel<<<blocks, threads>>>(state, blend_of<5>(grids, 5, h), reinterpret_cast<double2*>(grids.next));
  stage(grids.next, blend<0>{}, grids.slopes[6]);
  error_kernel<<<blocks, threads>>>(state, blend_of<6>(grids, 6, h));
  double error = 0;
  check(cudaMemcpy(&error, largest, sizeof error, cudaMemcpyDeviceToHost));
  return error / step_tolerance;
}

}  // namespace yoke::bench::peers
