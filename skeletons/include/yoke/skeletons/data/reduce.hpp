// `reduce`: all elements combined into one value.
#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include <yoke/skeletons/data/detail/block_totals.hpp>
#include <yoke/skeletons/data/detail/column_totals.hpp>
#include <yoke/skeletons/data/map.hpp>

namespace yoke {
namespace detail {

/// `totals` is some rows, each as long as `results`.
template <class Sum, class Op>
void fold_into(const guard<Sum>& results, const std::vector<cell<Sum>>& totals, const Op& op) {
  for (std::size_t first = 0; first < totals.size(); first += results.size()) {
    for (std::size_t i = 0; i < results.size(); ++i)
      results[i] = combine(op, results[i], totals[first + i].value);
  }
}

}  // namespace detail

/// `start op source[0] op source[1] ...`, in one pass fused with `source`. `op` need only be associative.
///
/// Elements are converted to the type that `op` returns, which is also the result's. Integers give the same
/// result under every placement, and floating-point numbers on one named device, whatever the number of
/// threads.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
[[nodiscard]] auto reduce(const Source& source, const Start& start, const Op& op) {
  using sum = detail::accumulator<Op, Start, detail::node_of<Source>>;
  const std::uint64_t block = detail::block_size_for(source.shape().size());
  const auto totals = detail::block_totals<sum>("reduce", detail::to_node(source), op, block);
  sum total = static_cast<sum>(start);
  for (const auto& [next] : totals) total = detail::combine(op, total, next);
  return total;
}

/// The same for each row of a matrix, with `start` used once a row.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
  requires(Source::rank == 2)
[[nodiscard]] auto reduce_rows(const Source& source, const Start& start, const Op& op) {
  using sum = detail::accumulator<Op, Start, detail::node_of<Source>>;
  vector<sum> results(source.shape().rows, static_cast<sum>(start));
  if (source.shape().size() != 0) {
    detail::fold_into(
        results.write(),
        detail::block_totals<sum>("reduce_rows", detail::to_node(source), op, source.shape().columns), op);
  }
  return results;
}

/// The same for each column, from the top down.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
  requires(Source::rank == 2)
[[nodiscard]] auto reduce_columns(const Source& source, const Start& start, const Op& op) {
  using sum = detail::accumulator<Op, Start, detail::node_of<Source>>;
  vector<sum> results(source.shape().columns, static_cast<sum>(start));
  if (source.shape().size() != 0)
    detail::fold_into(results.write(), detail::column_totals<sum>(detail::to_node(source), op), op);
  return results;
}

}  // namespace yoke
