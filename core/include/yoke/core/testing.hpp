// Seams through which tests reach paths that their machine would not take by itself.
#pragma once

#include <chrono>

#include <yoke/core/detail/immovable.hpp>

namespace yoke::testing {

/// While one lives, the only GPUs that `auto` sees are the OpenCL devices that are really the CPU, such as
/// PoCL's. `YOKE_PRETEND_GPU=MILLISECONDS` does the same for a whole process, with both times set to that.
class pretend_gpu : detail::immovable {
 public:
  struct startup {
    std::chrono::milliseconds expected{};  ///< What the scheduler believes that starting takes.
    std::chrono::milliseconds actual{};    ///< The delay before the device is ready.
  };

  explicit pretend_gpu(startup times);
  ~pretend_gpu();
};

/// While one lives, kernels that are not compiled yet find that no device has `double`.
class without_double : detail::immovable {
 public:
  without_double() noexcept;
  ~without_double();
};

}  // namespace yoke::testing
