// The leaves of an expression.
//
// A node has a `value_type`, a `rank` (0 if it is the same for every element) and three forms:
// `collect` lists its operands, `write` gives its device code, and `cursor` a host callable from a position.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>

#include <yoke/core/view.hpp>
#include <yoke/skeletons/data/detail/device_code.hpp>
#include <yoke/skeletons/data/detail/job.hpp>

namespace yoke::detail {

struct position {
  std::uint64_t index = 0;
  std::uint64_t row = 0;
  std::uint64_t column = 0;
};

constexpr position operator+(position start, std::uint64_t steps) noexcept {
  return {start.index + steps, start.row, start.column + steps};
}

/// Whether a device knows the type.
template <class T>
constexpr bool is_device_type = scalar<T> || requires { T::yoke_name; };

struct node_base {
  static constexpr std::size_t leaves = 1;
  static constexpr bool is_portable = true;
  static constexpr bool needs_rows = false;  ///< Whether it reads a position's `row` or `column`.
};

/// A container, or a view, as it was when the expression was built. It keeps the elements alive.
template <class T, operand::role Use>
class array_node : public node_base {
 public:
  static constexpr bool is_portable = is_device_type<T>;

  explicit array_node(const region& held) : region_(held), watch_(held.data->watch(held.range())) {}

  [[nodiscard]] extent shape() const noexcept { return region_.shape; }
  void collect(operand_list& all) const { all.push_back({Use, &region_, watch_.get()}); }

 protected:
  [[nodiscard]] const T* on_host() const { return host_elements<T>(region_); }

 private:
  region region_;
  std::shared_ptr<const write_watch> watch_;
};

template <class T, std::size_t Rank>
struct element_node : array_node<T, operand::role::by_element> {
  using value_type = T;
  static constexpr std::size_t rank = Rank;

  using array_node<T, operand::role::by_element>::array_node;
  std::string write(device_code& code) const { return code.element(stored_type_of<T>()); }

  template <bool Checked>
  [[nodiscard]] auto cursor() const {
    return [values = this->on_host()](position at) { return values[at.index]; };
  }
};

template <class T>
struct whole_node : array_node<T, operand::role::whole> {
  using value_type = array<T>;
  static constexpr std::size_t rank = 0;

  using array_node<T, operand::role::whole>::array_node;
  std::string write(device_code& code) const { return code.whole(stored_type_of<T>()); }

  template <bool Checked>
  [[nodiscard]] auto cursor() const {
    return [values = std::span(this->on_host(), this->shape().size())](position) {
      return array<T>(values, Checked);
    };
  }
};

template <class T>
struct scalar_node : node_base {
  using value_type = T;
  static constexpr std::size_t rank = 0;
  static constexpr bool is_portable = is_device_type<T>;

  void collect(operand_list& all) const {
    if constexpr (is_portable) all.push_back({.scalar = describe(value)});
  }
  std::string write(device_code& code) const { return code.scalar(stored_type_of<T>()); }

  template <bool Checked>
  [[nodiscard]] auto cursor() const {
    return [copy = value](position) { return copy; };
  }

  T value;
};

template <std::uint64_t position::* Field, std::size_t Rank>
struct index_node : node_base {
  using value_type = std::uint64_t;
  static constexpr std::size_t rank = Rank;
  static constexpr bool needs_rows = Rank == 2;

  [[nodiscard]] extent shape() const noexcept { return size; }
  void collect(operand_list& all) const {
    if constexpr (needs_rows) all.push_back({.scalar = describe(size.columns)});
  }
  std::string write(device_code& code) const {
    if constexpr (!needs_rows) return "yoke_at";
    return code.coordinate(Field == &position::row ? "row" : "column");
  }

  template <bool Checked>
  [[nodiscard]] auto cursor() const {
    return [](position at) { return at.*Field; };
  }

  extent size;
};

/// What `indices(rows, columns)` returns. A function gets it as two arguments.
struct grid_of_indices {
  extent size;
};

/// The nodes that one argument of a skeleton stands for.
template <class Argument>
auto nodes_of(const Argument& given) {
  if constexpr (std::derived_from<Argument, node_base>) {
    return std::tuple(given);
  } else if constexpr (requires { given.region(); }) {
    return std::tuple(element_node<typename Argument::value_type, Argument::rank>(given.region()));
  } else if constexpr (std::same_as<Argument, grid_of_indices>) {
    return std::tuple(index_node<&position::row, 2>{{}, given.size},
                      index_node<&position::column, 2>{{}, given.size});
  } else {
    static_assert(
        !requires { given.shape(); },
        "yoke: a scan or a stencil cannot be fused into what follows it: eval() it first");
    static_assert(
        !std::ranges::range<Argument>,
        "yoke: to go by element, pass yoke::wrap(range); for random access, yoke::whole(yoke::wrap(range))");
    return std::tuple(scalar_node<Argument>{{}, given});
  }
}

template <class Argument>
using node_of = std::tuple_element_t<0, decltype(nodes_of(std::declval<const Argument&>()))>;

template <class Argument>
node_of<Argument> to_node(const Argument& given) {
  return std::get<0>(nodes_of(given));
}

template <class Node>
operand_list operands_of(const Node& source) {
  operand_list all;
  all.reserve(Node::leaves + 1);  // and a target
  source.collect(all);
  return all;
}

}  // namespace yoke::detail
