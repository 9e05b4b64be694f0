// Combining each block's values by key on a device, in a table that fits a group's memory.
#pragma once

#include <optional>

#include "algorithms/grouping/hashing.hpp"

namespace yoke::detail {

/// The blocks' keys and totals, in the blocks' order. Nothing if some block has too many keys. `inputs` are
/// the values'.
[[nodiscard]] std::optional<sort_arrays> totals_in_small_tables(const grouping& pairs,
                                                                const operand_list& inputs,
                                                                program_cache& programs);

}  // namespace yoke::detail
