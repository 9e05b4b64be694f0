// `reduce`: elements combined into one value, or into one for each line along an axis.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <yoke/skeletons/data/detail/typed_folding.hpp>
#include <yoke/skeletons/data/map.hpp>

namespace yoke {
namespace detail {

/// Each runs a plan, and leaves its results alone if there are no elements.
void reduce_all(plan& steps, const folding& fold, void* total);
void reduce_lines(plan& steps, const folding& fold, bool by_column, const array_view& totals);

[[noreturn]] void refuse_sum(std::int64_t total, std::size_t bytes);

/// Whether a work-item that folds them can keep the operands' windows in its registers.
[[nodiscard]] bool can_fold_windows(std::span<const operand> inputs) noexcept;

/// Calls `use(plan, node)` with the source, or if its windows are too large with its values.
template <class Node, class Op, class Use>
void with_fold_plan(std::string_view name, const Node& source, const Op& op, const Use& use) {
  plan steps(name, detail::with_function(detail::operands_of(source), op));
  if constexpr (Node::has_window && Node::is_portable) {
    if (!detail::can_fold_windows(steps.inputs()))
      return detail::with_fold_plan(name, detail::without_windows(source), op, use);
  }
  use(steps, source);
}

template <class Sum, class Node, class Op>
Sum reduce_as(const Node& source, const Sum& start, const Op& op) {
  Sum total = start;
  detail::with_fold_plan("reduce", source, op, [&](plan& steps, const auto& node) {
    detail::reduce_all(steps, typed_folding(node, {node.shape().size(), 1}, op, start, true),
                       std::addressof(total));
  });
  return total;
}

/// A total for each element of `kept`, which is the source's first axes, or with `by_column` its last.
template <std::size_t Rank, class Node, class Start, class Op>
auto reduce_each(std::string_view name, const Node& source, const Start& start, const Op& op,
                 const tensor_shape& kept, bool by_column) {
  using sum = accumulator<Op, Start, Node>;
  const sum first = detail::converted<sum>(start);
  container<sum, Rank> totals(kept, detail::bytes_of(first));
  const std::uint64_t length = kept.size() != 0 ? source.shape().size() / kept.size() : 0;
  const extent lines = by_column ? extent{length, kept.size()} : extent{kept.size(), length};
  detail::with_fold_plan(name, source, op, [&](plan& steps, const auto& node) {
    detail::reduce_lines(steps, typed_folding(node, lines, op, first, true), by_column, totals.as_view());
  });
  return totals;
}

}  // namespace detail

/// `start op source[0] op source[1] ...`, in one pass fused with `source`. Elements are converted to the type
/// that `op` returns, which is also the result's. They are combined in a tree that depends only on their
/// number and that type, so the result has the same bits under every placement.
///
/// `op` must be associative. Throws `argument_error` if a few of the elements show that it is not, or if a
/// signed sum by `plus` does not fit in its type.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
[[nodiscard]] auto reduce(const Source& source, const Start& start, const Op& op) {
  using sum = detail::accumulator<Op, Start, detail::node_of<Source>>;
  if constexpr (std::same_as<Op, detail::add> && std::signed_integral<sum> &&
                sizeof(sum) < sizeof(std::int64_t)) {
    const auto total = detail::reduce_as<std::int64_t>(detail::to_node(source), static_cast<sum>(start), op);
    if (!std::in_range<sum>(total)) detail::refuse_sum(total, sizeof(sum));
    return static_cast<sum>(total);
  } else {
    return detail::reduce_as(detail::to_node(source), detail::converted<sum>(start), op);
  }
}

/// The same as a `scalar`, which stays where it was made, so the host waits for nothing. A sum of integers
/// overflows as in C++.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
[[nodiscard]] auto reduce(const Source& source, const Start& start, const Op& op, every_axis /*all_axes*/) {
  return detail::reduce_each<0>("reduce", detail::to_node(source), start, op, {}, false);
}

/// The same for each line along one axis, with `start` used once a line: a container that lacks that axis.
/// Throws `argument_error` if the source has no such axis.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
  requires(Source::rank != 0)
[[nodiscard]] auto reduce(const Source& source, const Start& start, const Op& op, axis along) {
  constexpr std::size_t rank = Source::rank;
  static_cast<void>(source.shape().along("reduce", along.number));
  const auto reduce_ends = [&](const auto& node) {
    return detail::reduce_each<rank - 1>("reduce", node, start, op, source.shape().without(along.number),
                                         along.number != rank - 1);
  };
  if constexpr (rank > 2) {
    if (along.number != 0 && along.number != rank - 1)
      return reduce_ends(
          detail::with_axes<rank>(source, detail::reindexing::bringing_first(source.shape(), along.number)));
  }
  return reduce_ends(detail::to_node(source));
}

/// `reduce` along a matrix's axis 1: a total for each row.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
  requires(Source::rank == 2)
[[nodiscard]] auto reduce_rows(const Source& source, const Start& start, const Op& op) {
  return detail::reduce_each<1>("reduce_rows", detail::to_node(source), start, op, source.shape().without(1),
                                false);
}

/// `reduce` along its axis 0: a total for each column, from the top down.
template <data_source Source, std::copyable Start, std::copy_constructible Op>
  requires(Source::rank == 2)
[[nodiscard]] auto reduce_columns(const Source& source, const Start& start, const Op& op) {
  return detail::reduce_each<1>("reduce_columns", detail::to_node(source), start, op,
                                source.shape().without(0), true);
}

}  // namespace yoke
