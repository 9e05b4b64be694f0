// Which GPUs `auto` may use, and what it takes to start them.
#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/device.hpp>
#include <yoke/core/kernel.hpp>

namespace yoke::detail {

/// The seconds that `find_gpus` is likely to take: 0 once a GPU runs, `usual()` before that, and nothing if
/// there is known to be none. Loads no driver.
[[nodiscard]] std::optional<double> expected_gpu_startup(function_ref<double()> usual);

[[nodiscard]] bool has_loaded_a_driver();

/// Starts each GPU that can run all of `kernels`, compiles them, and hands it to `found`, until that returns
/// false. A card counts once even if CUDA and OpenCL both see it. One that fails is left out with a warning.
void find_gpus(std::span<const kernel> kernels, const std::stop_token& stop,
               function_ref<bool(device)> found);

/// Starts it and compiles them, or else warns and returns false.
bool make_ready(device gpu, std::span<const kernel> kernels);

/// Whether `find_gpus` would give that one, which is then started.
[[nodiscard]] bool start_if_usable(device gpu);

struct gpus_at_hand {
  std::vector<device> ready;  ///< Those that `find_gpus` would give at once.
  bool may_be_more = false;
};

/// Loads no driver and compiles nothing.
[[nodiscard]] gpus_at_hand ready_gpus(std::span<const kernel> kernels);

/// This process's place among those that use the same GPUs.
struct gpu_share {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// From now on `auto` takes only this process's GPUs. With fewer than processes, some have the same one.
void share_gpus(gpu_share own);

/// Warns that `auto` goes on without that device, unless it has said so for that cause. A device that is lost
/// is never found again.
void report_gpu_failure(device gpu, const std::exception_ptr& failure);

}  // namespace yoke::detail
