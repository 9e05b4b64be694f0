// `map_overlap`: a function of each element's neighbours.
#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>
#include <utility>

#include <yoke/skeletons/data/detail/stencil.hpp>
#include <yoke/skeletons/data/map.hpp>

namespace yoke {

/// `f(p, extra...)` for each element, where `p` is a `neighbours<T>` of `source` that reaches `reach`, and
/// `extra` are operands as for `map`. Assign the result to a container, which may be the source. The radius
/// may exceed the data; throws `argument_error` if its window has over 16,384 elements or 128 KiB.
template <std::copy_constructible F, data_source Source, class Edge, class... Extra>
[[nodiscard]] auto map_overlap(F f, const Source& source, radius reach, const edge::rule<Edge>& beyond,
                               const Extra&... extra) {
  const auto outside = beyond.template value_as<typename Source::value_type>();
  return detail::stencil_of(std::move(f), detail::to_node(source), reach, beyond.mode, outside,
                            std::tuple_cat(detail::nodes_of(extra)...));
}

/// The same, with one radius in every direction that `source` has.
template <std::copy_constructible F, data_source Source, class Edge, class... Extra>
[[nodiscard]] auto map_overlap(F f, const Source& source, std::size_t reach, const edge::rule<Edge>& beyond,
                               const Extra&... extra) {
  return yoke::map_overlap(std::move(f), source, radius{Source::rank == 2 ? reach : 0, reach}, beyond,
                           extra...);
}

}  // namespace yoke
