// `map`: a function applied to each element, when its result is needed.
#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>
#include <utility>

#include <yoke/core/error.hpp>
#include <yoke/skeletons/data/expression.hpp>
#include <yoke/skeletons/data/operations.hpp>

namespace yoke {

/// `f` of each element. Containers, views and expressions go by element and must have one shape, or else this
/// throws `argument_error`; a `scalar`, and anything else, goes to every call. A new value compiles
/// nothing.
///
/// A `YOKE_FN`, a `YOKE_CLOSURE` or a `function` runs on any processor. Any other callable runs on the cores,
/// under every placement.
template <std::copy_constructible F, class... Operands>
[[nodiscard]] auto map(F f, const Operands&... operands) {
  return expression(detail::call_of(std::move(f), std::tuple_cat(detail::nodes_of(operands)...)));
}

/// The numbers from 0 up to `size`, as an operand.
[[nodiscard]] inline auto indices(std::size_t size) {
  return expression(detail::index_node<1, 0>{{}, detail::tensor_shape::of({size})});
}

/// The positions in an array with those extents, as an operand that the function gets as one argument for
/// each axis. Throws `argument_error` if they are too many to count.
template <std::convertible_to<std::size_t>... Extents>
  requires(sizeof...(Extents) > 1 && sizeof...(Extents) <= detail::max_rank)
[[nodiscard]] detail::grid_of_indices<sizeof...(Extents)> indices(const Extents&... extents) {
  const auto shape = detail::tensor_shape::of({static_cast<std::size_t>(extents)...});
  detail::check_countable("indices", shape);
  return {shape};
}

/// All of a container for every call, as a `yoke::array<T>` in row-major order.
template <class T, std::size_t Rank>
[[nodiscard]] auto whole(const elements<T, Rank>& values) {
  return detail::whole_node<std::remove_const_t<T>>(detail::watched_array(values.as_view()));
}

namespace detail {

/// Numbers by element on one side at least, and on the other perhaps a single number.
template <class A, class B>
concept arithmetic_operands =
    (data_source<A> || data_source<B>) && (data_source<A> || number<A>) && (data_source<B> || number<B>);

}  // namespace detail

/// `a + b` for each element. It and the operators below have C++'s conversions, and give expressions.
template <class A, class B>
  requires detail::arithmetic_operands<A, B>
[[nodiscard]] auto operator+(const A& a, const B& b) {
  return yoke::map(plus, a, b);
}

/// `a - b` for each element.
template <class A, class B>
  requires detail::arithmetic_operands<A, B>
[[nodiscard]] auto operator-(const A& a, const B& b) {
  return yoke::map(detail::subtract(), a, b);
}

/// `a * b` for each element.
template <class A, class B>
  requires detail::arithmetic_operands<A, B>
[[nodiscard]] auto operator*(const A& a, const B& b) {
  return yoke::map(times, a, b);
}

/// `a / b` for each element.
template <class A, class B>
  requires detail::arithmetic_operands<A, B>
[[nodiscard]] auto operator/(const A& a, const B& b) {
  return yoke::map(detail::quotient(), a, b);
}

/// `a % b` for each element, of integers.
template <class A, class B>
  requires detail::arithmetic_operands<A, B>
[[nodiscard]] auto operator%(const A& a, const B& b) {
  return yoke::map(detail::modulo(), a, b);
}

/// `-a` for each element.
template <data_source A>
[[nodiscard]] auto operator-(const A& a) {
  return yoke::map(detail::negate(), a);
}

/// `target = target + b`, and so on, for a container or a view.
#define YOKE_DETAIL_COMPOUND(op)                                    \
  template <writable_elements A, class B>                           \
    requires detail::arithmetic_operands<std::remove_cvref_t<A>, B> \
  A operator op## = (A && target, const B& b) {                     \
    target = target op b;                                           \
    return std::forward<A>(target);                                 \
  }
YOKE_DETAIL_COMPOUND(+)
YOKE_DETAIL_COMPOUND(-)
YOKE_DETAIL_COMPOUND(*)
YOKE_DETAIL_COMPOUND(/)
YOKE_DETAIL_COMPOUND(%)
#undef YOKE_DETAIL_COMPOUND

}  // namespace yoke
