// The kernel that selects in one pass.
#pragma once

#include <yoke/skeletons/algorithms/detail/mask.hpp>

namespace yoke::detail {

/// `inputs` are those of the source and of the flags.
[[nodiscard]] kernel write_cuda_selection(const kernel_tuning& tuned, const selection& wanted,
                                          std::span<const operand> inputs);

}  // namespace yoke::detail
