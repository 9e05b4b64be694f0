// `tap`: looking at items as they pass.
#pragma once

#include <concepts>
#include <functional>
#include <string_view>
#include <utility>

#include <yoke/skeletons/stream/filter.hpp>

namespace yoke {
namespace detail {

template <class F>
class tap_skeleton : public serial_skeleton<tap_skeleton<F>> {
  struct shows {
    template <class In>
    bool operator()(const In& item) {
      static_assert(std::invocable<F&, const In&>,
                    "yoke: a tap's function takes the item, by value or const reference");
      std::invoke(f, item);
      return true;
    }

    F f;
  };

 public:
  static constexpr std::string_view stage_kind = "tap";

  explicit tap_skeleton(F f) : shows_{std::move(f)} {}

  template <class In>
  [[nodiscard]] filter_worker<In, shows> worker(const stage_policy& outer) const {
    return {{}, shows_, this->within(outer)};
  }

 private:
  shows shows_;
};

}  // namespace detail

/// Calls `f(item)` on one item at a time, in order, and passes the item on unchanged.
template <std::copy_constructible F>
[[nodiscard]] auto tap(F f) {
  return detail::tap_skeleton<F>(std::move(f));
}

}  // namespace yoke
