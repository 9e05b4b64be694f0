// A reduction's kernel, and the shape of its launch.
#pragma once

#include <optional>
#include <span>

#include "data/reduce/layout.hpp"

namespace yoke::detail {

/// Defines `YOKE_COMBINE(a, b)`, and `YOKE_TILE(name, count, spare)`, which declares a group's array of sums:
/// in its own memory, or for large sums at the pointer `spare`.
void write_combining(kernel_writer& writer, const folding& fold);

[[nodiscard]] bool keeps_tile_in_scratch(const kernel_tuning& tuned, const fold_facts& sums) noexcept;
[[nodiscard]] std::size_t group_size_for(const kernel_tuning& tuned, const fold_facts& sums) noexcept;

/// How work-groups cover a layout. A work-item folds a *unit* of one line, and a group combines a tile of
/// units: several short lines, or part of a long one. The operands are the inputs, the start if it is taken,
/// the totals, and scratch.
class reduction_launch {
 public:
  reduction_launch(const tuning& tuned, const fold_facts& sums, const reduction_layout& layout,
                   std::span<const operand> inputs);

  [[nodiscard]] std::optional<kernel> write(const folding& fold, bool takes_start) const;
  [[nodiscard]] launch_shape shape_of(const launch_piece& piece) const;
  [[nodiscard]] std::uint64_t most_blocks_a_launch() const noexcept;

 private:
  [[nodiscard]] std::uint64_t group_of(std::uint64_t block) const noexcept;

  const tuning* tuned_;
  const reduction_layout* layout_;
  std::size_t sum_size_;
  std::size_t width_;
  bool has_arrays_;   // by element, none whole and no window: memory then bounds it, and loads are batched
  bool is_pairwise_;  // within a unit; otherwise that is a leaf
  bool streams_one_line_;   // of numbers from arrays
  std::uint64_t slots_;     // the units in a tile
  std::uint64_t computed_;  // the most in a unit that is not loaded
  std::uint64_t unit_;      // in elements
  std::uint64_t block_;     // in units, like the next
  std::uint64_t pitch_;     // of a line in a tile
  std::uint64_t groups_across_;
  std::uint64_t scratch_a_group_;  // in sums
};

}  // namespace yoke::detail
