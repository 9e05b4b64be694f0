// The checks of hybrid skeletons' arguments. Each throws `argument_error`.
#pragma once

#include <cstddef>
#include <cstdint>

#include <yoke/core/index_range.hpp>

namespace yoke::detail {

void check_worker_counts(std::size_t cpu, std::size_t gpu);
void check_cut_rule(std::uint64_t chunk, double ratio);
void check_index_range(index_range item);

}  // namespace yoke::detail
