// What the CUDA driver and its queues share: error checks, the current device, and loaded kernels.
#pragma once

#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <yoke/core/error.hpp>

#include "backend.hpp"

namespace yoke::detail::cuda {

inline bool ruins_the_context(cudaError_t status) {
  return status == cudaErrorIllegalAddress || status == cudaErrorLaunchTimeout || status == cudaErrorAssert ||
         status == cudaErrorECCUncorrectable ||
         (status >= cudaErrorHardwareStackError && status <= cudaErrorLaunchFailure);
}

inline void check(cudaError_t status, int device, std::string_view operation) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // so that users' own CUDA code does not find our error
  const std::string message = fmt::format("cuda:{}: {}: {}", device, operation, cudaGetErrorString(status));
  if (status == cudaErrorMemoryAllocation) throw out_of_memory(message);
  if (ruins_the_context(status)) throw device_lost(message);
  throw device_error(message);
}

/// Makes a device current for one block. The thread may be a user's, with another device current.
class device_scope : immovable {
 public:
  explicit device_scope(int device) : device_(device) {
    check(cudaGetDevice(&before_), device, "finding the current device");
    if (before_ != device) check(cudaSetDevice(device), device, "making it current");
  }
  ~device_scope() {
    if (before_ != device_) cudaSetDevice(before_);
  }

 private:
  int device_;
  int before_ = 0;
};

template <class Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

struct loaded_kernel final : program {
  owned<cudaLibrary_t> library{nullptr, cudaLibraryUnload};
  cudaKernel_t entry = nullptr;
  std::vector<std::size_t> parameter_bytes;
};

[[nodiscard]] std::unique_ptr<queue> make_stream(int device);

}  // namespace yoke::detail::cuda
