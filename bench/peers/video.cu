// Each stream uploads a frame, runs two kernels and downloads the result, while the other two do the same.
#include <array>

#include "peers/cuda_memory.cuh"
#include "peers/video.hpp"

namespace yoke::bench::peers {
namespace {

constexpr int across = 4;  // pixels that a thread makes, as one word
constexpr int down = 8;

// `f` gets three rows of three pixels.
template <class F>
__global__ void filter(const std::uint8_t* from, std::uint8_t* to, F f) {
  const int column = across * static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int top = down * static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  if (column >= frame_columns || top >= frame_rows) return;
  int near[down + 2][across + 2];
#pragma unroll
  for (int r = 0; r < down + 2; ++r) {
    const std::uint8_t* row = from + min(max(top + r - 1, 0), frame_rows - 1) * frame_columns;
    const unsigned word = *reinterpret_cast<const unsigned*>(row + column);
    near[r][0] = row[max(column - 1, 0)];
    for (int c = 0; c < across; ++c) near[r][c + 1] = word >> 8 * c & 255;
    near[r][across + 1] = row[min(column + across, frame_columns - 1)];
  }
#pragma unroll
  for (int r = 0; r < down; ++r) {
    unsigned word = 0;
    for (int c = 0; c < across; ++c) word |= f(&near[r][c], &near[r + 1][c], &near[r + 2][c]) << 8 * c;
    *reinterpret_cast<unsigned*>(to + (top + r) * frame_columns + column) = word;
  }
}

struct soften {
  __device__ unsigned operator()(const int* a, const int* b, const int* c) const {
    return (a[0] + a[2] + c[0] + c[2] + 2 * (a[1] + b[0] + b[2] + c[1]) + 4 * b[1] + 8) / 16;
  }
};

struct steepness {
  __device__ unsigned operator()(const int* a, const int* b, const int* c) const {
    const int x = a[2] + 2 * b[2] + c[2] - a[0] - 2 * b[0] - c[0];
    const int y = c[0] + 2 * c[1] + c[2] - a[0] - 2 * a[1] - a[2];
    return min(static_cast<int>(sqrtf(static_cast<float>(x * x + y * y))), 255);
  }
};

struct frame_lane {
  frame_lane() {
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    check(cudaMallocHost(&result, frame_bytes));
  }

  cudaStream_t stream = nullptr;
  std::uint8_t* pixels = allocate<std::uint8_t>(frame_bytes);
  std::uint8_t* blurred = allocate<std::uint8_t>(frame_bytes);
  std::uint8_t* result = nullptr;
};

}  // namespace

void outlines_in_cuda(std::size_t count, const frame_source& source, const frame_sink& sink) {
  static std::array<frame_lane, 3> lanes;
  const dim3 group(32, 4);
  const dim3 groups(frame_columns / across / group.x, (frame_rows / down + group.y - 1) / group.y);
  for (std::size_t i = 0; i < count + lanes.size(); ++i) {
    const auto& [stream, pixels, blurred, result] = lanes[i % lanes.size()];
    if (i >= lanes.size()) {
      check(cudaStreamSynchronize(stream));
      sink(result);
    }
    if (i >= count) continue;
    check(cudaMemcpyAsync(pixels, source(i), frame_bytes, cudaMemcpyHostToDevice, stream));
    filter<<<groups, group, 0, stream>>>(pixels, blurred, soften());
    filter<<<groups, group, 0, stream>>>(blurred, pixels, steepness());
    check(cudaMemcpyAsync(result, pixels, frame_bytes, cudaMemcpyDeviceToHost, stream));
  }
}

}  // namespace yoke::bench::peers
