// The peers, through Thrust, CUB, cuBLAS and plain CUDA. Their scratch memory is allocated once.
#include <stdexcept>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cublas_v2.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include "cuda_peers.hpp"

namespace yoke::bench::peers {
namespace {

constexpr std::size_t scratch_bytes = std::size_t{64} << 20;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// A float for a result, and after it CUB's and Thrust's working memory.
float* result_cell() {
  static float* const memory = [] {
    float* allocated = nullptr;
    check(cudaMalloc(&allocated, 256 + scratch_bytes));
    return allocated;
  }();
  return memory;
}

char* scratch_memory() { return reinterpret_cast<char*>(result_cell()) + 256; }

struct scratch_allocator {
  using value_type = char;
  char* allocate(std::ptrdiff_t) { return scratch_memory(); }
  void deallocate(char*, std::size_t) {}
};

__global__ void sobel_kernel(const std::uint8_t* image, std::uint8_t* edges, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= columns) return;
  const auto p = [&](int r, int c) -> int {
    return image[min(max(row + r, 0), rows - 1) * columns + min(max(column + c, 0), columns - 1)];
  };
  const int across = p(-1, 1) + 2 * p(0, 1) + p(1, 1) - p(-1, -1) - 2 * p(0, -1) - p(1, -1);
  const int down = p(1, -1) + 2 * p(1, 0) + p(1, 1) - p(-1, -1) - 2 * p(-1, 0) - p(-1, 1);
  edges[row * columns + column] = min(static_cast<int>(sqrtf(across * across + down * down)), 255);
}

}  // namespace

void thrust_saxpy(float a, const float* x, const float* y, float* result, std::size_t size) {
  const auto axpy = [a] __device__(float u, float v) { return a * u + v; };
  thrust::transform(thrust::device, x, x + size, y, result, cuda::proclaim_copyable_arguments(axpy));
}

float cub_sum(const float* x, std::size_t size) {
  std::size_t bytes = scratch_bytes;
  check(cub::DeviceReduce::Sum(scratch_memory(), bytes, x, result_cell(), static_cast<int>(size)));
  float sum = 0;
  check(cudaMemcpy(&sum, result_cell(), sizeof sum, cudaMemcpyDeviceToHost));
  return sum;
}

float cublas_dot(const float* x, const float* y, std::size_t size) {
  static cublasHandle_t handle = nullptr;
  float dot = 0;
  if ((handle == nullptr && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) ||
      cublasSdot(handle, static_cast<int>(size), x, 1, y, 1, &dot) != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error("cuBLAS failed");
  }
  return dot;
}

void cub_scan(const float* x, float* result, std::size_t size) {
  std::size_t bytes = scratch_bytes;
  check(cub::DeviceScan::InclusiveSum(scratch_memory(), bytes, x, result, static_cast<int>(size)));
  check(cudaDeviceSynchronize());
}

float thrust_sum(const float* x, std::size_t size) { return thrust::reduce(thrust::device, x, x + size); }

float thrust_chain_by_calls(const float* x, float* scratch, std::size_t size) {
  scratch_allocator memory;
  const auto step = [&](const float* from, auto f) {
    thrust::transform(thrust::cuda::par_nosync, from, from + size, scratch,
                      cuda::proclaim_copyable_arguments(f));
  };
  step(x, [] __device__(float v) { return 2 * v + 1; });
  step(scratch, [] __device__(float v) { return v * v; });
  step(scratch, [] __device__(float v) { return v - 3; });
  step(scratch, [] __device__(float v) { return v / 2; });
  return thrust::reduce(thrust::cuda::par(memory), scratch, scratch + size);
}

float thrust_chain_fused(const float* x, std::size_t size) {
  scratch_allocator memory;
  const auto chain = [] __host__ __device__(float v) { return ((2 * v + 1) * (2 * v + 1) - 3) / 2; };
  return thrust::transform_reduce(thrust::cuda::par(memory), x, x + size, chain, 0.F,
                                  cuda::std::plus<float>());
}

void sobel_a_pixel_a_thread(const std::uint8_t* image, std::uint8_t* edges, int rows, int columns) {
  sobel_kernel<<<dim3((columns + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(image, edges, rows, columns);
  check(cudaDeviceSynchronize());
}

void memcpy_to_device(const float* host, float* device, std::size_t size) {
  check(cudaMemcpy(device, host, size * sizeof(float), cudaMemcpyHostToDevice));
  check(cudaDeviceSynchronize());
}

}  // namespace yoke::bench::peers
