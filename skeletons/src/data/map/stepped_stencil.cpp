// The squarest window of which two copies fit in a group's memory.
#include "data/map/stepped_stencil.hpp"

#include <algorithm>
#include <bit>

#include <yoke/core/detail/arithmetic.hpp>

namespace yoke::detail {
namespace {

constexpr std::string_view stepped_stencil_text =
#include "stencil_in_steps.cl.inc"
    ;

constexpr std::uint64_t largest_block = 16;
constexpr std::uint64_t memory_banks = 32;

}  // namespace

stepped_launch::stepped_launch(const kernel_tuning& tuned, const elementwise& work,
                               std::span<const operand> inputs)
    : tuned_(&tuned), work_(&work), reach_(reach_of(inputs)) {
  const tensor_shape& shape = work.loop->shape;
  const std::size_t bytes = bytes_a_place(inputs);
  if (shape.rank > 2 || shape.size() == 0 || work.checks_reads ||
      std::ranges::count(inputs, operand_access::window, &operand::use) != 1 ||
      bytes > std::size_t{2} * tuned.largest_shared_value)
    return;

  const std::uint64_t places = tuned.group_memory / 2 / bytes;
  const std::uint64_t cells =
      std::clamp<std::uint64_t>(std::bit_floor(places / tuned.group_size), 1, largest_block);
  const bool has_rows = shape.sizes[row_slot] > 1 || reach_[row_slot] != 0;
  block_.rows = has_rows ? std::uint64_t{1} << std::countr_zero(cells) / 2 : 1;
  block_.columns = cells / block_.rows;

  // The elements along a row then lie in different banks.
  pitch_ = std::min<std::uint64_t>(tuned.group_size, places / cells);
  if (block_.columns > 1) pitch_ -= std::min(memory_banks / block_.columns, pitch_ / 4);
  items_ = {1, pitch_};
  while (has_rows && (items_.rows + 1) * block_.rows <= pitch_ / (items_.rows + 1) * block_.columns)
    items_.columns = pitch_ / ++items_.rows;

  // A tile keeps at least half of its window along each axis.
  const auto steps_within = [&](std::uint64_t length, std::uint64_t reach) {
    return reach != 0 ? std::min<std::uint64_t>(tuned.repeated_halo, length / 4) / reach
                      : tuned.repeated_halo;
  };
  most_steps_ =
      std::max<std::uint64_t>(std::min(steps_within(items_.rows * block_.rows, reach_[row_slot]),
                                       steps_within(items_.columns * block_.columns, reach_[column_slot])),
                              1);
}

program_cache::variant stepped_launch::variant(const map_outputs& outputs) const noexcept {
  return {false, outputs.strided(), most_steps_, items_.rows};
}

std::optional<kernel> stepped_launch::write(const map_outputs& outputs) const {
  kernel_writer writer(*tuned_, 1, false);
  const std::optional<typed_text> value = outputs.write(writer, *work_);
  if (!value) return std::nullopt;
  writer.scratch("int");
  writer.tile_windows({1, 1, block_.rows, block_.columns}, {});
  writer.define_constant("yoke_items_down", items_.rows);
  writer.define_constant("yoke_items_across", items_.columns);
  writer.define_constant("yoke_pitch", pitch_);
  writer.define_constant("yoke_most_steps", most_steps_);
  return writer.build(value->value, value->type, stepped_stencil_text, "yoke_stencil");
}

launch_shape stepped_launch::shape_of(const launch_piece& piece, std::uint64_t steps) const {
  const auto [corner, sizes] = work_->loop->shape.first_box(piece.elements);
  const std::uint64_t down =
      divide_up(sizes[row_slot], items_.rows * block_.rows - 2 * most_steps_ * reach_[row_slot]);
  const std::uint64_t across =
      divide_up(sizes[column_slot], items_.columns * block_.columns - 2 * most_steps_ * reach_[column_slot]);
  return {down * across,
          {steps, across, corner[row_slot], corner[column_slot], sizes[row_slot], sizes[column_slot]}};
}

}  // namespace yoke::detail
