// `tie`: the fields of a map's results into several containers, in one pass.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <yoke/core/error.hpp>
#include <yoke/skeletons/data/map.hpp>

namespace yoke {
namespace detail {

struct stored_field {
  stored_type type;
  std::size_t offset = 0;
};

[[nodiscard]] built_kernel build_tie(device_code& code, const std::string& value, const stored_type& type,
                                     std::span<const stored_field> fields);

template <std::size_t Count, class Structure>
auto fields_of(const Structure& whole) {
  static_assert(Count >= 2 && Count <= 4, "yoke: tie takes two, three or four containers");
  if constexpr (Count == 2) {
    const auto& [a, b] = whole;
    return std::tie(a, b);
  } else if constexpr (Count == 3) {
    const auto& [a, b, c] = whole;
    return std::tie(a, b, c);
  } else {
    const auto& [a, b, c, d] = whole;
    return std::tie(a, b, c, d);
  }
}

template <class Structure, std::size_t Count>
std::array<stored_field, Count> layout_of_fields() {
  const Structure sample{};
  const auto describe_field = [&]<class T>(const T& field) {
    const auto offset = reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&sample);
    return stored_field{stored_type_of<T>(), static_cast<std::size_t>(offset)};
  };
  return std::apply([&](const auto&... field) { return std::array{describe_field(field)...}; },
                    fields_of<Count>(sample));
}

template <class... T, class Node, std::size_t... I>
void run_tie(const Node& source, const std::array<region, sizeof...(T)>& targets,
             std::index_sequence<I...> /*each*/) {
  using structure = typename Node::value_type;
  static_assert(std::same_as<decltype(fields_of<sizeof...(T)>(structure())), std::tuple<const T&...>>,
                "yoke: each container in a tie must hold the type of its field");
  operand_list operands = operands_of(source);
  (operands.push_back({operand::role::target, &targets[I]}), ...);
  const built_kernel* built = kernel_once<Node::is_portable>([&](auto code) {
    const std::string value = source.write(code);
    return build_tie(code, value, stored_type_of<structure>(), layout_of_fields<structure, sizeof...(T)>());
  });
  const auto on_core = [&](index_range part, bool is_checked) {
    run_on_core(is_checked, [&](auto checked) {
      const auto value_at = source.template cursor<checked>();
      const std::tuple results{host_elements<T>(targets[I])...};
      for_each_stride<Node>(part, source.shape(), [&](position start, std::uint64_t count) {
        for_each_lane<Node::is_portable && !decltype(checked)::value>(count, [=](std::uint64_t i) {
          const structure value = value_at(start + i);
          std::tie(std::get<I>(results)[start.index + i]...) = fields_of<sizeof...(T)>(value);
        });
      });
    });
  };
  execute({.name = "tie",
           .shape = source.shape(),
           .operands = operands,
           .kind = &kind_of_pass<Node, T...>,
           .on_core = on_core,
           .device_kernel = code_of(built),
           .on_device = [&](const device_piece& piece) { launch_map(*built, piece); }});
}

template <std::size_t Rank, class... T>
class tied {
 public:
  explicit tied(container<T, Rank>&... targets) : targets_(targets...) {}

  template <class Node>
    requires(Node::rank == Rank)
  tied& operator=(const expression<Node>& source) {
    const auto assign = [&](container<T, Rank>&... targets) {
      std::array<const storage*, sizeof...(T)> all{targets.region().data.get()...};
      std::ranges::sort(all);
      if (std::ranges::adjacent_find(all) != all.end())
        throw argument_error("tie: one container is given twice");
      const operand_list inputs = operands_of(source);
      const auto place_for = [&](const region& target) {
        target.data->check_guards("tie", target.range(), access::overwrite);
        return target.shape == source.shape() && can_write_directly(target, inputs, true)
                   ? target
                   : target.successor(source.shape());
      };
      const std::array places{place_for(targets.region())...};
      run_tie<T...>(source, places, std::index_sequence_for<T...>());
      const auto hand_over = []<class U>(container<U, Rank>& target, const region& filled) {
        if (filled.data != target.region().data) target = view<const U, Rank>(filled);
      };
      std::apply([&](const auto&... filled) { (hand_over(targets, filled), ...); }, places);
    };
    std::apply(assign, targets_);
    return *this;
  }

 private:
  std::tuple<container<T, Rank>&...> targets_;
};

}  // namespace detail

/// A target for a map that returns a structure: `tie(call, put) = map(price, spot, strike)`. Each of the two
/// to four containers gets one field, in order, and is resized.
template <std::size_t Rank, class... T>
[[nodiscard]] auto tie(container<T, Rank>&... targets) {
  return detail::tied<Rank, T...>(targets...);
}

}  // namespace yoke
