// `select`, `partition` and `unique`: some of the elements, in their order.
#pragma once

#include <concepts>
#include <string_view>
#include <utility>

#include <yoke/skeletons/algorithms/detail/mask.hpp>

namespace yoke {
namespace detail {

template <class Keep, class Source>
concept selector_of =
    sequence_source<Keep> || std::predicate<const Keep&, const typename Source::value_type&>;

template <class Node, class Keep>
[[nodiscard]] auto flags_for(std::string_view name, const Node& source, const Keep& keep) {
  if constexpr (sequence_source<Keep>) {
    detail::check_same_size(name, source.shape().size(), keep.shape().size());
    return detail::fused_node(keep);
  } else {
    return detail::call_of<std::decay_t<Keep>>(keep, std::tuple<Node>(source));
  }
}

}  // namespace detail

/// A vector of the elements for which `keep` is true. That is a predicate, which is called once for each, or
/// a container or expression of the source's size; another size throws `argument_error`.
template <detail::sequence_source Source, detail::selector_of<Source> Keep>
[[nodiscard]] auto select(const Source& source, const Keep& keep) {
  const auto node = detail::repeatable_node(source);
  return detail::kept_where("select", node, detail::flags_for("select", node, keep));
}

/// A pair of vectors: those elements, and the others.
template <detail::sequence_source Source, detail::selector_of<Source> Keep>
[[nodiscard]] auto partition(const Source& source, const Keep& keep) {
  const auto node = detail::repeatable_node(source);
  const detail::mask marks = detail::mark_where("partition", detail::flags_for("partition", node, keep));
  return std::pair(detail::compacted("partition", node, marks),
                   detail::compacted("partition", node, marks, false));
}

/// A vector of the first of each run of equal elements. `equal` must be an equivalence, and is `==` unless it
/// is given.
template <detail::sequence_source Source, detail::comparison_of<Source> Equal = detail::equality>
[[nodiscard]] auto unique(const Source& source, Equal equal = {}) {
  return detail::first_of_runs("unique", detail::repeatable_node(source),
                               detail::difference_for<typename Source::value_type>(equal));
}

}  // namespace yoke
