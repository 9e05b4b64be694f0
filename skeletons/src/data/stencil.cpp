// A stencil's geometry, and its kernel.
#include <algorithm>

#include <fmt/format.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/error.hpp>
#include <yoke/skeletons/data/detail/stencil.hpp>

#include "data/tuning.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view stencil_text =
#include "stencil.cl.inc"
    ;

// The largest tile of results whose window fits in registers. Small elements go four abreast, to store whole
// words.
extent tile_for(const stencil_plane& plane, std::size_t element_size) {
  extent tile{plane.rows > 1 ? tuning::tile_rows : 1, element_size <= 4 ? 4U : 1U};
  const auto window_bytes = [&] {
    return (tile.rows + 2 * plane.reach.rows) * (tile.columns + 2 * plane.reach.columns) *
           std::max<std::size_t>(element_size, 4);
  };
  while (tile.rows > 1 && window_bytes() > tuning::tile_window_bytes) --tile.rows;
  return tile;
}

// The part of `own` that is whole tiles, counted from its start, that keep `reach` from both ends
// of the data.
index_range tiled_within(index_range own, std::int64_t size, std::uint64_t reach, std::uint64_t tile) {
  const auto end = static_cast<std::uint64_t>(size);
  const std::uint64_t first = own.first + round_up(std::max(own.first, reach) - own.first, tile);
  const std::uint64_t last = std::min(own.last, end - std::min(end, reach));
  if (first >= last) return {own.first, own.first};
  return {first, first + (last - first) / tile * tile};
}

}  // namespace

stencil_plane::stencil_plane(extent shape, std::size_t rank, radius wanted, int mode,
                             std::size_t element_size)
    : rows(rank == 2 ? static_cast<std::int64_t>(shape.rows) : 1),
      columns(static_cast<std::int64_t>(rank == 2 ? shape.columns : shape.rows)),
      reach(wanted),
      edge_mode(mode) {
  if (rank == 1 && wanted.rows != 0) throw argument_error("map_overlap: a vector's radius has no rows");
  const std::size_t most = std::min(tuning::largest_window, tuning::largest_window_bytes / element_size);
  if (std::max(wanted.rows, wanted.columns) > most ||
      (2 * wanted.rows + 1) * (2 * wanted.columns + 1) > most) {
    throw argument_error(fmt::format(
        "map_overlap: a radius of {} rows and {} columns has a window of over {} elements; use whole()",
        wanted.rows, wanted.columns, most));
  }
}

stencil_plane::rectangle stencil_plane::area_of(index_range part) const noexcept {
  if (rows == 1) return {{0, 1}, part};
  return {{part.first / grain(), part.last / grain()}, {0, grain()}};
}

halo stencil_plane::around() const noexcept {
  return {rows > 1 ? reach.rows * grain() : reach.columns, edge_mode == yoke_cyclic_edge};
}

std::int64_t stencil_plane::window_width(std::size_t element_size) const noexcept {
  const auto size = static_cast<std::uint64_t>(columns);
  return static_cast<std::int64_t>(
      rows == 1 ? stride_for(size) : std::min(divide_up(tuning::window_row_bytes, element_size), size));
}

built_kernel build_stencil(device_code& code, const std::string& value, const stored_type& type,
                           const std::string& outside, const std::string& result, const stored_type& target,
                           const stencil_plane& plane) {
  const extent tile = tile_for(plane, type.size);
  const std::size_t stride = tile.columns + 2 * plane.reach.columns;
  const bool fits_registers =
      (tile.rows + 2 * plane.reach.rows) * stride * std::max<std::size_t>(type.size, 4) <=
      tuning::register_window_bytes;

  code.target(target);
  code.define_constant("yoke_tall", tile.rows);
  code.define_constant("yoke_wide", tile.columns);
  code.define_constant("yoke_above", plane.reach.rows);
  code.define_constant("yoke_aside", plane.reach.columns);
  code.define_constant("yoke_stride", stride);
  code.define_constant("yoke_edge", static_cast<std::size_t>(plane.edge_mode));
  code.define_pack("yoke_result_pack", "yoke_target", target.size, "yoke_wide");
  code.define_macro("YOKE_OVER_WINDOW", fits_registers ? "_Pragma(\"unroll\")" : "YOKE_UNROLL(1)");
  code.define_macro("YOKE_OUTSIDE", outside);
  code.define_macro("YOKE_RESULT(p)", result);
  return {code.build(value, type, stencil_text, "yoke_stencil"), tile.columns,
          fits_registers ? tuning::group_size / 2 : tuning::large_window_group, tile.rows};
}

void launch_stencil(const built_kernel& built, const device_piece& piece, const stencil_plane& plane) {
  const auto [rows, columns] = plane.area_of(piece.range);
  const index_range inner_rows = tiled_within(rows, plane.rows, plane.reach.rows, built.height);
  const index_range inner_columns = tiled_within(columns, plane.columns, plane.reach.columns, built.width);
  const std::uint64_t inner = inner_rows.size() * inner_columns.size();
  const grid rim = built.grid_of(piece.range.size() - inner, piece.where);
  const grid tiles = built.grid_of(inner / (built.height * built.width), piece.where);
  piece.launch(built.code, {rim.groups + tiles.groups, rim.group_size},
               {describe(plane.rows), describe(plane.columns), describe(rows.first), describe(rows.size()),
                describe(columns.first), describe(columns.size()), describe(inner_rows.first),
                describe(inner_rows.size()), describe(inner_columns.first), describe(inner_columns.size()),
                describe(rim.groups)});
}

}  // namespace yoke::detail
