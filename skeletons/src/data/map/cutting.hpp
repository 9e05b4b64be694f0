// How a map that needs coordinates is cut: into blocks for the processors, and into tiles for a core's cache.
#pragma once

#include <yoke/core/engine/pass.hpp>

namespace yoke::detail {

/// Whether some operand is read or written across its rows, or may be.
[[nodiscard]] bool goes_across(std::span<const operand> operands);

/// Whether each array's elements lie closest along a column, as in a transpose.
[[nodiscard]] bool go_down_the_columns(std::span<const operand> inputs);

/// Blocks are the lines along the last axis or, if those are few, stretches of them. Where a vector loop
/// begins depends only on the shape and the operands; see `grain_for`.
struct map_cutting {
  map_cutting(const tuning& tuned, const tensor_shape& shape, std::span<const operand> operands,
              std::uint64_t steps = 1);

  [[nodiscard]] bool has_whole_lines() const noexcept { return blocks.across() == 1; }

  coordinates tile{1, 1, 1, 1};
  blocking blocks;
  std::uint64_t grain = 1;
};

}  // namespace yoke::detail
