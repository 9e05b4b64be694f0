// Building and launching the map, fold and scan kernels.
#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include <yoke/skeletons/data/reduce.hpp>
#include <yoke/skeletons/data/scan.hpp>
#include <yoke/skeletons/data/tie.hpp>

#include "data/tuning.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view map_text =
#include "map.cl.inc"
    ;
constexpr std::string_view fold_text =
#include "fold.cl.inc"
    ;
constexpr std::string_view tie_text =
#include "tie.cl.inc"
    ;
constexpr std::string_view fold_columns_text =
#include "fold_columns.cl.inc"
    ;
constexpr std::string_view scan_text =
#include "scan.cl.inc"
    ;

std::size_t define_group(device_code& code, const stored_type& type, const std::string& combined) {
  const std::size_t group_size =
      std::bit_floor(std::clamp<std::size_t>(tuning::local_bytes / type.size, 1, tuning::group_size));
  code.define_constant("yoke_group_size", group_size);
  code.define_macro("YOKE_COMBINE(a, b)", combined);
  return group_size;
}

grid group_a_block(const built_kernel& built, const device_piece& piece, std::uint64_t block) {
  return {(piece.range.size() + block - 1) / block, built.group_size_on(piece.where)};
}

}  // namespace

built_kernel build_map(device_code& code, const std::string& value, const stored_type& type) {
  code.target(type);
  return {code.build(value, type, map_text, "yoke_map"), code.width(), tuning::group_size};
}

void launch_map(const built_kernel& built, const device_piece& piece) {
  piece.launch(built.code, built.grid_of((piece.range.size() + built.width - 1) / built.width, piece.where));
}

built_kernel build_tie(device_code& code, const std::string& value, const stored_type& type,
                       std::span<const stored_field> fields) {
  std::string stores;
  for (const auto& [field, offset] : fields) {
    stores += fmt::format("{} = *(const {}*)(bytes + {}); ", code.further_target(field), field.name, offset);
  }
  code.define_macro("YOKE_STORE_FIELDS(bytes, at)", stores);
  return {code.build(value, type, tie_text, "yoke_tie"), code.width(), tuning::group_size};
}

built_kernel build_fold(device_code& code, const std::string& value, const stored_type& type,
                        const std::string& combined, bool commutes) {
  const std::size_t group_size = define_group(code, type, combined);
  code.define_constant("yoke_commutes", commutes ? 1 : 0);
  return {code.build(value, type, fold_text, "yoke_fold"), code.width(), group_size};
}

void launch_fold(const built_kernel& built, const device_piece& piece, std::uint64_t block,
                 std::span<std::byte> totals) {
  piece.launch(built.code, group_a_block(built, piece, block),
               {describe(block), {.download = totals, .is_written_once = true}});
}

built_kernel build_column_fold(device_code& code, const std::string& value, const stored_type& type,
                               const std::string& combined) {
  const std::size_t group_size = define_group(code, type, combined);
  return {code.build(value, type, fold_columns_text, "yoke_fold_columns"), 1, group_size};
}

void launch_column_fold(const built_kernel& built, const device_piece& piece, std::uint64_t band,
                        std::uint64_t columns, std::span<std::byte> totals) {
  const std::uint64_t bands = (piece.range.size() + band - 1) / band;
  piece.launch(built.code, built.grid_of(bands * columns, piece.where),
               {describe(band), describe(columns), out(totals)});
}

std::uint64_t band_size_for(extent shape) noexcept {
  const std::uint64_t bands = std::max(tuning::fewest_blocks, tuning::column_work_items / shape.columns);
  return std::max((shape.rows + bands - 1) / bands, tuning::shortest_band) * shape.columns;
}

built_kernel build_scan(device_code& code, const std::string& value, const stored_type& type,
                        const std::string& combined, const stored_type& target, const std::string& result) {
  code.target(target);
  const std::size_t group_size = define_group(code, type, combined);
  code.define_constant(
      "yoke_run",
      std::max(code.width(), std::bit_floor(tuning::scan_run_bytes / std::max<std::size_t>(type.size, 4))));
  code.define_macro("YOKE_RESULT(a)", result);
  return {code.build(value, type, scan_text, "yoke_scan"), code.width(), group_size};
}

void launch_scan(const built_kernel& built, const device_piece& piece, std::uint64_t block,
                 std::span<const std::byte> carries, bool is_exclusive) {
  const int exclusive = is_exclusive ? 1 : 0;
  piece.launch(built.code, group_a_block(built, piece, block),
               {describe(block), in(carries), describe(exclusive)});
}

std::size_t built_kernel::group_size_on(device where) const {
  return std::min(group_size, code.max_group_size(where));
}

grid built_kernel::grid_of(std::uint64_t work_items, device where) const {
  const std::size_t size = group_size_on(where);
  return {(work_items + size - 1) / size, size};
}

}  // namespace yoke::detail
