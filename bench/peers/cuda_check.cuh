// CUDA's errors as exceptions.
#pragma once

#include <stdexcept>

namespace yoke::bench::peers {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

}  // namespace yoke::bench::peers
