// The first step of a reduction by column: each band of rows folded to one row.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <yoke/skeletons/data/detail/block_totals.hpp>

namespace yoke::detail {

[[nodiscard]] built_kernel build_column_fold(device_code& code, const fold_text_parts& text);
void launch_column_fold(const built_kernel& built, const device_piece& piece, std::uint64_t band,
                        std::uint64_t columns, std::span<std::byte> totals);

/// The elements in one band. It depends on nothing but the shape, which is not empty.
[[nodiscard]] std::uint64_t band_size_for(extent shape) noexcept;

/// The bands' rows, one after another.
template <class Sum, class Op, class Node>
std::vector<cell<Sum>> column_totals(const Node& source, const Op& op) {
  const extent shape = source.shape();
  const std::uint64_t columns = shape.columns;
  const std::uint64_t band = band_size_for(shape);
  const auto cells_before = [&](std::uint64_t index) { return divide_up(index, band) * columns; };
  std::vector<cell<Sum>> totals(cells_before(shape.size()));
  const built_kernel* built = kernel_once<folds_on_devices<Sum, Op, Node>>(
      [&](auto code) { return build_column_fold(code, write_fold<Sum>(code, source, op)); });
  const auto on_core = [&](index_range part, bool is_checked) {
    run_on_core(is_checked, [&](auto checked) {
      const auto value_at = source.template cursor<checked>();
      for (position start{part.first, part.first / columns}; start.index != part.last;
           start = {start.index + columns, start.row + 1}) {
        cell<Sum>* const row = &totals[start.index / band * columns];
        const bool is_first = start.index % band == 0;
        for (std::uint64_t i = 0; i < columns; ++i) {
          const auto next = static_cast<Sum>(value_at(start + i));
          row[i].value = is_first ? next : combine(op, row[i].value, next);
        }
      }
    });
  };
  const auto on_device = [&](const device_piece& piece) {
    const std::span own(&totals[cells_before(piece.range.first)], cells_before(piece.range.size()));
    launch_column_fold(*built, piece, band, columns, std::as_writable_bytes(own));
  };
  execute({.name = "reduce_columns",
           .shape = shape,
           .grain = band,
           .operands = operands_of(source),
           .kind = &kind_of_pass<Node, Op, Sum>,
           .on_core = on_core,
           .device_kernel = code_of(built),
           .on_device = on_device});
  return totals;
}

}  // namespace yoke::detail
