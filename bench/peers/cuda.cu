// The peers, through Thrust, CUB, cuBLAS and plain CUDA. Their scratch memory is allocated once.
#include <stdexcept>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cublas_v2.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include "peers/cuda.hpp"
#include "peers/cuda_check.cuh"

namespace yoke::bench::peers {
namespace {

constexpr std::size_t scratch_bytes = std::size_t{64} << 20;

template <class T>
T* allocate(std::size_t size) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, size * sizeof(T)));
  return memory;
}

// A float for a result, and after it CUB's and Thrust's working memory.
float* result_cell() {
  static float* const memory = allocate<float>((256 + scratch_bytes) / sizeof(float));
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

void thrust_saxpy(const operands& at) {
  const auto axpy = [a = 2.F] __device__(float u, float v) { return a * u + v; };
  thrust::transform(thrust::device, at.x, at.x + at.size, at.y, at.result,
                    cuda::proclaim_copyable_arguments(axpy));
}

void cub_sum(const operands& at) {
  std::size_t bytes = scratch_bytes;
  check(cub::DeviceReduce::Sum(scratch_memory(), bytes, at.x, result_cell(), static_cast<int>(at.size)));
  float sum = 0;
  check(cudaMemcpy(&sum, result_cell(), sizeof sum, cudaMemcpyDeviceToHost));
  *at.number = sum;
}

void cublas_dot(const operands& at) {
  static cublasHandle_t handle = nullptr;
  float dot = 0;
  if ((handle == nullptr && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) ||
      cublasSdot(handle, static_cast<int>(at.size), at.x, 1, at.y, 1, &dot) != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error("cuBLAS failed");
  }
  *at.number = dot;
}

void cub_scan(const operands& at) {
  std::size_t bytes = scratch_bytes;
  check(cub::DeviceScan::InclusiveSum(scratch_memory(), bytes, at.x, at.result, static_cast<int>(at.size)));
  check(cudaDeviceSynchronize());
}

// Thrust's own cudaMalloc is four times as quick while another small block keeps CUDA's page for those alive.
void thrust_small_sum(const operands& at) {
  [[maybe_unused]] static char* const small_block = allocate<char>(256);
  *at.number = thrust::reduce(thrust::device, at.x, at.x + small_size);
}

void thrust_chain_by_calls(const operands& at) {
  static float* const between = allocate<float>(at.size);
  scratch_allocator memory;
  const auto step = [&](const float* from, auto f) {
    thrust::transform(thrust::cuda::par_nosync, from, from + at.size, between,
                      cuda::proclaim_copyable_arguments(f));
  };
  step(at.x, [] __device__(float v) { return 2 * v + 1; });
  step(between, [] __device__(float v) { return v * v; });
  step(between, [] __device__(float v) { return v - 3; });
  step(between, [] __device__(float v) { return v / 2; });
  *at.number = thrust::reduce(thrust::cuda::par(memory), between, between + at.size);
}

void thrust_chain_fused(const operands& at) {
  scratch_allocator memory;
  const auto chain = [] __host__ __device__(float v) { return ((2 * v + 1) * (2 * v + 1) - 3) / 2; };
  *at.number = thrust::transform_reduce(thrust::cuda::par(memory), at.x, at.x + at.size, chain, 0.F,
                                        cuda::std::plus<float>());
}

void sobel_a_pixel_a_thread(const operands& at) {
  sobel_kernel<<<dim3((at.columns + 31) / 32, (at.rows + 7) / 8), dim3(32, 8)>>>(at.image, at.edges, at.rows,
                                                                                 at.columns);
  check(cudaDeviceSynchronize());
}

void memcpy_to_device(const float* host, float* device, std::size_t size) {
  check(cudaMemcpy(device, host, size * sizeof(float), cudaMemcpyHostToDevice));
  check(cudaDeviceSynchronize());
}

}  // namespace yoke::bench::peers
