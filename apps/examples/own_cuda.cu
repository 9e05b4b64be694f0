// Your own CUDA kernel as the GPU side of a farm. nvcc builds this file; Yoke gives it a device and a stream.
#include <stdexcept>

#include <yoke/yoke.hpp>

#include "compare.hpp"

namespace {

using samples = yoke::vector<float>;

__host__ __device__ float smooth_step(float x) { return x * x * (3 - 2 * x); }

__global__ void smooth_all(float* values, std::size_t size) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < size) values[i] = smooth_step(values[i]);
}

samples on_core(samples item) {
  for (float& value : item.write()) value = smooth_step(value);
  return item;
}

// It need not wait: Yoke does, before it passes the item on.
samples on_gpu(samples item) {
  smooth_all<<<item.size() / 256 + 1, 256, 0, yoke::native<cudaStream_t>()>>>(
      item.write(yoke::this_device()).data(), item.size());
  if (const cudaError_t status = cudaGetLastError()) throw std::runtime_error(cudaGetErrorString(status));
  return item;
}

}  // namespace

int main() {
  std::vector<samples> items;
  std::vector<float> plain;
  for (unsigned seed = 0; seed < 40; ++seed) {
    items.emplace_back(example::random_values<float>(50'000, 0, 1, seed));
    for (const float value : items.back().read()) plain.push_back(smooth_step(value));
  }
  std::vector<float> ours;
  yoke::run(yoke::hyb_farm(on_core, on_gpu), std::move(items), [&](const samples& item) {
    for (const float value : item.read()) ours.push_back(value);
  });
  return example::compare("every sample", ours, plain, 1e-6);
}
