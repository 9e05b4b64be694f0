// From a layout's extents to its tiles.
#include "data/reduce/on_device.hpp"

#include <algorithm>
#include <bit>

#include <yoke/core/detail/arithmetic.hpp>

namespace yoke::detail {
namespace {

constexpr std::string_view reduce_text =
#include "reduce.cl.inc"
    ;

constexpr std::uint64_t computed_unit =
    4;  // of elements that come from no array, so that a tile's barriers matter less

std::uint64_t bits_of(std::uint64_t power_of_two) {
  return static_cast<std::uint64_t>(std::countr_zero(power_of_two));
}

bool is_bound_by_loads(std::span<const operand> inputs) {
  const auto has = [&](operand_access use) { return std::ranges::count(inputs, use, &operand::use) != 0; };
  return has(operand_access::by_element) && !has(operand_access::whole) && !has(operand_access::window);
}

}  // namespace

bool keeps_tile_in_scratch(const kernel_tuning& tuned, const fold_facts& sums) noexcept {
  return sums.size > tuned.largest_shared_value;
}

std::size_t group_size_for(const kernel_tuning& tuned, const fold_facts& sums) noexcept {
  return keeps_tile_in_scratch(tuned, sums) ? tuned.large_value_group_size : tuned.group_size;
}

void write_combining(kernel_writer& writer, const folding& fold) {
  writer.define_macro("YOKE_COMBINE(a, b)", fold.write_operation(writer));
  writer.define_macro("YOKE_TILE(name, count, spare)", keeps_tile_in_scratch(writer.tuned(), fold.facts)
                                                           ? "YOKE_GLOBAL yoke_value* const name = spare"
                                                           : "YOKE_SHARED yoke_value name[count]");
  writer.set_group_size(group_size_for(writer.tuned(), fold.facts));
}

reduction_launch::reduction_launch(const tuning& tuned, const fold_facts& sums,
                                   const reduction_layout& layout, std::span<const operand> inputs)
    : tuned_(&tuned),
      layout_(&layout),
      sum_size_(sums.size),
      width_(layout.by_column ? 1 : pack_width(tuned.kernels, inputs, sums.size)),
      has_arrays_(is_bound_by_loads(inputs)),
      is_pairwise_(sums.is_number && !layout.by_column),
      streams_one_line_(is_pairwise_ && has_arrays_ && layout.lines == 1),
      slots_(group_size_for(tuned.kernels, sums) *
             (is_pairwise_ && has_arrays_ ? tuned.kernels.reduce_loads : 1)),
      computed_(std::ranges::any_of(inputs, &operand::window) ? 1 : computed_unit),
      unit_(layout.leaf) {
  const bool is_whole_line = layout.blocks_a_line() == 1;
  if (is_pairwise_) {
    unit_ = has_arrays_ ? width_ : layout.lines * layout.length >= tuned.large_gather ? computed_ : 1;
    if (!is_whole_line && layout.block < unit_) unit_ = 1;
  }
  const std::uint64_t units = divide_up(layout.length, unit_);
  block_ = is_whole_line ? std::bit_ceil(units) : layout.block / unit_;
  if (!layout.by_column) {
    pitch_ = std::min(slots_, std::bit_ceil(units));
    groups_across_ = divide_up(units, std::max(pitch_, block_));
  } else {
    // A second pass reads what is in the cache, and gains more from many groups than from wide loads.
    const std::uint64_t abreast =
        layout.is_second_pass ? 1 : std::min({std::bit_ceil(layout.lines), tuned.columns_a_group, slots_});
    pitch_ = std::min(slots_ / abreast, block_);
    groups_across_ = divide_up(layout.lines, slots_ / pitch_);
  }
  const std::uint64_t stack =
      block_ > pitch_ && !streams_one_line_ ? slots_ / pitch_ * bits_of(block_ / pitch_) : 0;
  scratch_a_group_ = stack + (keeps_tile_in_scratch(tuned.kernels, sums) ? slots_ + slots_ / 2 : 0);
}

std::optional<kernel> reduction_launch::write(const folding& fold, bool takes_start) const {
  if (!fold.facts.is_portable) return std::nullopt;
  const kernel_tuning& tuned = tuned_->kernels;
  const bool is_large = keeps_tile_in_scratch(tuned, fold.facts);
  const stored_type type = fold.type();
  kernel_writer writer(tuned, width_, fold.facts.checks_reads);
  const std::string element = fold.write_element(writer);
  if (takes_start) writer.define_macro("YOKE_START", writer.value(type));
  writer.define_macro("YOKE_TOTALS", writer.output(type));
  writer.scratch("yoke_value");
  write_combining(writer, fold);
  writer.define_macro("YOKE_UNIT", !is_pairwise_ ? "YOKE_LEAF"
                                   : has_arrays_ ? "YOKE_LOADED"
                                                 : "YOKE_COMPUTED");
  writer.define_constant("yoke_by_column", layout_->by_column ? 1 : 0);
  writer.define_constant("yoke_slots", slots_);
  writer.define_macro("YOKE_SLOT_BITS", std::to_string(bits_of(slots_)));
  writer.define_macro("YOKE_BY_FOURS", fold.facts.size <= widest_load && !is_large ? "1" : "0");
  if (streams_one_line_) writer.define_macro("YOKE_STREAMS_ONE_LINE", "");
  writer.define_macro("YOKE_REST_UNROLLED", has_arrays_ && !is_large ? "4" : "1");
  writer.define_constant("yoke_tile_in_scratch", is_large ? slots_ + slots_ / 2 : 0);
  writer.define_constant("yoke_batch", is_pairwise_ ? (has_arrays_ ? width_ : computed_)
                                       : has_arrays_ && !is_large
                                           ? std::max<std::size_t>(tuned.reduce_batch, width_)
                                           : 0);
  return writer.build(element, type, reduce_text, "yoke_reduce");
}

std::uint64_t reduction_launch::group_of(std::uint64_t block) const noexcept {
  const std::uint64_t lines_a_tile = slots_ / pitch_;
  if (layout_->by_column)
    return block / layout_->lines * groups_across_ + block % layout_->lines / lines_a_tile;
  const std::uint64_t in_a_line = layout_->blocks_a_line();
  return block / in_a_line / lines_a_tile * groups_across_ +
         block % in_a_line * block_ / std::max(pitch_, block_);
}

launch_shape reduction_launch::shape_of(const launch_piece& piece) const {
  const std::uint64_t first_group = group_of(piece.blocks.first);
  const std::uint64_t groups = group_of(piece.blocks.last - 1) + 1 - first_group;
  return {
      groups,
      {piece.elements.first, piece.elements.last, layout_->lines, layout_->length, layout_->blocks_a_line(),
       first_group, groups_across_, scratch_a_group_, bits_of(unit_), bits_of(block_), bits_of(pitch_)},
      groups * scratch_a_group_ * sum_size_};
}

std::uint64_t reduction_launch::most_blocks_a_launch() const noexcept {
  constexpr std::uint64_t most_groups = 1 << 30;
  const std::uint64_t groups =
      scratch_a_group_ == 0 ? most_groups : divide_up(tuned_->scratch_bytes, scratch_a_group_ * sum_size_);
  return groups * slots_ / std::min(pitch_, block_);
}

}  // namespace yoke::detail
