// `expression`: elements that are computed when they are needed.
#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include <yoke/skeletons/data/detail/arguments.hpp>
#include <yoke/skeletons/data/detail/elementwise.hpp>
#include <yoke/skeletons/data/detail/repeated.hpp>

namespace yoke {

template <class Node>
class expression;

namespace detail {

/// A node with the same values that is not computed from windows: it, or a new container of its elements.
template <class Node>
auto without_windows(const Node& source) {
  if constexpr (Node::has_window) {
    using value = typename Node::value_type;
    const container<value, Node::rank> results(source.shape());
    typed_map<value, Node>(source).write_to(results.as_view());
    return detail::to_node(results);
  } else {
    return source;
  }
}

template <std::size_t Rank, class Source>
auto with_axes(const Source& source, const reindexing& axes) {
  auto node = detail::without_windows(detail::to_node(source)).template reindexed<Rank>(axes);
  return expression<decltype(node)>(std::move(node));
}

}  // namespace detail

/// Elements that are not computed yet. Assigning, reducing, scanning or taking a stencil of one runs a single
/// fused pass. It keeps its operands alive, and throws `argument_error` if one was written after it was
/// built.
template <class Node>
class expression : public Node {
 public:
  /// The number of elements.
  [[nodiscard]] std::size_t size() const noexcept { return this->shape().size(); }

  /// The number of indices along an axis.
  [[nodiscard]] std::size_t extent(std::size_t axis) const { return this->shape().along("extent", axis); }

  /// An expression of some of the elements, chosen as in a container's `view`.
  template <detail::axis_selector... Selectors>
    requires(sizeof...(Selectors) == Node::rank)
  [[nodiscard]] auto view(Selectors... along) const {
    return detail::with_axes<detail::axes_kept<Selectors...>, Node>(
        *this, detail::reindexing::of_view(this->shape(), along...));
  }

  /// For a stencil: `count` steps, each of which reads the results of the one before around its first
  /// operand. Assign it to a container. Several steps share each pass over memory, and the bits are those of
  /// single steps. The other operands stay as they are, so it throws `argument_error` if one of them is the
  /// target.
  [[nodiscard]] auto times(std::size_t count) const
    requires(Node::has_window)
  {
    return detail::repeated<Node>(*this, count);
  }

  /// @cond detail
  using node_type = Node;

  explicit expression(Node node) : Node(std::move(node)) {}
  expression(const expression&) = default;
  expression(expression&&) = default;
  ~expression() = default;

  // Only a variable can be assigned, since `transpose(a) = transpose(b)` would do nothing.
  expression& operator=(const expression&) & = default;
  expression& operator=(expression&&) & = default;

  /// Reads see the old values, even where the target is an operand.
  template <class T>
    requires std::constructible_from<T, typename Node::value_type>
  void write_to(const detail::array_view& target) const {
    detail::typed_map<T, Node>(*this).write_to(target);
  }
  /// @endcond
};

/// A container, a view or an expression; or a scan or a `deferred` result, which is then computed first.
template <class E>
concept data_source = requires { typename E::value_type; } &&
                      ((std::derived_from<E, detail::node_base> && E::is_array) ||
                       requires(const E& e) { e.as_view(); } || detail::computed_whole<E>);

/// A new container with the elements of an expression, a scan or a view.
template <class E>
  requires assignable_to<E, typename E::value_type, E::rank>
[[nodiscard]] auto eval(const E& source) {
  return container<typename E::value_type, E::rank>(source);
}

}  // namespace yoke
