// Positions and counts: `find_if`, `count_if`, `any_of`, `all_of`, `arg_min` and `arg_max`.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <utility>

#include <yoke/skeletons/algorithms/detail/order.hpp>
#include <yoke/skeletons/algorithms/detail/source.hpp>
#include <yoke/skeletons/algorithms/detail/tagged.hpp>
#include <yoke/skeletons/data/reduce.hpp>

namespace yoke {
namespace detail {

template <class Test, class Source>
concept test_of =
    std::copy_constructible<Test> && std::predicate<const Test&, const typename Source::value_type&>;

// clang-format off
inline constexpr auto one_if = YOKE_FN((bool yoke_holds) { return (uint64_t)(yoke_holds ? 1 : 0); });
inline constexpr auto position_if = YOKE_FN((bool yoke_holds, uint64_t yoke_at) { return yoke_holds ? yoke_at : ~(uint64_t)0; });
// clang-format on

/// Of two tagged values the lesser, or else the first. The greatest tag stands for no value.
template <class T, class Less>
struct first_least {
  using candidate = tagged<T, std::uint64_t>;
  static constexpr std::uint64_t nowhere = UINT64_MAX;
  static constexpr bool has_device_text = runs_on_devices<Less> && is_device_type<candidate>;
  static constexpr bool is_vouched_for = true;

  constexpr candidate operator()(const candidate& a, const candidate& b) const {
    return a.tag == nowhere || detail::apply_function(less, b.value, a.value) ? b : a;
  }
  std::string write(kernel_writer& writer, const std::vector<std::string>& arguments) const {
    const stored_type type = detail::stored_type_of<candidate>();
    const std::string is_less =
        detail::write_call<bool, T, T>(writer, less, {"$1.yoke_value", "$0.yoke_value"});
    return writer.call_text(type, {type, type},
                            "return $0.yoke_tag == UINT64_MAX || " + is_less + " ? $1 : $0;", arguments);
  }
  [[nodiscard]] constexpr const Less& inner() const noexcept { return less; }

  Less less;
};

template <class Node, class Less>
[[nodiscard]] std::uint64_t position_of_least(const Node& source, const Less& less) {
  using element = typename Node::value_type;
  const first_least<element, Less> better{less};
  const auto candidates =
      yoke::map(with_tag<element, std::uint64_t>(), source, detail::positions_in<Node::rank>(source.shape()));
  const tagged<element, std::uint64_t> none{detail::any_value<element>(), better.nowhere};
  return std::min(yoke::reduce(candidates, none, better).tag, source.shape().size());
}

}  // namespace detail

/// The position of the first element for which `test` is true, or the size if there is none. It looks at
/// stretches of growing length, so `test` is also called for some elements after that one.
template <detail::sequence_source Source, detail::test_of<Source> Test>
[[nodiscard]] std::uint64_t find_if(const Source& source, Test test) {
  constexpr std::uint64_t first_stretch = 1 << 16;
  constexpr std::uint64_t growth = 16;
  const auto node = detail::fused_node(source);
  const auto found = yoke::map(detail::position_if, yoke::map(std::move(test), node),
                               detail::positions_in<Source::rank>(node.shape()));
  const auto [rows, columns] = node.shape().as_rows();
  std::uint64_t position = node.shape().size();
  for (std::uint64_t done = 0; done * columns < position;) {
    const std::uint64_t next = std::min(rows, std::max(growth * done, first_stretch / columns + 1));
    position = yoke::reduce(detail::part_along(found, 0, {std::exchange(done, next), next}), position, min);
  }
  return position;
}

/// The number of elements for which `test` is true.
template <detail::sequence_source Source, detail::test_of<Source> Test>
[[nodiscard]] std::uint64_t count_if(const Source& source, Test test) {
  return yoke::reduce(yoke::map(detail::one_if, yoke::map(std::move(test), source)), std::uint64_t{0}, plus);
}

/// Whether `test` is true for an element. It stops early, as `find_if` does.
template <detail::sequence_source Source, detail::test_of<Source> Test>
[[nodiscard]] bool any_of(const Source& source, Test test) {
  return yoke::find_if(source, std::move(test)) != source.shape().size();
}

/// Whether it is true for every element, or there is none.
template <detail::sequence_source Source, detail::test_of<Source> Test>
[[nodiscard]] bool all_of(const Source& source, Test test) {
  return !yoke::any_of(source, detail::negated<Test>{std::move(test)});
}

/// The position of the first of the least elements, or 0 if there are none. Unless `less` is given, NaN is
/// greater than any number.
template <detail::sequence_source Source, detail::comparison_of<Source> Less = detail::ascending>
[[nodiscard]] std::uint64_t arg_min(const Source& source, Less less = {}) {
  return detail::position_of_least(detail::to_node(source),
                                   detail::comparison_for<typename Source::value_type>(less));
}

/// The same of the greatest.
template <detail::sequence_source Source, detail::comparison_of<Source> Less = detail::ascending>
[[nodiscard]] std::uint64_t arg_max(const Source& source, Less less = {}) {
  auto order = detail::comparison_for<typename Source::value_type>(less);
  return detail::position_of_least(detail::to_node(source),
                                   detail::reversed<decltype(order)>{std::move(order)});
}

}  // namespace yoke
