// Which GPUs `auto` may use, and what it takes to start them.
#pragma once

#include <optional>
#include <span>
#include <stop_token>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/device.hpp>
#include <yoke/core/kernel.hpp>

namespace yoke::detail {

/// The seconds that `find_gpus` is likely to take: 0 once a GPU runs, and nothing if there is known to be
/// none. Loads no driver.
[[nodiscard]] std::optional<double> expected_gpu_startup();

/// Starts each GPU that can run all of `kernels`, compiles them, and hands it to `found`, until that returns
/// false. A card counts once even if CUDA and OpenCL both see it. One that fails is left out with a warning.
void find_gpus(std::span<const kernel> kernels, const std::stop_token& stop,
               function_ref<bool(device)> found);

}  // namespace yoke::detail
