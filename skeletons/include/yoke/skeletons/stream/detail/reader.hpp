// Drawing items from a run's input.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/batch.hpp>

namespace yoke::detail {

/// `Input` is the type that a forwarding reference deduced. A container that was given up has its items
/// moved.
template <class Input>
class reader {
 public:
  using item = std::ranges::range_value_t<Input>;

  explicit reader(Input& input) : at_(std::ranges::begin(input)), end_(std::ranges::end(input)) {}

  /// Moves on from the item last taken only now, since in a single-pass range that may wait for the next one.
  [[nodiscard]] bool has_more() {
    if (std::exchange(taken_, false)) ++at_;
    return at_ != end_;
  }

  [[nodiscard]] item take() {
    taken_ = true;
    if constexpr (owns_items) {
      return std::ranges::iter_move(at_);
    } else {
      static_assert(std::constructible_from<item, std::ranges::range_reference_t<Input>>,
                    "yoke: these items cannot be copied, so give up their container with std::move");
      return *at_;
    }
  }

  /// A `batch_source`. No item may wait for a later one, so a single-pass range gives one at a time.
  [[nodiscard]] payload take_batch(std::size_t& size) {
    const std::size_t most = std::ranges::forward_range<Input> ? size : 1;
    std::vector<item> items;
    items.reserve(most);
    while (items.size() < most && has_more()) items.push_back(take());
    size = items.size();
    return payload::of(std::move(items));
  }

 private:
  static constexpr bool owns_items =
      !std::is_lvalue_reference_v<Input> && !std::ranges::view<std::remove_cv_t<Input>>;

  std::ranges::iterator_t<Input> at_;
  std::ranges::sentinel_t<Input> end_;
  bool taken_ = false;
};

}  // namespace yoke::detail
