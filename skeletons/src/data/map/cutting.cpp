// A tile's shape follows from the operands' strides and windows.
#include "data/map/cutting.hpp"

#include <algorithm>
#include <utility>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/engine/box_copy.hpp>

namespace yoke::detail {
namespace {

// A gather that reads across the rows then uses all of each cache line that it fetches.
constexpr std::uint64_t gather_side = 32;
constexpr std::uint64_t transposed_side = 64;

std::size_t slot_across(const operand& each) {
  return each.is_strided ? closest_slot(each.array->shape.sizes, each.array->strides) : column_slot;
}

// The axes along which the windows reach share the room, so that the halo is a small part of it.
coordinates tile_for_windows(const tuning& tuned, const tensor_shape& shape,
                             std::span<const operand> operands, std::uint64_t steps) {
  const coordinates reach = reach_of(operands);
  const std::uint64_t bytes = bytes_a_place(operands);
  coordinates tile{
      1, 1, 1, std::min(divide_up(tuned.window_row_bytes, steps > 1 ? 2 * bytes : bytes), shape.columns())};
  for (std::size_t slot = 0; slot < column_slot; ++slot)
    tile[slot] = std::clamp<std::uint64_t>(4 * steps * reach[slot], 1, shape.sizes[slot]);
  const std::uint64_t row_bytes =
      std::max(tile[column_slot] * bytes, tuned.window_row_bytes / 8);  // however few columns
  for (bool grows = true; std::exchange(grows, false);) {
    for (std::size_t slot = column_slot; slot-- != 0;) {
      const bool is_of_use = reach[slot] != 0 || slot == row_slot;
      if (!is_of_use || tile[slot] >= shape.sizes[slot] ||
          2 * product_of(tile) / tile[column_slot] * row_bytes > tuned.window_bytes)
        continue;
      tile[slot] *= 2;
      grows = true;
    }
  }
  return tile;
}

coordinates tile_for(const tuning& tuned, const tensor_shape& shape, std::span<const operand> operands,
                     std::uint64_t steps) {
  if (std::ranges::any_of(operands, &operand::window)) return tile_for_windows(tuned, shape, operands, steps);
  coordinates tile{1, 1, 1, 1};
  std::size_t largest = 1;
  for (const operand& each : operands) {
    if (each.use == operand_access::whole && shape.rank > 1) return {1, 1, gather_side, gather_side};
    if (slot_across(each) != column_slot) tile[slot_across(each)] = tile[column_slot] = transposed_side;
    if (each.array != nullptr) largest = std::max(largest, each.element_size());
  }
  if (tile[column_slot] != 1) return tile;
  std::uint64_t room = divide_up(tuned.chunk_bytes, largest);
  for (std::size_t slot = max_rank; slot-- != 0; room /= tile[slot])
    tile[slot] = std::clamp<std::uint64_t>(room, 1, shape.sizes[slot]);
  return tile;
}

}  // namespace

bool goes_across(std::span<const operand> operands) {
  return std::ranges::any_of(operands, [](const operand& each) {
    return each.use == operand_access::whole || slot_across(each) != column_slot;
  });
}

bool go_down_the_columns(std::span<const operand> inputs) {
  return std::ranges::all_of(inputs, [](const operand& each) {
    return each.array == nullptr || each.use == operand_access::single || slot_across(each) == row_slot;
  });
}

map_cutting::map_cutting(const tuning& tuned, const tensor_shape& shape, std::span<const operand> operands,
                         std::uint64_t steps)
    : tile(tile_for(tuned, shape, operands, steps)),
      blocks{{shape.size() / shape.columns(), shape.columns()}, {1, shape.columns()}} {
  const std::uint64_t lines = blocks.shape.rows;
  if (lines < 2 * tuned.fewest_blocks) {
    tile[column_slot] = blocks.block.columns =
        std::min({tile[column_slot], grain_for(tuned, shape.size()), shape.columns()});
    return;
  }
  // A grain is as many whole tiles' worth of lines as leaves the cores enough grains.
  const std::uint64_t most = std::max<std::uint64_t>(2 * lines / tuned.usual_grains, 1);
  std::uint64_t in_a_slab = 1;
  for (std::size_t slot = column_slot; slot-- != 0 && in_a_slab <= most; in_a_slab *= shape.sizes[slot]) {
    if (tile[slot] > 1) grain = in_a_slab * std::min({tile[slot], shape.sizes[slot], most / in_a_slab});
  }
}

}  // namespace yoke::detail
