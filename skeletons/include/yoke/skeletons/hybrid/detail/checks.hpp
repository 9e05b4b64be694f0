// The checks of hybrid skeletons' placement, and of their arguments, which throw `argument_error`.
#pragma once

#include <cstddef>
#include <cstdint>

#include <yoke/core/index_range.hpp>

namespace yoke::detail {

/// Whether the current placement has one, or may find one.
[[nodiscard]] bool may_use_a_device();

void check_worker_counts(std::size_t cpu, std::size_t gpu);
void check_cut_rule(std::uint64_t chunk, double ratio);
void check_index_range(index_range item);

[[noreturn]] void refuse_dropped_part();
[[noreturn]] void refuse_round_robin_of_range();
[[noreturn]] void refuse_reduction_of_nothing();

}  // namespace yoke::detail
