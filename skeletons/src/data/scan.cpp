// The plan of a scan. Blocks are reduced, their totals are scanned, and then each block is scanned from its
// carry, so any processor can do any block. A CUDA device that has it all needs only one pass.
#include <array>
#include <vector>

#include <yoke/core/detail/arithmetic.hpp>

#include "data/reduce/associativity.hpp"
#include "data/reduce/on_device.hpp"
#include "data/reduce/totals.hpp"
#include "data/scan/on_core.hpp"
#include "data/scan/on_device.hpp"

namespace yoke::detail {
namespace {

enum scan_program : std::uint8_t { of_blocks, of_totals, at_once };

bool scan_at_once(plan& steps, const folding& fold, const scanning& how, const array_view& target) {
  const fold_facts& sums = fold.facts;
  const kernel_tuning& tuned = steps.tuned().kernels;
  const operand output{operand_access::written, &target};
  if (!how.is_portable || sums.size > largest_cuda_scan_sum || tuned.group_size < tuned.look_back_window)
    return false;
  const std::optional<device> gpu = steps.sole_cuda_device(steps.inputs_and({output}), sums.shape.size());
  if (!gpu) return false;

  const std::vector<std::byte> start = bytes_of_start(sums);
  const auto write = [&] { return std::optional(write_cuda_scan(tuned, fold, how, steps.inputs())); };
  return steps.execute_at_once(
      {.code = &steps.program_from(*how.programs, {+at_once, sums.checks_reads}, write),
       .blocks = {sums.shape},
       .operands = steps.inputs_and({{.value = start}, output, {operand_access::scratch}}),
       .checks_reads = sums.checks_reads,
       .on_core = [](index_range) {},
       .on_device = [&](const launch_piece&) { return cuda_scan_shape(tuned, sums, steps.inputs()); },
       .most_blocks_a_launch = round_up(sums.shape.size(), widest_load)},
      *gpu);
}

// Over the plan's inputs; or for `of_totals`, over its own target.
void scan_blocks(plan& steps, const block_scan& work, scan_program which) {
  const tuning& tuned = steps.tuned();
  const fold_facts& sums = work.fold->facts;
  const std::vector<std::byte> start = bytes_of_start(sums);
  const std::array own{operand{operand_access::by_element, work.target}, operand{.value = start},
                       operand{operand_access::whole, work.totals},
                       operand{operand_access::written, work.target}, operand{operand_access::scratch}};
  const std::size_t group_size = group_size_for(tuned.kernels, sums);
  const std::size_t scratch_a_block = keeps_tile_in_scratch(tuned.kernels, sums) ? group_size * sums.size : 0;
  const auto write = [&] {
    return write_block_scan(tuned.kernels, *work.fold, *work.how,
                            which == of_totals ? std::span(own).first(1) : steps.inputs());
  };
  const auto on_core = [&](index_range blocks) { scan_on_core(tuned, work, blocks); };
  const auto on_device = [&](const launch_piece& piece) {
    return launch_shape{piece.blocks.size(),
                        {sums.shape.size(), work.block, work.is_exclusive ? 1U : 0U},
                        piece.blocks.size() * scratch_a_block};
  };
  const operand_list on_totals = which == of_totals ? with_operation(own, sums) : operand_list();
  const pass described{
      .code = &steps.program_from(*work.how->programs, {+which, sums.checks_reads}, write),
      .blocks = {{1, sums.shape.size()}, {1, work.block}},
      .operands = which == of_totals ? on_totals : steps.inputs_and(std::span(own).subspan(1)),
      .checks_reads = sums.checks_reads,
      .on_core = on_core,
      .on_device = on_device};
  which == of_totals ? steps.execute_after(described) : steps.execute(described);
}

void scan_in_blocks(plan& steps, const folding& fold, const scanning& how, const reduction_layout& layout,
                    const array_view& target) {
  const block_totals totals(fold, layout, false);
  reduce_blocks(steps, fold, layout, false, totals.view());

  scanning of_sums = how;
  const auto write_sum = [&](kernel_writer&) { return typed_text{"(a)", fold.type()}; };
  of_sums.write_result = write_sum;
  of_sums.stores_sums = true;
  of_sums.is_portable = fold.facts.is_portable;
  const array_view none = totals.view().rows({0, 0});
  scan_blocks(steps, {&totals, &of_sums, layout.of_totals(fold.facts).block, false, &none, &totals.view()},
              of_totals);
  scan_blocks(steps, {&fold, &how, layout.block, fold.facts.start != nullptr, &totals.view(), &target},
              of_blocks);
}

}  // namespace

void scan(plan& steps, const folding& fold, const scanning& how, const array_view& target) {
  array_view place = steps.place_for(target, fold.facts.checks_reads);
  if (!place.is_dense()) place = target.successor(target.shape);
  if (fold.facts.shape.size() == 0) return;
  const auto layout = reduction_layout::of(steps.tuned(), fold.facts, false, 1, fold.facts.shape.size());
  check_associative(steps, fold, layout);
  if (!scan_at_once(steps, fold, how, place)) scan_in_blocks(steps, fold, how, layout, place);
  steps.deliver(place, target);
}

}  // namespace yoke::detail
