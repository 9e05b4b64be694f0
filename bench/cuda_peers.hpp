// What users would write without Yoke, on device pointers. Each call returns when the device has finished.
#pragma once

#include <cstddef>
#include <cstdint>

namespace yoke::bench::peers {

void thrust_saxpy(float a, const float* x, const float* y, float* result, std::size_t size);
float cub_sum(const float* x, std::size_t size);
float cublas_dot(const float* x, const float* y, std::size_t size);
void cub_scan(const float* x, float* result, std::size_t size);
float thrust_sum(const float* x, std::size_t size);

/// The sum of ((2x + 1)² − 3) / 2, by four transforms through `scratch` and a reduce, and as one call.
float thrust_chain_by_calls(const float* x, float* scratch, std::size_t size);
float thrust_chain_fused(const float* x, std::size_t size);

void sobel_a_pixel_a_thread(const std::uint8_t* image, std::uint8_t* edges, int rows, int columns);
void memcpy_to_device(const float* host, float* device, std::size_t size);

}  // namespace yoke::bench::peers
