// The same through nvcc's maths, with its default flags.
#include <cub/device/device_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>

#include "peers/cuda_memory.cuh"
#include "peers/maths.hpp"

namespace yoke::bench::peers {
namespace {

struct term_of {
  __device__ double operator()(int i) const { return simpson_term(i, steps, step); }

  int steps;
  double step;
};

struct price_of {
  __device__ float operator()(float x, float y) const { return call_price(x, y); }
};

void simpson(const operands& at) {
  static double* const sum = [] {
    double* made = nullptr;
    check(cudaMallocHost(&made, sizeof *made));
    return made;
  }();
  const auto steps = static_cast<int>(at.size);
  const double step = (simpson_to - simpson_from) / steps;
  std::size_t bytes = scratch_bytes;
  check(cub::DeviceReduce::TransformReduce(scratch_memory(), bytes, thrust::counting_iterator<int>(0), sum,
                                           steps + 1, cuda::std::plus<>(), term_of{steps, step}, 0.0));
  check(cudaDeviceSynchronize());
  *at.number = step / 3 * *sum;
}

void prices(const operands& at) {
  thrust::transform(thrust::device, at.x, at.x + at.size, at.y, at.result, price_of());
}

}  // namespace

maths_peers maths_on_cuda() { return {simpson, prices}; }

}  // namespace yoke::bench::peers
