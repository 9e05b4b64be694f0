// Stages that are portable functions, applied to many items at once: in a vector loop, or in one kernel.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <yoke/core/container.hpp>
#include <yoke/core/vectorized.hpp>
#include <yoke/skeletons/data/map.hpp>
#include <yoke/skeletons/stream/pipe.hpp>

namespace yoke::detail {

template <class T>
concept launchable_value = is_device_type<T> && device_value<T> && lendable<T>;

/// `is_launchable` says whether the skeleton is a portable function, or a pipe of them, that a kernel can
/// apply to an `In`. If so, `apply` does so for one item, and `map` for an operand's elements.
template <class S, class In>
struct portable_stages {
  static constexpr bool is_launchable = false;
};

template <class F, class In>
  requires(portable_function<F> || capturing<F>) && is_device_type<In> && std::invocable<const F&, const In&>
struct portable_stages<func_skeleton<F>, In> {
  using result = std::remove_cvref_t<std::invoke_result_t<const F&, const In&>>;
  static constexpr bool is_launchable = is_device_type<result>;

  YOKE_DETAIL_INLINED static result apply(const func_skeleton<F>& own, const In& item) {
    return detail::apply_function(own.callable(), item);
  }

  static auto map(const func_skeleton<F>& own, const auto& items) { return yoke::map(own.callable(), items); }
};

template <class First, class Rest, class In>
  requires portable_stages<First, In>::is_launchable &&
           portable_stages<Rest, typename portable_stages<First, In>::result>::is_launchable
struct portable_stages<pipe_skeleton<First, Rest>, In> {
  using first = portable_stages<First, In>;
  using rest = portable_stages<Rest, typename first::result>;
  using result = typename rest::result;
  static constexpr bool is_launchable = true;

  YOKE_DETAIL_INLINED static result apply(const pipe_skeleton<First, Rest>& own, const In& item) {
    return rest::apply(own.rest(), first::apply(own.first(), item));
  }

  static auto map(const pipe_skeleton<First, Rest>& own, const auto& items) {
    return rest::map(own.rest(), first::map(own.first(), items));
  }
};

/// A `std::vector<bool>` has no array.
template <class T>
using array_element = std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>;

template <class S, class In>
concept launchable = launchable_value<In> && portable_stages<S, In>::is_launchable &&
                     launchable_value<array_element<typename portable_stages<S, In>::result>>;

/// Room for that many results, which need no default constructor.
template <class Result>
std::vector<array_element<Result>> results_for(std::size_t count) {
  using element = array_element<Result>;
  if constexpr (std::default_initializable<element>) {
    return std::vector<element>(count);
  } else {
    return std::vector<element>(count, std::bit_cast<element>(std::array<std::byte, sizeof(element)>()));
  }
}

template <class Result>
std::vector<Result> as_results(std::vector<array_element<Result>> all) {
  if constexpr (std::same_as<Result, bool>) {
    return {all.begin(), all.end()};
  } else {
    return all;
  }
}

/// Items are a span, or an `index_range`.
template <class T>
auto as_operand(std::span<const T> items) {
  return yoke::wrap(items);
}
inline auto as_operand(index_range items) { return yoke::indices(items.size()) + items.first; }

template <class T>
YOKE_DETAIL_INLINED const T& item_at(std::span<const T> items, std::size_t index) {
  return items[index];
}
YOKE_DETAIL_INLINED inline std::uint64_t item_at(index_range items, std::size_t index) {
  return items.first + index;
}

template <class S, class Items>
using stages_over = portable_stages<S, std::ranges::range_value_t<Items>>;

/// On the current device.
template <class S, class Items, class Element>
void launch_over(const S& stages, Items items, Element* results) {
  yoke::wrap(std::span(results, items.size())) =
      stages_over<S, Items>::map(stages, detail::as_operand(items));
}

YOKE_DETAIL_BEGIN_LOOPS
template <class S, class Items, class Element>
void loop_over(const S& stages, Items items, Element* results) {
  const auto loop = [&stages](Items own, Element* to) YOKE_DETAIL_INLINED {
    const std::size_t count = own.size();
    YOKE_DETAIL_INDEPENDENT
    for (std::size_t i = 0; i < count; ++i)
      to[i] = stages_over<S, Items>::apply(stages, detail::item_at(own, i));
  };
  detail::call_with<uncontracted_caller>(best_instruction_set(), loop, items, results);
}
YOKE_DETAIL_END_LOOPS

/// Adds the kernel that `launch_over` needs.
template <class Items, class S>
void add_kernel_for(const S& stages, std::vector<kernel>& needed) {
  using element = array_element<typename stages_over<S, Items>::result>;
  const auto source = stages_over<S, Items>::map(stages, detail::as_operand(Items()));
  const typed_map<element, typename decltype(source)::node_type> pass(source);
  detail::add_line_kernel(pass.steps, pass.erased(), needed);
}

}  // namespace yoke::detail
