// Fewer pairs for `group_by` to sort: each block's values are first combined by key. The blocks depend on the
// input alone, so floating-point totals repeat.
#include <algorithm>
#include <vector>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/engine/part.hpp>

#include "algorithms/elements.hpp"
#include "algorithms/grouping/small_tables.hpp"
#include "data/reduce/associativity.hpp"

namespace yoke::detail {
namespace {

constexpr std::uint64_t sampled_keys = 1 << 15;

// A block has so many pairs for each group, as far as that leaves enough blocks for the cores.
constexpr std::uint64_t usual_pairs_a_group = 128;
constexpr std::uint64_t fewest_pairs_a_group = 4;
constexpr std::uint64_t fewest_hashed_blocks = 16;
constexpr std::uint64_t longest_hashed_block = 1 << 26;

array_view concatenated(const std::vector<block_groups>& blocks, std::vector<std::byte> block_groups::* field,
                        std::size_t element_size) {
  std::uint64_t bytes = 0;
  for (const block_groups& each : blocks) bytes += (each.*field).size();
  array_view all = fresh_line(bytes / element_size, element_size);
  std::byte* next = host_address(all);
  for (const block_groups& each : blocks) next = std::ranges::copy(each.*field, next).out;
  all.data->mark_written(nullptr, all.range());
  return all;
}

std::optional<sort_arrays> totals_on_the_cores(const plan& steps, const grouping& pairs) {
  const std::uint64_t size = pairs.keys->size;
  const blocking samples{{1, size}, {1, sampled_keys}};
  std::uint64_t grain = 1;
  std::vector<block_groups> results;
  const auto on_core = [&](index_range part) {
    const std::shared_ptr<void> totals =
        room_for(std::min(grain * sampled_keys, size), pairs.fold->facts.size);
    for (; !part.empty(); part.first += grain) {
      results[part.first / grain] = pairs.groups_in(
          samples.elements_of({part.first, std::min(part.first + grain, part.last)}), totals.get());
    }
  };
  const auto on_device = [](const launch_piece&) { return launch_shape(); };
  pass work{.code = &steps.program_from(*pairs.keys->programs, {+hashing_pass}, [] { return std::nullopt; }),
            .blocks = samples,
            .operands = steps.inputs(),
            .on_core = on_core,
            .on_device = on_device};

  fetch_to_host(steps.run(), work, work.all_blocks());
  const std::uint64_t groups = pairs.estimated_groups(sampled_keys);
  const std::uint64_t longest =
      std::min(std::max(size / fewest_hashed_blocks, std::min(size, sampled_keys)), longest_hashed_block);
  if (fewest_pairs_a_group * groups > longest) return std::nullopt;
  work.grain = grain = divide_up(std::min(usual_pairs_a_group * groups, longest), sampled_keys);

  results.resize(divide_up(samples.count(), grain));
  if (pairs.keys->is_portable && pairs.fold->facts.is_portable) {
    steps.execute_for_want_of_a_gpu(work);
  } else {
    steps.execute(work);
  }
  return sort_arrays{concatenated(results, &block_groups::keys, pairs.key_type.bytes),
                     concatenated(results, &block_groups::totals, pairs.fold->facts.size)};
}

}  // namespace

std::optional<sort_arrays> totals_of_blocks(const element_source& keys, scalar_type type,
                                            const operand_list& inputs, const folding& fold,
                                            group_fold combine_groups, program_cache& programs) {
  operand_list both = inputs;
  std::ranges::copy(keys.operands, std::back_inserter(both));
  const plan steps("group_by", std::move(both));
  if (keys.size == 0) return std::nullopt;
  check_associative(steps, fold, {.length = keys.size});
  const grouping pairs{&keys, type, &fold, combine_groups};
  return keys.is_portable && fold.facts.is_portable && steps.belongs_on_devices(steps.inputs())
             ? totals_in_small_tables(pairs, inputs, programs)
             : totals_on_the_cores(steps, pairs);
}

}  // namespace yoke::detail
