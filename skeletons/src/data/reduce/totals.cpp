// Describing the pass.
#include "data/reduce/totals.hpp"

#include "data/reduce/on_core.hpp"
#include "data/reduce/on_device.hpp"

namespace yoke::detail {
namespace {

fold_facts facts_of_totals(fold_facts facts, const reduction_layout& layout) {
  const std::uint64_t in_a_line = layout.blocks_a_line();
  facts.shape = layout.by_column ? extent{in_a_line, layout.lines} : extent{layout.lines, in_a_line};
  facts.checks_reads = has_captured_array(facts.of_operation);
  facts.reads_subtrees = facts.reads_leaves = false;
  facts.loop = nullptr;
  return facts;
}

}  // namespace

std::vector<std::byte> bytes_of_start(const fold_facts& sums) {
  const auto* const start = static_cast<const std::byte*>(sums.start);
  return start != nullptr ? std::vector(start, start + sums.size) : std::vector<std::byte>(sums.size);
}

operand_list with_operation(std::span<const operand> operands, const fold_facts& sums) {
  operand_list all(operands.begin(), operands.end());
  all.insert(all.end(), sums.of_operation.begin(), sums.of_operation.end());
  return all;
}

block_totals::block_totals(const folding& source, const reduction_layout& layout, bool is_for_the_host)
    : folding(facts_of_totals(source.facts, layout)), source_(&source) {
  const auto shape = tensor_shape::of({facts.shape.rows, facts.shape.columns});
  if (is_for_the_host || !facts.is_portable) {
    on_host_ = source.make_array(facts.shape.size());
    view_ = borrow(on_host_.get(), facts.size, shape.size(), shape);
  } else {
    view_ = array_view::fresh(shape, facts.size);
  }
}

void reduce_blocks(plan& steps, const folding& fold, const reduction_layout& layout, bool takes_start,
                   const array_view& totals, const array_view* earlier) {
  const tuning& tuned = steps.tuned();
  const fold_facts& sums = fold.facts;
  const operand input{operand_access::by_element, earlier};
  const std::array own{
      input, operand{.value = {static_cast<const std::byte*>(sums.start), takes_start ? sums.size : 0}},
      operand{.use = operand_access::combined, .array = &totals, .holds_numbers = sums.is_number},
      operand{operand_access::scratch}};
  const reduction_launch launch(tuned, sums, layout,
                                earlier != nullptr ? std::span(&input, 1) : steps.inputs());
  const auto on_core = [&](index_range blocks) {
    reduce_on_core(tuned, fold, layout, takes_start, blocks, host_elements<std::byte>(totals));
  };
  const auto on_device = [&](const launch_piece& piece) { return launch.shape_of(piece); };
  const program_cache::variant variant{0,           layout.by_column,  earlier != nullptr,
                                       takes_start, sums.checks_reads, layout.lines == 1};
  const operand_list of_totals = earlier != nullptr ? with_operation(own, sums) : operand_list();
  const pass work{
      .code =
          &steps.program_from(sums.cache->programs, variant, [&] { return launch.write(fold, takes_start); }),
      .blocks = layout.blocks(),
      .grain = reduction_grain(tuned, sums, layout),
      .operands =
          earlier != nullptr ? of_totals : steps.inputs_and(std::span(own).subspan(takes_start ? 1 : 2)),
      .checks_reads = sums.checks_reads,
      .on_core = on_core,
      .on_device = on_device,
      .most_blocks_a_launch = launch.most_blocks_a_launch()};
  earlier != nullptr ? steps.execute_after(work) : steps.execute(work);
}

}  // namespace yoke::detail
