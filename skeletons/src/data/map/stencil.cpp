// The largest tile whose windows fit, in the nearest memory that has room for one.
#include "data/map/stencil.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/error.hpp>
#include <yoke/skeletons/data/detail/window_node.hpp>

namespace yoke::detail {
namespace {

constexpr std::string_view register_stencil_text =
#include "stencil_in_registers.cl.inc"
    ;
constexpr std::string_view tiled_stencil_text =
#include "stencil_in_tiles.cl.inc"
    ;

constexpr std::size_t largest_window = 16384;  // in elements
constexpr std::size_t largest_window_bytes = 128 << 10;
constexpr std::size_t register_size = 4;

// The slot of the tile's longest side other than its columns, if that is more than 1.
std::size_t longest_outer_slot(const coordinates& tile) {
  const auto* const longest = std::max_element(tile.begin(), tile.begin() + column_slot);
  return *longest > 1 ? static_cast<std::size_t>(longest - tile.begin()) : column_slot;
}

void append(std::vector<std::uint64_t>& numbers, std::initializer_list<coordinates> more) {
  for (const coordinates& each : more) numbers.insert(numbers.end(), each.begin(), each.end());
}

}  // namespace

void check_window(std::string_view operation, const window_form& form, const tensor_shape& shape) {
  if (shape.rank == 1 && form.reach[row_slot] != 0)
    throw argument_error(fmt::format("{}: a vector's radius has no rows", operation));
  const std::size_t most = std::min(largest_window, largest_window_bytes / form.element_size);
  if (std::ranges::max(form.reach) > most || product_of(with_halo({1, 1, 1, 1}, form.reach)) > most) {
    throw argument_error(fmt::format("{}: a radius of ({}) has a window of over {} elements; use whole()",
                                     operation, as_typed(std::span(form.reach).last(shape.rank), ", "),
                                     most));
  }
}

stencil_launch::stencil_launch(const tuning& tuned, const elementwise& work, std::span<const operand> inputs)
    : tuned_(&tuned),
      work_(&work),
      sizes_(work.loop->shape.sizes),
      reach_(reach_of(inputs)),
      bytes_a_place_(bytes_a_place(inputs)) {
  std::size_t largest = 1;
  for (const operand& each : inputs)
    largest = std::max(largest, each.window != nullptr ? each.window->element_size : 0);
  if (largest != bytes_a_place_) {
    check_window("map, whose windows count as one", {reach_, 0, largest}, work.loop->shape);
    padding_ = largest * inputs.size();
  }
  if (const std::size_t usual = tuned.kernels.register_window_bytes;
      fits_registers(largest, usual) || fits_registers(largest, usual + usual / 2)) {
    place_ = window_place::registers;
  } else if (fits_group_memory()) {
    place_ = window_place::group_memory;
  }
}

// Small elements go four abreast, to store whole words. Offsets that need checks are not constants, and a
// window that they index could not stay in registers.
bool stencil_launch::fits_registers(std::size_t element_size, std::size_t most_bytes) {
  const kernel_tuning& tuned = tuned_->kernels;
  const auto side = [&](std::size_t slot) { return sizes_[slot] > 1 ? tuned.register_rows : 1; };
  tile_ = {1, reach_[1] != 0 ? side(1) : 1, side(row_slot), element_size <= register_size ? 4U : 1U};
  while (product_of(with_halo(tile_, reach_)) * std::max(element_size, register_size) > most_bytes) {
    if (longest_outer_slot(tile_) == column_slot) return false;
    --tile_[longest_outer_slot(tile_)];
  }
  return !work_->checks_reads && std::ranges::max(reach_) <= tuned.register_radius;
}

// If not, it leaves the largest tile, for scratch.
bool stencil_launch::fits_group_memory() {
  const kernel_tuning& tuned = tuned_->kernels;
  const bool is_flat = reach_[1] == 0 && reach_[row_slot] == 0;
  coordinates full{1, 1, 1, std::min(is_flat ? 256U : 32U, tuned.stencil_tile)};
  const std::size_t deep = reach_[1] != 0 && sizes_[1] > 1 ? 1 : row_slot;
  const std::size_t tall = sizes_[row_slot] > 1 ? row_slot : sizes_[deep] > 1 ? deep : column_slot;
  while (product_of(full) < tuned.stencil_tile)
    full[sizes_[deep] > 1 && 2 * full[deep] < full[tall] ? deep : tall] *= 2;
  for (tile_ = full; product_of(tile_) >= std::min(tuned.group_size, tuned.stencil_tile);
       tile_[longest_outer_slot(tile_)] /= 2) {
    if (product_of(with_halo(tile_, reach_)) * bytes_a_place_ + padding_ <= tuned.group_memory) return true;
  }
  tile_ = full;
  return false;
}

program_cache::variant stencil_launch::variant(const map_outputs& outputs) const noexcept {
  return {work_->checks_reads, outputs.strided(), 1, sizes_[1] > 1, sizes_[row_slot] > 1};
}

std::optional<kernel> stencil_launch::write(const map_outputs& outputs) const {
  kernel_writer writer(tuned_->kernels, place_ == window_place::registers ? tile_[column_slot] : 1,
                       work_->checks_reads);
  const std::optional<typed_text> value = outputs.write(writer, *work_);
  if (!value) return std::nullopt;
  writer.scratch("yoke_windows");
  if (place_ == window_place::registers) {
    if (reach_[1] == 0) writer.set_group_size(tuned_->kernels.group_size / 2);
    writer.tile_windows(tile_, {});
    return writer.build(value->value, value->type, register_stencil_text, "yoke_stencil");
  }
  writer.tile_windows(tile_, place_ == window_place::scratch ? "YOKE_GLOBAL" : "YOKE_LOCAL");
  if (place_ == window_place::scratch) writer.define_macro("YOKE_WINDOWS_IN_SCRATCH", "");
  return writer.build(value->value, value->type, tiled_stencil_text, "yoke_stencil");
}

// The inner box is whole tiles that keep the radius from every edge. Its columns are whole packs from the
// corner.
launch_shape stencil_launch::shape_in_registers(const box& own, std::size_t group_size) const {
  box inner;
  for (std::size_t slot = 0; slot < max_rank; ++slot) {
    const std::uint64_t corner = own.corner[slot];
    inner.corner[slot] =
        corner + round_up(std::max(corner, reach_[slot]) - corner, slot == column_slot ? tile_[slot] : 1);
    const std::uint64_t end =
        std::min(corner + own.sizes[slot], sizes_[slot] - std::min(sizes_[slot], reach_[slot]));
    inner.sizes[slot] = index_range{inner.corner[slot], end}.size() / tile_[slot] * tile_[slot];
  }
  if (inner.size() == 0) inner = {own.corner, {}};
  const std::uint64_t rim_groups = divide_up(own.size() - inner.size(), group_size);
  const std::uint64_t tiles = inner.size() / product_of(tile_);
  const std::uint64_t groups = rim_groups + divide_up(tiles, group_size);
  const std::uint64_t rim_shift = rim_groups != 0 ? std::bit_width(groups / rim_groups) - 1 : 0;
  launch_shape made{groups, {rim_groups, rim_shift, tiles}};
  append(made.numbers, {own.corner, own.sizes, inner.corner, inner.sizes});
  return made;
}

// With windows in scratch, fewer groups take turns at the tiles.
launch_shape stencil_launch::shape_of(const launch_piece& piece) const {
  const box own = work_->loop->shape.first_box(piece.elements);
  if (place_ == window_place::registers) return shape_in_registers(own, piece.group_size);
  coordinates tiles{};
  std::ranges::transform(own.sizes, tile_, tiles.begin(), divide_up);
  launch_shape made{product_of(tiles), {product_of(tiles)}};
  append(made.numbers, {own.corner, own.sizes, tiles});
  if (place_ == window_place::scratch) {
    const std::uint64_t bytes = product_of(with_halo(tile_, reach_)) * bytes_a_place_ + padding_;
    made.groups = std::min(made.groups, divide_up(tuned_->scratch_bytes / 4, bytes));
    made.scratch_bytes = made.groups * bytes;
  }
  return made;
}

}  // namespace yoke::detail
