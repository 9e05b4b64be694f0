// What an advisor is told about a pass.
#pragma once

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/engine/pass.hpp>
#include <yoke/scheduler/detail/pass_advisor.hpp>

namespace yoke::detail {

/// `speed_up` is what GPUs have brought the program as a whole.
[[nodiscard]] pass_facts facts_of(const context& run, const pass& work, index_range part,
                                  gpus_at_hand with_kernel, double speed_up);

}  // namespace yoke::detail
