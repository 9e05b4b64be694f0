// `filter`: only some of the items.
#pragma once

#include <concepts>
#include <functional>
#include <utility>

#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

template <class In, class Keeps>
struct filter_worker : prompt_worker<In> {
  static_assert(std::predicate<Keeps&, const In&>,
                "yoke: a filter's predicate takes the item, by value or const reference, and returns a bool");

  template <class Out>
  void push(In item, const Out& out) {
    const auto test = [&] { return static_cast<bool>(std::invoke(keeps, std::as_const(item))); };
    if (watch.attempt(out.position, test).value_or(false)) out.take(std::move(item));
  }

  [[nodiscard]] bool is_like(const filter_worker& original) const
    requires shows_its_state<Keeps>
  {
    return detail::is_unchanged(keeps, original.keeps);
  }

  Keeps keeps;
  stage_policy watch;
};

template <class Keeps>
class filter_skeleton : public serial_skeleton<filter_skeleton<Keeps>> {
 public:
  static constexpr stream_traits traits{.drops = true};

  explicit filter_skeleton(Keeps keeps) : keeps_(std::move(keeps)) {}

  template <class In>
  [[nodiscard]] filter_worker<In, Keeps> worker(const stage_policy& outer) const {
    return {{}, keeps_, this->within(outer)};
  }

 private:
  Keeps keeps_;
};

}  // namespace detail

/// Passes on the items for which `keeps(item)` holds.
template <std::copy_constructible Keeps>
[[nodiscard]] auto filter(Keeps keeps) {
  return detail::filter_skeleton<Keeps>(std::move(keeps));
}

}  // namespace yoke
