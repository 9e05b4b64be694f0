// The leaves of an expression.
//
// A node has a `value_type` and a `rank`, and these forms:
//
// - `collect` lists its operands, and `write` gives its device code.
// - `stage` lists what host_loop.hpp stages for it, and `cursor` gives a callable from a row and a column of
// an area.
// - If it is an array, it has a `shape`, and `reindexed` gives it other axes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>

#include <yoke/core/engine/kernel_writer.hpp>
#include <yoke/core/engine/pass.hpp>
#include <yoke/core/view.hpp>
#include <yoke/skeletons/data/detail/host_loop.hpp>

namespace yoke::detail {

struct node_base {
  static constexpr std::size_t leaves = 1;
  static constexpr std::size_t staged_inputs = 0;
  static constexpr bool is_array = true;
  static constexpr bool is_portable = true;
  static constexpr bool needs_coordinates = false;
  static constexpr bool has_window = false;
  static constexpr bool may_stray = false;  ///< Whether a function reads it at indices of its own choice.

  static void stage(staged_list& /*all*/, bool /*checks_reads*/) {}
};

/// A container, or a view, as it was when the expression was built. It keeps the elements alive.
struct watched_array {
  explicit watched_array(const array_view& held) : view(held), watch(held.data->watch(held)) {}

  array_view view;
  std::shared_ptr<const write_watch> watch;
};

template <class T, std::size_t Rank>
struct strided_node;

template <class T>
struct single_node;

template <class T, std::size_t Rank>
using view_node = std::conditional_t<Rank == 0, single_node<T>, strided_node<T, Rank>>;

template <class T, std::size_t Rank, operand_access Use>
class array_node : public node_base {
 public:
  using value_type = T;
  static constexpr std::size_t rank = Rank;
  static constexpr bool is_portable = is_device_type<T>;

  explicit array_node(watched_array held) : held_(std::move(held)) {}

  [[nodiscard]] const tensor_shape& shape() const noexcept { return held_.view.shape; }
  [[nodiscard]] const array_view& in_memory() const noexcept { return held_.view; }
  [[nodiscard]] bool was_written() const noexcept { return held_.watch->was_written; }
  [[nodiscard]] const T* on_host() const { return detail::host_elements<T>(held_.view); }

  void collect(operand_list& all) const { all.push_back({Use, &held_.view, held_.watch.get()}); }

  template <std::size_t NewRank>
  [[nodiscard]] view_node<T, NewRank> reindexed(const reindexing& axes) const {
    watched_array moved(held_.view.reindexed(axes));
    if (held_.watch->was_written) moved.watch = held_.watch;
    return view_node<T, NewRank>(std::move(moved));
  }

 protected:
  /// The cursor of a probe.
  [[nodiscard]] auto unknown_cursor() const {
    return [this](std::uint64_t, std::uint64_t) { return detail::unknown<T>(this); };
  }

 private:
  watched_array held_;
};

/// Elements that lie one after another.
template <class T, std::size_t Rank>
struct element_node : array_node<T, Rank, operand_access::by_element> {
  using array_node<T, Rank, operand_access::by_element>::array_node;
  std::string write(kernel_writer& writer) const { return writer.element(detail::stored_type_of<T>()); }

  template <reads Mode>
  [[nodiscard]] auto cursor([[maybe_unused]] const area& own, const strided_memory* /*staged*/) const {
    if constexpr (Mode == reads::probed) {
      return this->unknown_cursor();
    } else {
      return [values = this->on_host() + own.index, pitch = own.pitch](
                 std::uint64_t row, std::uint64_t column) { return values[row * pitch + column]; };
    }
  }
};

template <class T, std::size_t Rank>
struct strided_node : array_node<T, Rank, operand_access::by_element> {
  static constexpr std::size_t staged_inputs = 1;
  static constexpr bool needs_coordinates = true;

  using array_node<T, Rank, operand_access::by_element>::array_node;

  void collect(operand_list& all) const {
    detail::add_shape(all, this->shape());
    array_node<T, Rank, operand_access::by_element>::collect(all);
    all.back().is_strided = true;
  }
  std::string write(kernel_writer& writer) const {
    return writer.strided_element(detail::stored_type_of<T>(), this->in_memory());
  }
  void stage(staged_list& all, bool /*checks_reads*/) const { all.push_back({&this->in_memory()}); }

  template <reads Mode>
  [[nodiscard]] auto cursor(const area& /*own*/, [[maybe_unused]] const strided_memory* staged) const {
    if constexpr (Mode == reads::probed) {
      return this->unknown_cursor();
    } else {
      return [values = reinterpret_cast<const T*>(staged->first), pitch = staged->strides[row_slot]](
                 std::uint64_t row, std::uint64_t column) { return values[row * pitch + column]; };
    }
  }
};

/// A `scalar`, whose value may be known only to a device.
template <class T>
struct single_node : array_node<T, 0, operand_access::single> {
  using array_node<T, 0, operand_access::single>::array_node;
  std::string write(kernel_writer& writer) const { return writer.single(detail::stored_type_of<T>()); }

  template <reads Mode>
  [[nodiscard]] auto cursor(const area& /*own*/, const strided_memory* /*staged*/) const {
    if constexpr (Mode == reads::probed) {
      return this->unknown_cursor();
    } else {
      return [copy = *this->on_host()](std::uint64_t, std::uint64_t) { return copy; };
    }
  }
};

template <class T>
struct whole_node : array_node<T, 0, operand_access::whole> {
  using value_type = array<T>;
  static constexpr bool is_array = false;
  static constexpr bool may_stray = true;

  explicit whole_node(watched_array held, bool is_optional = false)
      : array_node<T, 0, operand_access::whole>(std::move(held)), may_stay_on_host(is_optional) {}

  void collect(operand_list& all) const {
    array_node<T, 0, operand_access::whole>::collect(all);
    all.back().may_stay_on_host = may_stay_on_host;
  }
  std::string write(kernel_writer& writer) const { return writer.whole(detail::stored_type_of<T>()); }

  template <reads Mode>
  [[nodiscard]] auto cursor(const area& /*own*/, const strided_memory* /*staged*/) const {
    const T* const values = Mode == reads::probed ? reinterpret_cast<const T*>(this) : this->on_host();
    return [values, size = this->shape().size()](std::uint64_t, std::uint64_t) {
      return array<T>(values, size, Mode);
    };
  }

  bool may_stay_on_host;
};

/// A value that the host has.
template <class T>
struct value_node : node_base {
  using value_type = T;
  static constexpr std::size_t rank = 0;
  static constexpr bool is_array = false;
  static constexpr bool is_portable = is_device_type<T>;

  void collect(operand_list& all) const {
    if constexpr (is_portable) all.push_back({.value = detail::bytes_of(value)});
  }
  std::string write(kernel_writer& writer) const { return writer.value(detail::stored_type_of<T>()); }

  template <reads Mode>
  [[nodiscard]] auto cursor(const area& /*own*/, const strided_memory* /*staged*/) const {
    return [copy = value](std::uint64_t, std::uint64_t) { return copy; };
  }

  T value;
};

template <class Node>
operand_list operands_of(const Node& source) {
  operand_list all;
  all.reserve(Node::leaves + 5);  // and the skeleton's own
  source.collect(all);
  return all;
}

}  // namespace yoke::detail
