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

/// `size` results, each from `start` and its column of what `make_totals()` returns, if there is any element.
template <class Sum, class Op, class Make>
vector<Sum> fold_columns_of(extent shape, std::size_t size, const Sum& start, const Op& op,
                            const Make& make_totals) {
  vector<Sum> results(size, start);
  if (shape.size() == 0) return results;
  const std::vector<cell<Sum>> totals = make_totals();
  const guard<Sum> sums = results.write();
  for (std::size_t first = 0; first < totals.size(); first += size) {
    for (std::size_t i = 0; i < size; ++i) sums[i] = combine(op, sums[i], totals[first + i].value);
  }
  return results;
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
  const detail::extent shape = source.shape();
  return detail::fold_columns_of(shape, shape.rows, static_cast<sum>(start), op, [&] {
    return detail::block_totals<sum>("reduce_rows", detail::to_node(source), op, shape.columns);
  });
}

/// The same for each column, from the top down.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
  requires(Source::rank == 2)
[[nodiscard]] auto reduce_columns(const Source& source, const Start& start, const Op& op) {
  using sum = detail::accumulator<Op, Start, detail::node_of<Source>>;
  return detail::fold_columns_of(source.shape(), source.shape().columns, static_cast<sum>(start), op,
                                 [&] { return detail::column_totals<sum>(detail::to_node(source), op); });
}

}  // namespace yoke
