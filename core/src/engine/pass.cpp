// A pass's geometry, and what its accesses allow.
#include <algorithm>
#include <bit>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/engine/pass.hpp>

namespace yoke::detail {

std::uint64_t blocking::across() const noexcept { return divide_up(shape.columns, block.columns); }

std::uint64_t blocking::count() const noexcept { return divide_up(shape.rows, block.rows) * across(); }

index_range blocking::elements_of(index_range blocks) const noexcept {
  if (blocks.empty() || block.size() == 1) return blocks;
  const std::uint64_t in_a_row = across();
  if (block.rows > 1) {
    const std::uint64_t band = block.rows * shape.columns;
    return {blocks.first / in_a_row * band, std::min(divide_up(blocks.last, in_a_row) * band, shape.size())};
  }
  const auto start_of = [&](std::uint64_t number) {
    return number / in_a_row * shape.columns + number % in_a_row * block.columns;
  };
  return {start_of(blocks.first), start_of(blocks.last)};
}

std::uint64_t blocking::block_from(std::uint64_t element) const noexcept {
  if (block.rows > 1) return divide_up(element, block.rows * shape.columns) * across();
  return element / shape.columns * across() + divide_up(element % shape.columns, block.columns);
}

std::uint64_t blocking::blocks_before(std::uint64_t element) const noexcept {
  if (element >= shape.size()) return count();
  if (block.rows > 1) return element / (block.rows * shape.columns) * across();
  return element / shape.columns * across() + element % shape.columns / block.columns;
}

bool has_captured_array(std::span<const operand> operands) noexcept {
  return std::ranges::any_of(
      operands, [](const operand& each) { return each.is_captured && each.use == operand_access::whole; });
}

bool has_host_function(std::span<const operand> operands) noexcept {
  return std::ranges::any_of(operands, [](const operand& each) {
    return each.use == operand_access::function && each.value.empty();
  });
}

void add_shape(operand_list& all, const tensor_shape& shape) {
  if (std::ranges::count(all, operand_access::shape, &operand::use) == 0)
    all.push_back({.use = operand_access::shape, .value = bytes_of(shape.sizes)});
}

void read_with_halos(operand_list& inputs) noexcept {
  for (operand& each : inputs) {
    if (each.use == operand_access::by_element) each.use = operand_access::with_halo;
  }
}

coordinates reach_of(std::span<const operand> operands) noexcept {
  coordinates farthest{};
  for (const operand& each : operands) {
    if (each.window != nullptr)
      std::ranges::transform(farthest, each.window->reach, farthest.begin(), std::ranges::max);
  }
  return farthest;
}

std::size_t bytes_a_place(std::span<const operand> operands) noexcept {
  std::size_t bytes = 0;
  for (const operand& each : operands) bytes += each.window != nullptr ? each.window->element_size : 0;
  return bytes;
}

std::uint64_t grain_for(const tuning& tuned, std::uint64_t size) noexcept {
  const std::uint64_t shortest = std::clamp<std::uint64_t>(size / tuned.fewest_blocks, 1, tuned.short_grain);
  return std::bit_floor(std::max(shortest, std::min(size / tuned.usual_grains, tuned.usual_block)));
}

// A function of whole arrays or of indices alone is usually costly, and wants as many work-items as it can
// get.
std::size_t pack_width(const kernel_tuning& tuned, std::span<const operand> operands,
                       std::size_t value_size) noexcept {
  std::size_t smallest = SIZE_MAX;
  std::size_t largest = value_size;
  for (const operand& each : operands) {
    if (each.use == operand_access::whole || each.window != nullptr) return 1;
    if (each.use != operand_access::by_element) continue;
    smallest = std::min(smallest, each.element_size());
    largest = std::max(largest, each.element_size());
  }
  return std::bit_floor(
      std::max<std::size_t>(std::min(widest_load / smallest, tuned.largest_pack / largest), 1));
}

bool would_spoil(const array_view& target, std::span<const operand> inputs) {
  return std::ranges::any_of(inputs, [&](const operand& each) {
    return each.is_input() && each.array->overlaps(target) &&
           (each.use == operand_access::with_halo || each.use == operand_access::whole ||
            !each.array->coincides_with(target));
  });
}

bool is_read(const array_view& target, std::span<const operand> inputs) {
  return std::ranges::any_of(
      inputs, [&](const operand& each) { return each.is_input() && each.array->overlaps(target); });
}

}  // namespace yoke::detail
