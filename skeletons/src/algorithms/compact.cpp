// The pass that stores the marked elements. The mask's counts say where each block's go, so any processor can
// do any block.
#include <algorithm>
#include <bit>
#include <cstring>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/skeletons/algorithms/detail/mask.hpp>

#include "algorithms/eight.hpp"
#include "algorithms/elements.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view compact_text =
#include "compact.cl.inc"
    ;

constexpr std::uint64_t word_bits = 64;
constexpr std::uint64_t words_a_chunk = 32;

// Returns where the next element goes.
std::byte* copy_marked(const std::byte* from, std::size_t element_size, std::span<const std::uint64_t> words,
                       std::byte* to) {
  with_size(element_size, [&](auto size) {
    run_on_core([&to, from, words, size] {
      const std::byte* own = from;
      std::byte* next = to;
      for (std::uint64_t word : words) {
        for (; word != 0; word &= word - 1, next += size)
          std::memcpy(next, own + static_cast<std::size_t>(std::countr_zero(word)) * size, size);
        own += word_bits * size;
      }
      to = next;
    });
  });
  return to;
}

// A chunk with nothing marked is not computed.
void compact_on_core(const tuning& tuned, const element_source& source, const mask& marks, bool wanted,
                     index_range left, std::byte* to) {
  const std::uint64_t chunk =
      word_bits * std::min(words_a_chunk, divide_up(tuned.chunk_bytes, word_bits * source.element_size));
  const std::shared_ptr<void> room = room_for(chunk, source.element_size);
  for (; !left.empty(); left.first += chunk) {
    const index_range own{left.first, std::min(left.first + chunk, left.last)};
    std::array<std::uint64_t, words_a_chunk> all{};
    const std::span words = std::span(all).first(divide_up(own.size(), word_bits));
    std::memcpy(words.data(), host_address(marks.bits, own.first / 8), divide_up(own.size(), 8));
    for (std::uint64_t& each : words) each = wanted ? each : ~each;
    words.back() &= UINT64_MAX >> -own.size() % word_bits;
    if (std::ranges::count(words, 0U) != std::ssize(words))
      to = copy_marked(static_cast<const std::byte*>(source.elements(own, room.get())), source.element_size,
                       words, to);
  }
}

std::optional<kernel> write_compact(const kernel_tuning& tuned, const element_source& source) {
  if (!source.is_portable) return std::nullopt;
  eight_writer writer(tuned, source);
  writer.define_macro("YOKE_BITS", writer.ranged_input(stored_type_of<std::uint8_t>()));
  writer.define_macro("YOKE_SET_BEFORE", writer.table(stored_type_of<std::uint64_t>()));
  writer.define_macro("YOKE_KEPT", writer.output(writer.type()));
  if (8 * source.element_size * tuned.group_size <= tuned.group_memory / 2)
    writer.define_macro("YOKE_STAGES", "");
  return writer.build_around(compact_text, "yoke_compact");
}

template <class Position>
array_view positions_as(std::string_view name, const mask& marks) {
  array_view found = fresh_line(marks.count(), sizeof(Position));
  const auto all = positions_in<1>(tensor_shape::of({marks.size}));
  compact(name, typed_source<Position, std::remove_const_t<decltype(all)>>(all), marks, true, found);
  return found;
}

}  // namespace

void compact(std::string_view name, const element_source& source, const mask& marks, bool wanted,
             const array_view& target) {
  plan steps(name, source.operands);
  if (target.shape.size() == 0) return;
  const blocking blocks{{1, marks.size}, {1, marks.block}};
  const auto kept_before = [&](std::uint64_t block) {
    return wanted ? marks.set_before[block]
                  : std::min(block * marks.block, marks.size) - marks.set_before[block];
  };
  const auto bytes = [&](index_range part) { return marks.bytes_of(part); };
  const auto kept = [&](index_range part) {
    return index_range{kept_before(part.first), kept_before(part.last)};
  };
  const block_ranges own_bytes = bytes;
  const block_ranges own_results = kept;
  const array_view set_before = borrow(marks.set_before.data(), sizeof(std::uint64_t), blocks.count(),
                                       tensor_shape::of({blocks.count()}));

  const auto on_core = [&](index_range part) {
    compact_on_core(steps.tuned(), source, marks, wanted, blocks.elements_of(part),
                    host_address(target, kept_before(part.first)));
  };
  const auto on_device = [&](const launch_piece& piece) {
    return launch_shape{piece.blocks.size(), {marks.size, marks.block, wanted ? 0U : UINT8_MAX}};
  };
  steps.execute({.code = &steps.program_from(*source.programs,
                                             {+compacting_pass, source.checks_reads, source.element_size},
                                             [&] { return write_compact(steps.tuned().kernels, source); }),
                 .blocks = blocks,
                 .operands = steps.inputs_and(
                     {{.use = operand_access::by_element, .array = &marks.bits, .ranges = &own_bytes},
                      {operand_access::whole, &set_before},
                      {.use = operand_access::written, .array = &target, .ranges = &own_results}}),
                 .checks_reads = source.checks_reads,
                 .on_core = on_core,
                 .on_device = on_device});
}

array_view positions_of(std::string_view name, const mask& marks) {
  return marks.size <= UINT32_MAX ? positions_as<std::uint32_t>(name, marks)
                                  : positions_as<std::uint64_t>(name, marks);
}

}  // namespace yoke::detail
