// One pass fills a table for each block, and two more close the gaps between the tables' entries.
#include "algorithms/grouping/small_tables.hpp"

#include <algorithm>
#include <bit>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/skeletons/algorithms/detail/tagged.hpp>

#include "algorithms/elements.hpp"
#include "algorithms/ranks.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view groups_text =
#include "groups.cl.inc"
    ;

constexpr std::uint64_t table_group_size = 32;
constexpr std::uint64_t most_slots = 256;
constexpr std::uint64_t fewest_pairs_a_slot = 16;

// A table takes a quarter of what a group may have, since the groups are small and many must run at once.
std::uint64_t slots_for(const kernel_tuning& tuned, const grouping& pairs) {
  const std::uint64_t entry = pairs.fold->facts.size + 2 * pairs.key_type.bytes + 3 * sizeof(std::uint32_t);
  const std::uint64_t entries = tuned.group_memory / 4 / entry;
  return std::min(std::bit_floor(entries - std::min(entries, table_group_size)), most_slots);
}

kernel write_tables(const kernel_tuning& tuned, const grouping& pairs, bool checks_reads) {
  kernel_writer writer(tuned, 1, checks_reads);
  writer.set_group_size(table_group_size);
  const typed_text value{pairs.fold->write_element(writer), pairs.fold->type()};
  const typed_text key = pairs.keys->write(writer);
  const typed_text both = write_tagged(writer, value, key);
  writer.define_type("yoke_total", value.type);
  writer.define_type("yoke_key", key.type);
  writer.define_type("yoke_bits", opaque_type(key.type.size));
  writer.define_macro("YOKE_KEYS", writer.output(opaque_type(key.type.size)));
  writer.define_macro("YOKE_TOTALS", writer.output(value.type));
  writer.define_macro("YOKE_COUNTS", writer.output(stored_type_of<std::uint32_t>()));
  writer.define_macro("YOKE_COMBINE(a, b)", pairs.fold->write_operation(writer));
  writer.define_constant("yoke_slots", slots_for(tuned, pairs));
  define_rank(writer, key.type.size);
  return writer.build(both.value, both.type, groups_text, "yoke_groups");
}

class stored_source final : public element_source {
 public:
  explicit stored_source(const array_view& line) {
    static constinit program_cache cache;
    operands = {{operand_access::by_element, &line, &watch_}};
    programs = &cache;
    size = line.shape.size();
    element_size = line.data->element_size();
    is_portable = true;
    array_ = &line;
  }

  [[nodiscard]] typed_text write(kernel_writer& writer) const override {
    return {writer.element(opaque_type(element_size)), opaque_type(element_size)};
  }

 private:
  write_watch watch_;
};

sort_arrays without_gaps(const sort_arrays& tables, std::span<const std::uint32_t> counts) {
  mask used{tables.size(), tables.size() / counts.size(), fresh_line(tables.size() / 8, 1)};
  auto* bytes = host_elements<std::uint8_t>(used.bits);
  for (const std::uint64_t count : counts) {
    used.set_before.push_back(used.count() + count);
    for (std::uint64_t slot = 0; slot < used.block; slot += 8)
      *bytes++ = static_cast<std::uint8_t>((1U << (std::clamp(count, slot, slot + 8) - slot)) - 1);
  }
  used.bits.data->mark_written(nullptr, used.bits.range());
  const auto closed = [&](const array_view& line) {
    array_view made = fresh_line(used.count(), line.data->element_size());
    compact("group_by", stored_source(line), used, true, made);
    return made;
  };
  return {closed(tables.keys), closed(tables.values)};
}

}  // namespace

std::optional<sort_arrays> totals_in_small_tables(const grouping& pairs, const operand_list& inputs,
                                                  program_cache& programs) {
  std::optional<operand_list> both = in_one_kernel(inputs, pairs.keys->operands);
  if (!both) return std::nullopt;
  plan steps("group_by", with_operation(*both, pairs.fold->facts));
  const std::uint64_t size = pairs.keys->size;
  const std::uint64_t slots = slots_for(steps.tuned().kernels, pairs);
  const std::uint64_t block = std::max(round_up(divide_up(size, steps.tuned().most_tables), table_group_size),
                                       fewest_pairs_a_slot * slots);
  if (slots < widest_load || size < block) return std::nullopt;

  const blocking blocks{{1, size}, {1, block}};
  const sort_arrays tables{fresh_line(blocks.count() * slots, pairs.key_type.bytes),
                           fresh_line(blocks.count() * slots, pairs.fold->facts.size)};
  std::vector<std::uint32_t> counts(blocks.count());
  const array_view of_counts =
      borrow(counts.data(), sizeof(std::uint32_t), counts.size(), tensor_shape::of({counts.size()}));
  const auto slots_of = [&](index_range part) { return index_range{part.first * slots, part.last * slots}; };
  const block_ranges own_slots = slots_of;
  const auto on_core = [&](index_range part) {
    const std::shared_ptr<void> totals = room_for(block, pairs.fold->facts.size);
    for (const std::uint64_t number : part) {
      const block_groups own = pairs.groups_in(blocks.elements_of({number, number + 1}), totals.get());
      counts[number] = static_cast<std::uint32_t>(own.keys.size() / pairs.key_type.bytes);
      if (counts[number] > slots) continue;
      std::ranges::copy(own.keys, host_address(tables.keys, number * slots));
      std::ranges::copy(own.totals, host_address(tables.values, number * slots));
    }
  };
  const auto on_device = [&](const launch_piece& piece) {
    return with_unsigned(pairs.key_type.bytes, [&]<class Bits>(Bits /*zero*/) {
      const ranking<Bits> rank(number_order{pairs.key_type});
      return launch_shape{piece.blocks.size(), {size, block, rank.sign, rank.infinity, rank.last_positive}};
    });
  };
  const bool checks_reads = pairs.keys->checks_reads || pairs.fold->facts.checks_reads;
  const auto write = [&] { return std::optional(write_tables(steps.tuned().kernels, pairs, checks_reads)); };
  steps.execute({.code = &steps.program_from(programs, {checks_reads}, write),
                 .blocks = blocks,
                 .operands = steps.inputs_and(
                     {{.use = operand_access::written, .array = &tables.keys, .ranges = &own_slots},
                      {.use = operand_access::written, .array = &tables.values, .ranges = &own_slots},
                      {.use = operand_access::combined, .array = &of_counts, .holds_numbers = true}}),
                 .checks_reads = checks_reads,
                 .on_core = on_core,
                 .on_device = on_device});
  if (std::ranges::max(counts) > slots) return std::nullopt;
  return without_gaps(tables, counts);
}

}  // namespace yoke::detail
