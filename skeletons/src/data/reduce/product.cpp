// Each line is one block.
#include "data/reduce/product.hpp"

#include <algorithm>
#include <bit>

#include <yoke/core/detail/arithmetic.hpp>

#include "data/reduce/on_core.hpp"
#include "data/reduce/on_device.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view product_text =
#include "product.cl.inc"
    ;

constexpr std::uint64_t product_group_side = 16;  // in work-items
constexpr std::size_t most_staged_bytes = 24;     // which fill 26 KiB of a group's memory

}  // namespace

bool is_like_a_product(const plan& steps, const fold_facts& sums, const reduction_layout& layout) {
  const auto repeats_along = [&](std::size_t slot) {
    return std::ranges::any_of(steps.inputs(), [&](const operand& each) {
      return each.is_strided && (each.array->repeating_slots() >> slot & 1) != 0;
    });
  };
  return layout.by_column && layout.lines >= steps.tuned().many_lines && sums.is_number &&
         sums.loop != nullptr && sums.loop->shape.rank == 3 &&
         sums.loop->shape.columns() >= product_group_side &&
         std::ranges::none_of(steps.inputs(), &operand::window) && repeats_along(row_slot) &&
         repeats_along(column_slot);
}

void reduce_as_a_product(plan& steps, const folding& fold, reduction_layout layout,
                         const array_view& totals) {
  const tuning& tuned = steps.tuned();
  const fold_facts& sums = fold.facts;
  layout.block = std::max(std::bit_ceil(layout.length), layout.leaf);
  const std::uint64_t depth =
      round_up(std::bit_width(layout.block / layout.leaf), 4);  // so that few lengths differ

  const auto write = [&]() -> std::optional<kernel> {
    if (!sums.is_portable) return std::nullopt;
    kernel_writer writer(tuned.kernels, 1, sums.checks_reads);
    writer.stage_repeats(most_staged_bytes);
    const std::string element = fold.write_element(writer);
    writer.define_macro("YOKE_START", writer.value(fold.type()));
    writer.define_macro("YOKE_TOTALS", writer.output(fold.type()));
    write_combining(writer, fold);
    writer.define_constant("yoke_groups", sums.size <= sizeof(float) ? 4 : 2);
    writer.define_constant("yoke_leaf", layout.leaf);
    writer.define_constant("yoke_depth", depth);
    writer.define_constant("yoke_side", product_group_side);
    writer.define_constant("yoke_tile", tuned.kernels.product_tile);
    return writer.build(element, fold.type(), product_text, "yoke_product");
  };
  const auto on_core = [&](index_range lines) {
    reduce_on_core(tuned, fold, layout, true, lines, host_elements<std::byte>(totals));
  };
  const auto on_device = [&](const launch_piece& piece) {
    const std::uint64_t columns = sums.loop->shape.columns();
    const std::uint64_t side = product_group_side * tuned.kernels.product_tile;
    const std::uint64_t top = piece.blocks.first / columns;
    const std::uint64_t across = divide_up(columns, side);
    return launch_shape{across * divide_up(divide_up(piece.blocks.last, columns) - top, side), {top, across}};
  };
  steps.execute({.code = &steps.program_from(sums.cache->programs, {depth, sums.checks_reads}, write),
                 .blocks = layout.blocks(),
                 .grain = reduction_grain(tuned, sums, layout),
                 .operands = steps.inputs_and(
                     {{.value = {static_cast<const std::byte*>(sums.start), sums.size}},
                      {.use = operand_access::combined, .array = &totals, .holds_numbers = true}}),
                 .checks_reads = sums.checks_reads,
                 .on_core = on_core,
                 .on_device = on_device});
}

}  // namespace yoke::detail
