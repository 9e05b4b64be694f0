// Drawing items from a run's input.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <exception>
#include <memory>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/source.hpp>

namespace yoke::detail {

/// A pair of iterators into the user's own container looks like this, whether or not it is marked as a view.
template <class Range>
concept may_only_refer =
    std::ranges::view<Range> ||
    (std::ranges::forward_range<Range> && std::copy_constructible<std::ranges::range_value_t<Range>> &&
     !requires(Range& all) { all.clear(); });

/// The element at `at` of a range of type `Range`, which a forwarding reference deduced. It is moved out of a
/// container that was given up.
template <class Range>
std::ranges::range_value_t<Range> element_at(std::ranges::iterator_t<Range>& at) {
  if constexpr (!std::is_lvalue_reference_v<Range> && !may_only_refer<std::remove_cv_t<Range>>) {
    return std::ranges::iter_move(at);
  } else {
    static_assert(
        std::constructible_from<std::ranges::range_value_t<Range>, std::ranges::range_reference_t<Range>>,
        "yoke: these items cannot be copied, so give up their container with std::move");
    return static_cast<std::ranges::range_value_t<Range>>(*at);
  }
}

/// A range that can be passed over twice, and so has all its items at hand.
template <std::ranges::forward_range Input>
class reader final : public source {
 public:
  explicit reader(Input& input) : at_(std::ranges::begin(input)), end_(std::ranges::end(input)) {}

  std::size_t take(parcel& into, std::size_t most) override {
    if constexpr (lends) {
      const std::size_t count = std::min(most, static_cast<std::size_t>(end_ - at_));
      into.lent = static_cast<const void*>(std::to_address(at_));
      into.lent_count = count;
      at_ += static_cast<std::ptrdiff_t>(count);
      return count;
    } else {
      return copy(into, most);
    }
  }

 private:
  using item = std::ranges::range_value_t<Input>;

  // The stages copy such items in parallel, if at all.
  static constexpr bool lends =
      lendable<item> && std::ranges::contiguous_range<Input> && std::ranges::common_range<Input> &&
      !std::is_volatile_v<std::remove_reference_t<std::ranges::range_reference_t<Input>>>;

  std::size_t copy(parcel& into, std::size_t most) {
    std::vector<item> items;
    // Numbers may take only nanoseconds each, and then a `push_back` shows.
    constexpr bool is_number = std::is_arithmetic_v<item> && !std::same_as<item, bool>;
    if constexpr (is_number) items.resize(most);
    items.reserve(most);
    std::size_t count = 0;
    quota spent(into.limits, most);
    tick_watch clock;
    auto at = at_;
    const auto end = end_;
    try {
      // It moves on from an item only when it wants another, since in a lazy range that may take long.
      if (most != 0 && is_taken_ && at != end) ++at;
      while (count < most && at != end) {
        if constexpr (is_number) {
          items[count] = detail::element_at<Input>(at);
        } else {
          items.push_back(detail::element_at<Input>(at));
        }
        spent.count<item>(items[count]);
        if (++count == most || spent.is_full<item>() || (clock.has_ticked() && spent.is_overdue())) break;
        ++at;
      }
    } catch (...) {
      into.fail_at_end(std::current_exception());
    }
    if constexpr (is_number) items.resize(count);
    at_ = at;
    is_taken_ = is_taken_ || count != 0;
    into.items = payload::of(std::move(items));
    into.bytes = spent.bytes();
    return count;
  }

  std::ranges::iterator_t<Input> at_;
  std::ranges::sentinel_t<Input> end_;
  bool is_taken_ = false;
};

}  // namespace yoke::detail
