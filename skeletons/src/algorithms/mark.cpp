// The pass that makes a mask. The host wants the number of set bits, so each block's count goes straight
// there.
#include <algorithm>
#include <cstring>
#include <numeric>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/skeletons/algorithms/detail/mask.hpp>

#include "algorithms/eight.hpp"
#include "algorithms/elements.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view mark_text =
#include "mark.cl.inc"
    ;

constexpr std::uint64_t flags_a_chunk = 2048;
constexpr window_form one_back{{1, 1, 1, 1}};

// Turns each eight flags into a byte, and returns how many are set. The product brings each flag to its bit
// of the top byte.
std::uint64_t pack_flags(const std::uint8_t* flags, std::uint64_t count, std::uint8_t* bits) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t set = 0;
  run_on_core([&set, flags, count, bits] {
    const auto pack = [&](std::uint64_t at, std::size_t size) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, flags + at, size);
      bits[at / 8] = static_cast<std::uint8_t>(eight * 0x0102040810204080 >> 56);
    };
    for (std::uint64_t at = 0; at + 8 <= count; at += 8) pack(at, 8);
    if (count % 8 != 0) pack(count / 8 * 8, count % 8);
    set = std::accumulate(flags, flags + count, std::uint16_t{0},
                          std::plus<std::uint16_t>());  // NOLINT(modernize-use-transparent-functors)
  });
  return set;
}

std::optional<kernel> write_mark(const kernel_tuning& tuned, const element_source& source, const marking* how,
                                 bool checks_reads) {
  if (!source.is_portable || (how != nullptr && how->programs == nullptr)) return std::nullopt;
  eight_writer writer(tuned, source, source.operands, checks_reads);
  writer.define_marks(how);
  writer.define_macro("YOKE_BITS", writer.output(stored_type_of<std::uint8_t>()));
  writer.define_macro("YOKE_COUNTS", writer.output(stored_type_of<std::uint64_t>()));
  return writer.build_around(mark_text, "yoke_mark");
}

// clang-format off
constexpr auto bit_ahead = YOKE_FN((array<uint8_t> bits, uint64_t position, uint64_t size) {
  return (uint8_t)(position < size ? bits.unchecked(position / 8) >> position % 8 & 1 : 0);
});
// clang-format on

}  // namespace

operand_list operands_for(const element_source& source, const marking* how) {
  operand_list all = source.operands;
  if (how != nullptr) all.insert(all.end(), how->of_function.begin(), how->of_function.end());
  return all;
}

mask make_mask(std::string_view name, const element_source& source, const marking* how) {
  plan steps(name, operands_for(source, how));
  const bool checks_reads = source.checks_reads || (how != nullptr && has_captured_array(how->of_function));
  const tuning& tuned = steps.tuned();
  const std::uint64_t size = source.size;
  const std::uint64_t unit = std::max<std::uint64_t>(grain_for(tuned, size), widest_load);
  mask made{size, round_up(divide_up(size, tuned.most_blocks), unit), fresh_line(divide_up(size, 8), 1)};
  if (size == 0) return made;

  const blocking blocks{{1, size}, {1, made.block}};
  made.set_before.resize(blocks.count() + 1);
  const array_view counts =
      borrow(&made.set_before[1], sizeof(std::uint64_t), blocks.count(), tensor_shape::of({blocks.count()}));
  const auto on_core = [&](index_range part) {
    const std::uint64_t chunk =
        std::min(flags_a_chunk, round_up(divide_up(tuned.chunk_bytes, source.element_size), 8));
    const std::shared_ptr<void> room = room_for(chunk + 1, source.element_size);
    alignas(64) std::array<std::uint8_t, flags_a_chunk> flags;
    for (const std::uint64_t number : part) {
      std::uint64_t set = 0;
      for (index_range left = blocks.elements_of({number, number + 1}); !left.empty(); left.first += chunk) {
        const index_range own{left.first, std::min(left.first + chunk, left.last)};
        if (how != nullptr) how->on_core(own, room.get(), flags.data());
        const void* const found = how != nullptr ? flags.data() : source.elements(own, flags.data());
        set += pack_flags(static_cast<const std::uint8_t*>(found), own.size(),
                          host_elements<std::uint8_t>(made.bits) + own.first / 8);
      }
      made.set_before[number + 1] = set;
    }
  };
  const auto on_device = [&](const launch_piece& piece) {
    return launch_shape{piece.blocks.size(), {size, made.block}};
  };
  program_cache& programs = how != nullptr && how->programs != nullptr ? *how->programs : *source.programs;
  program& code = steps.program_from(programs, {+marking_pass, checks_reads, how != nullptr},
                                     [&] { return write_mark(tuned.kernels, source, how, checks_reads); });

  if (how != nullptr && how->of_neighbours) read_with_halos(steps.inputs_to_add_to());
  const auto bytes = [&](index_range part) { return made.bytes_of(part); };
  const block_ranges own_bytes = bytes;
  steps.execute({.code = &code,
                 .blocks = blocks,
                 .operands = steps.inputs_and(
                     {{.use = operand_access::window, .window = &one_back},
                      {.use = operand_access::written, .array = &made.bits, .ranges = &own_bytes},
                      {.use = operand_access::combined, .array = &counts, .holds_numbers = true}}),
                 .checks_reads = checks_reads,
                 .on_core = on_core,
                 .on_device = on_device});
  std::partial_sum(made.set_before.begin(), made.set_before.end(), made.set_before.begin());
  return made;
}

vector<std::uint8_t> flags_of(const mask& marks, std::uint64_t ahead) {
  return map(bit_ahead, whole_node<std::uint8_t>(watched_array(marks.bits)), indices(marks.size) + ahead,
             marks.size);
}

}  // namespace yoke::detail
