// An algorithm's input: as a node, as an array, or with its types erased.
#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string_view>

#include <yoke/skeletons/data/map.hpp>

namespace yoke::detail {

/// What an algorithm takes. Any rank counts in row-major order.
template <class Source>
concept sequence_source = data_source<Source> && Source::rank != 0;

template <class Source>
concept integer_source = sequence_source<Source> && std::integral<typename Source::value_type>;

template <class Node>
constexpr bool is_dense_array = std::same_as<Node, element_node<typename Node::value_type, Node::rank>>;

/// Throws `argument_error`, which begins with `name`, unless the sizes are equal.
void check_same_size(std::string_view name, std::uint64_t one, std::uint64_t other);

/// A dense array's elements as a vector, with no copy.
[[nodiscard]] array_view in_a_line(const array_view& dense);

/// The opposite.
[[nodiscard]] array_view with_shape(const array_view& line, const tensor_shape& shape);

[[nodiscard]] array_view fresh_line(std::uint64_t size, std::size_t element_size);

template <class T>
[[nodiscard]] element_node<T, 1> node_on(const array_view& line) {
  return element_node<T, 1>(watched_array(line));
}

template <class Source>
[[nodiscard]] auto fused_node(const Source& source) {
  return detail::without_windows(detail::to_node(source));
}

/// The node's elements as `T`, in a line: where they lie already, or else in `room`, which is new if it is
/// null.
template <class T, class Node>
[[nodiscard]] array_view stored(std::string_view name, const Node& source, const array_view* room = nullptr) {
  const plan checked(name, detail::operands_of(source));
  if constexpr (std::same_as<Node, element_node<T, Node::rank>>) {
    return detail::in_a_line(source.in_memory());
  } else {
    array_view line = room != nullptr ? *room : detail::fresh_line(source.shape().size(), sizeof(T));
    typed_map<T, Node>(source).write_to(detail::with_shape(line, source.shape()));
    return line;
  }
}

/// A node that gives the same values each time, which a plain callable might not.
template <class Source>
[[nodiscard]] auto repeatable_node(const Source& source) {
  auto node = detail::fused_node(source);
  if constexpr (decltype(node)::is_portable || is_dense_array<decltype(node)>) {
    return node;
  } else {
    return detail::to_node(yoke::eval(expression(std::move(node))));
  }
}

/// Those indices along one of the node's axes.
template <class Node>
[[nodiscard]] auto part_along(const Node& source, std::size_t axis, part wanted) {
  return [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
    return expression(source).view((Axis == axis ? wanted : part{0, source.shape().along("view", Axis)})...);
  }(std::make_index_sequence<Node::rank>());
}

/// Each element's position in row-major order.
template <std::size_t Rank>
[[nodiscard]] auto positions_in(const tensor_shape& shape) {
  if constexpr (Rank == 1) {
    return index_node<1, 0>{{}, shape};
  } else {
    return numbered_node<Rank>{{}, {0, shape}};
  }
}

/// The operands of two expressions of one size, as a kernel declares them one after the other. Nothing if
/// they need coordinates in different shapes.
[[nodiscard]] std::optional<operand_list> in_one_kernel(operand_list first, std::span<const operand> second);

/// Any thread may call it.
class element_source : immovable {
 public:
  /// Those elements, which must be current on the host: where they lie, or else computed into `room`.
  [[nodiscard]] const void* elements(index_range indices, void* room) const;

  /// Declares the operands. Only for one that is portable.
  [[nodiscard]] virtual typed_text write(kernel_writer& writer) const = 0;

  operand_list operands;
  program_cache* programs = nullptr;
  std::uint64_t size = 0;
  std::size_t element_size = 0;
  bool is_portable = false;
  bool checks_reads = false;

 protected:
  element_source() = default;
  ~element_source() = default;

  const array_view* array_ = nullptr;
  const host_loop* loop_ = nullptr;
};

/// A node's elements as `T`. The node must outlive it.
template <class T, class Node>
class typed_source final : public element_source {
 public:
  explicit typed_source(const Node& source) : source_(&source) {
    operands = detail::operands_of(source);
    programs = &cache;
    size = source.shape().size();
    element_size = sizeof(T);
    is_portable = Node::is_portable && is_device_type<T>;
    checks_reads = detail::needs_checks(source);
    if constexpr (lies_in_memory) {
      array_ = &source.in_memory();
    } else {
      loop_ = &own_loop_.emplace(source, checks_reads);
    }
  }

  [[nodiscard]] typed_text write([[maybe_unused]] kernel_writer& writer) const override {
    if constexpr (Node::is_portable && is_device_type<T>) {
      return {detail::write_converted<T, typename Node::value_type>(writer, source_->write(writer)),
              detail::stored_type_of<T>()};
    }
    return {};
  }

 private:
  static constexpr bool lies_in_memory = std::same_as<Node, element_node<T, Node::rank>>;
  static constinit inline program_cache cache;  // NOLINT(*-avoid-non-const-global-variables)

  const Node* source_;
  std::optional<std::conditional_t<lies_in_memory, int, storing_loop<T, Node>>> own_loop_;
};

template <class Node>
typed_source(const Node&) -> typed_source<typename Node::value_type, Node>;

}  // namespace yoke::detail
