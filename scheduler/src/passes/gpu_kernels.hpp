// Getting a pass's kernel onto the GPUs under `auto`, in time and with nobody waiting.
#pragma once

#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/engine/pass.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>
#include <yoke/scheduler/detail/pass_advisor.hpp>

namespace yoke::detail {

/// Where GPUs run or are starting, a pass that matters gets its kernel there: at once if that takes no
/// compiler, and otherwise in the background. Any other pass gets it if `auto` starts them later, or in a
/// first run, so that the next finds it in the cache. Returns those that have it now.
[[nodiscard]] gpus_at_hand prepare_gpus_for(const pass& work, pass_advisor& advisor,
                                            const gpu_outlook& outlook);

/// 0 once it is compiled there.
[[nodiscard]] double seconds_to_compile(const pass& work, device gpu);

}  // namespace yoke::detail
