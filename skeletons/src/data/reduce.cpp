// The plans of the reductions: a pass over the elements, and if lines have several blocks, one over their
// totals.
#include <algorithm>

#include <fmt/format.h>

#include <yoke/core/error.hpp>
#include <yoke/skeletons/data/reduce.hpp>

#include "data/reduce/associativity.hpp"
#include "data/reduce/on_core.hpp"
#include "data/reduce/product.hpp"
#include "data/reduce/totals.hpp"

namespace yoke::detail {

// The host wants the result, and folds the few totals sooner than a device could start to.
void reduce_all(plan& steps, const folding& fold, void* total) {
  if (fold.facts.shape.size() == 0) return;
  const auto layout = reduction_layout::of(steps.tuned(), fold.facts, false, 1, fold.facts.shape.size());
  check_associative(steps, fold, layout);
  const block_totals totals(fold, layout, true);
  reduce_blocks(steps, fold, layout, false, totals.view());
  reduce_on_core(steps.tuned(), totals, layout.of_totals(fold.facts), fold.facts.start != nullptr, {0, 1},
                 total);
}

void reduce_lines(plan& steps, const folding& fold, bool by_column, const array_view& totals) {
  const auto [rows, columns] = fold.facts.shape;
  if (rows == 0 || columns == 0) return;
  const auto layout = reduction_layout::of(steps.tuned(), fold.facts, by_column, by_column ? columns : rows,
                                           by_column ? rows : columns);
  check_associative(steps, fold, layout);
  if (is_like_a_product(steps, fold.facts, layout)) {
    reduce_as_a_product(steps, fold, layout, totals);
    return;
  }
  if (layout.blocks_a_line() == 1) {
    reduce_blocks(steps, fold, layout, true, totals);
    return;
  }
  const block_totals partial(fold, layout, false);
  reduce_blocks(steps, fold, layout, false, partial.view());
  reduce_blocks(steps, partial, layout.of_totals(fold.facts), true, totals, &partial.view());
}

bool can_fold_windows(std::span<const operand> inputs) noexcept {
  constexpr std::uint64_t farthest = 5;
  constexpr std::uint64_t most_elements = 128;  // as window.cl unrolls
  constexpr std::uint64_t most_bytes = 2048;
  const coordinates reach = reach_of(inputs);
  const std::uint64_t elements = product_of(with_halo({1, 1, 1, 1}, reach));
  return std::ranges::max(reach) <= farthest && elements <= most_elements &&
         elements * bytes_a_place(inputs) <= most_bytes;
}

void refuse_sum(std::int64_t total, std::size_t bytes) {
  throw argument_error(fmt::format("reduce: the sum {} does not fit in {} bits; start from std::int64_t{{0}}",
                                   total, 8 * bytes));
}

}  // namespace yoke::detail
