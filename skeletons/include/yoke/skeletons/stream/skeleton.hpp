// What all stream skeletons have in common.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace yoke {
namespace detail {

/// A skeleton derives from this and, for each item type `In`, gives its work in two forms:
///
/// - `worker<In>()`: a callable from `In&&` to the result, in its first state, that does one item at a time
/// on
///   the calling thread. It is made in the context in which it will run, and can be copied before its first
///   call.
/// - `add_to<In>(graph&)`: the same work as flow graph stages.
///
/// Its `width()` is the most threads that those stages can keep busy.
struct skeleton_base {};

/// The width of whatever can use every thread. Sums and products of widths are capped at it.
constexpr std::size_t any_width = std::size_t{1} << 20;

template <class Skeleton, class In>
using worker_of = decltype(std::declval<const Skeleton&>().template worker<In>());

template <class Skeleton, class In>
using result_of = std::invoke_result_t<worker_of<Skeleton, In>&, In>;

}  // namespace detail

/// What `func`, `pipe`, `farm` and their kin return. A skeleton is a value: it can be copied and nested, and
/// every run starts from its first state.
template <class S>
concept skeleton = std::derived_from<S, detail::skeleton_base>;

/// A skeleton, or a callable, which stands for `func` of it. Each worker and each run gets its own copy, so
/// state that must be shared or cannot be copied goes behind a reference or a `std::shared_ptr`.
template <class S>
concept stage = std::copy_constructible<S> && !std::is_arithmetic_v<S>;

}  // namespace yoke
