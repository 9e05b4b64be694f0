// Reductions of consecutive elements: between offsets, or over runs of equal keys.
#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

#include <yoke/skeletons/algorithms/detail/mask.hpp>
#include <yoke/skeletons/algorithms/detail/positions.hpp>
#include <yoke/skeletons/algorithms/detail/segment_fold.hpp>
#include <yoke/skeletons/data/deferred.hpp>

namespace yoke {
namespace detail {

/// The last of them. Throws `argument_error` unless there is one, and they go from 0 or more to `size` or
/// less and never down. They have 4 or 8 bytes.
[[nodiscard]] std::uint64_t checked_last_offset(const array_view& offsets, bool is_signed,
                                                std::uint64_t size);

template <class Op, class Values>
using total_of = accumulator<Op, typename Values::value_type, Values>;

template <class Keys, class Values, class Op, class Begins>
[[nodiscard]] auto reduce_runs(std::string_view name, const Keys& keys, const Values& values, const Op& op,
                               const Begins& begins) {
  array_view offsets;
  auto firsts = detail::first_of_runs(name, keys, begins, &offsets);
  vector<total_of<Op, Values>> totals(firsts.size());
  detail::store_segment_totals<total_of<Op, Values>>(name, values, op, nullptr, offsets, keys.shape().size(),
                                                     totals.as_view());
  return std::pair(std::move(firsts), std::move(totals));
}

}  // namespace detail

/// A `deferred` vector with a total for each pair of neighbouring offsets: `start`, combined with the
/// source's elements from the one up to the other. With a `gather` in the source, that is a sparse matrix
/// times a vector. `op` and the types are as for `reduce`, and results have the same bits under every
/// placement.
///
/// Throws `argument_error` if there are no offsets, or if they go down or lie outside the source. A container
/// of offsets is checked once, for as long as it is not written.
template <detail::sequence_source Source, detail::integer_source Offsets, std::copyable Start,
          std::copy_constructible Op>
[[nodiscard]] auto reduce_segments(const Source& source, const Offsets& offsets, const Start& start, Op op) {
  using sum = detail::accumulator<Op, Start, Source>;
  using given = typename Offsets::value_type;
  using offset = std::conditional_t<sizeof(given) < sizeof(int), int, given>;
  constexpr std::string_view name = "reduce_segments";
  const auto node = detail::fused_node(source);
  const auto cuts = detail::node_on<offset>(detail::stored<offset>(name, detail::to_node(offsets)));
  const auto checked_end = [=] {
    return detail::checked_last_offset(detail::stored<offset>(name, cuts), std::is_signed_v<offset>,
                                       node.shape().size());
  };
  static_cast<void>(checked_end());
  return deferred<sum>(cuts.shape().size() - 1, [=, first = detail::converted<sum>(start)](
                                                    const std::array<detail::array_view, 1>& to) {
    detail::store_segment_totals(name, node, op, std::addressof(first), cuts.in_memory(), checked_end(),
                                 to[0]);
  });
}

/// A pair of vectors: the first key of each run of equal keys, and the run's values combined by `op`, as in
/// `reduce_segments`. `equal` is as for `unique`. Throws `argument_error` if the sizes differ.
template <detail::sequence_source Keys, detail::sequence_source Values, std::copy_constructible Op,
          detail::comparison_of<Keys> Equal = detail::equality>
[[nodiscard]] auto reduce_by_key(const Keys& keys, const Values& values, Op op, Equal equal = {}) {
  detail::check_same_size("reduce_by_key", keys.shape().size(), values.shape().size());
  return detail::reduce_runs("reduce_by_key", detail::repeatable_node(keys), detail::fused_node(values), op,
                             detail::difference_for<typename Keys::value_type>(equal));
}

}  // namespace yoke
