// Choosing leaves, which decide the result, and blocks, which decide only the speed.
#include "data/reduce/layout.hpp"

#include <algorithm>
#include <bit>

#include <yoke/core/detail/arithmetic.hpp>

namespace yoke::detail {
namespace {

// Numbers along a row go pairwise from the first round, which suits vector instructions and a GPU's loads
// alike. A column and a structure want a running total in registers, and a large structure as few other
// totals as leave a GPU busy.
std::uint64_t leaf_for(const fold_facts& sums, bool by_column, std::uint64_t size) {
  constexpr std::size_t largest_small_structure = 64;
  if (by_column) return 32;
  if (sums.is_number) return 1;
  const std::uint64_t usual = std::clamp<std::uint64_t>(size / 256, 1, usual_leaf);
  return std::bit_floor(
      sums.size <= largest_small_structure ? usual : std::clamp<std::uint64_t>(size / 8192, usual, 256));
}

std::uint64_t shortest_block_of_a_row(const tuning& tuned, const reduction_layout& all) {
  if (all.lines >= tuned.fewest_blocks) return 4 * tuned.usual_block;  // which is cheaper than a second pass
  return std::min(std::bit_ceil(all.lines * all.length / tuned.fewest_blocks), tuned.usual_block);
}

// It gives each work-item of a group a leaf, unless that would leave the cores too few blocks.
std::uint64_t shortest_block_of_a_column(const tuning& tuned, const reduction_layout& all) {
  const std::uint64_t abreast = std::min(std::bit_ceil(all.lines), tuned.columns_a_group);
  std::uint64_t rows = all.leaf * divide_up(tuned.kernels.group_size, abreast);
  while (rows > all.leaf &&
         divide_up(all.length, rows) * divide_up(all.lines, tuned.short_grain) < tuned.fewest_blocks)
    rows /= 2;
  return rows;
}

}  // namespace

reduction_layout reduction_layout::of(const tuning& tuned, const fold_facts& sums, bool by_column,
                                      std::uint64_t lines, std::uint64_t length) {
  reduction_layout made{by_column, lines, length, leaf_for(sums, by_column, lines * length)};
  const std::uint64_t most =
      std::min(std::max(tuned.totals_bytes / sums.size, tuned.fewest_blocks), tuned.most_blocks);
  // Columns get half as many, since each has a group of its own in the second pass.
  const std::uint64_t in_a_line =
      std::max<std::uint64_t>(most / (by_column ? 2 * divide_up(lines, tuned.columns_a_group) : lines), 1);
  const std::uint64_t shortest =
      (by_column ? shortest_block_of_a_column : shortest_block_of_a_row)(tuned, made);
  made.block = std::max({made.leaf, shortest, std::bit_ceil(divide_up(length, in_a_line))});
  return made;
}

// A leaf of two is the tree's first round.
reduction_layout reduction_layout::of_totals(const fold_facts& sums) const noexcept {
  const std::uint64_t totals = blocks_a_line();
  return {by_column,
          lines,
          totals,
          sums.is_number && !by_column ? 1U : 2U,
          std::bit_ceil(std::max<std::uint64_t>(totals, 2)),
          true};
}

std::uint64_t reduction_layout::blocks_a_line() const noexcept { return divide_up(length, block); }

blocking reduction_layout::blocks() const noexcept {
  return by_column ? blocking{{length, lines}, {block, 1}} : blocking{{lines, length}, {1, block}};
}

}  // namespace yoke::detail
