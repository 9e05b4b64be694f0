// A function applied to other nodes: what fuses a chain of maps into one pass.
#pragma once

#include <algorithm>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <yoke/skeletons/data/detail/calls.hpp>
#include <yoke/skeletons/data/detail/loops.hpp>
#include <yoke/skeletons/data/detail/nodes.hpp>

namespace yoke::detail {

template <class F, class... Nodes>
class call_node : public node_base {
 public:
  using value_type = applied<F, typename Nodes::value_type...>;
  static constexpr std::size_t rank = std::max({std::size_t{0}, Nodes::rank...});
  static constexpr std::size_t leaves = (Nodes::leaves + ... + 0);
  static constexpr std::size_t staged_inputs = (Nodes::staged_inputs + ... + 0);
  static constexpr bool is_portable =
      runs_on_devices<F> && is_device_type<value_type> && (Nodes::is_portable && ...);
  static constexpr bool needs_coordinates = (Nodes::needs_coordinates || ...);
  static constexpr bool has_window = (Nodes::has_window || ...);
  static constexpr bool may_stray = captures_arrays<F> || (Nodes::may_stray || ...);
  static_assert((Nodes::is_array || ...),
                "yoke: a map needs a container, an expression or indices(...) to go over");
  static_assert(((Nodes::rank == 0 || Nodes::rank == rank) && ...),
                "yoke: a map's operands must have one rank: spread() repeats one along a new axis");

  call_node(F f, std::tuple<Nodes...> nodes) : f_(std::move(f)), nodes_(std::move(nodes)) {
    const auto compare = [&]<class Node>(const Node& each) {
      if constexpr (Node::rank != 0) {
        if (shape_.rank == 0) shape_ = each.shape();
        detail::check_same_shape(has_window ? "map_overlap" : "map", shape_, each.shape());
      }
    };
    std::apply([&](const auto&... each) { (compare(each), ...); }, nodes_);
  }

  [[nodiscard]] const tensor_shape& shape() const noexcept { return shape_; }
  [[nodiscard]] const F& function() const noexcept { return f_; }
  [[nodiscard]] const std::tuple<Nodes...>& arguments() const noexcept { return nodes_; }

  void collect(operand_list& all) const {
    std::apply([&](const auto&... each) { (each.collect(all), ...); }, nodes_);
    detail::collect_function(f_, all);
  }

  std::string write(kernel_writer& writer) const {
    return std::apply(
        [&](const auto&... each) {
          return detail::write_call<value_type, typename Nodes::value_type...>(writer, f_,
                                                                               {each.write(writer)...});
        },
        nodes_);
  }

  void stage([[maybe_unused]] staged_list& all, [[maybe_unused]] bool checks_reads) const {
    if constexpr (staged_inputs != 0)
      std::apply([&](const auto&... each) { (each.stage(all, checks_reads), ...); }, nodes_);
  }

  template <reads Mode, class Area = area>
  [[nodiscard]] auto cursor(const Area& own, const strided_memory* staged) const {
    const auto join = [f = &f_](auto... cursors) {
      return [f, cursors...](std::uint64_t row, std::uint64_t column)
                 YOKE_DETAIL_INLINED { return detail::apply_function(*f, cursors(row, column)...); };
    };
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return join(std::get<Index>(nodes_).template cursor<Mode>(
          own, Mode == reads::probed ? nullptr : staged + staged_before(Index))...);
    }(std::index_sequence_for<Nodes...>());
  }

  /// What goes to every element stays as it is.
  template <std::size_t NewRank>
  [[nodiscard]] auto reindexed(const reindexing& axes) const {
    const auto one = [&]<class Node>(const Node& each) {
      if constexpr (Node::is_array && Node::rank == rank) {
        return each.template reindexed<NewRank>(axes);
      } else {
        return each;
      }
    };
    return std::apply(
        [&](const auto&... each) { return call_node<F, decltype(one(each))...>(f_, {one(each)...}); },
        nodes_);
  }

 private:
  static consteval std::size_t staged_before(std::size_t index) {
    std::size_t seen = 0;
    std::size_t count = 0;
    ((count += seen++ < index ? Nodes::staged_inputs : 0), ...);
    return count;
  }

  F f_;
  std::tuple<Nodes...> nodes_;
  tensor_shape shape_;
};

/// A closure's captures become further operands, so that its loop is that of any other function.
template <class F, class... Nodes>
[[nodiscard]] auto call_of(F f, std::tuple<Nodes...> nodes) {
  if constexpr (capturing<F>) {
    return call_node(f.with_captures_as_parameters(), std::tuple_cat(std::move(nodes), f.captures()));
  } else {
    return call_node<F, Nodes...>(std::move(f), std::move(nodes));
  }
}

}  // namespace yoke::detail
