// What `route` and `broadcast` have in common.
#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include <yoke/skeletons/stream/func.hpp>

namespace yoke::detail {

/// Calls `use(element, number)` in order, where the number is a `std::integral_constant`.
template <class Tuple, class Use>
void for_each_of(Tuple& all, const Use& use) {
  [&]<std::size_t... Number>(std::index_sequence<Number...>) {
    (use(std::get<Number>(all), std::integral_constant<std::size_t, Number>()), ...);
  }(std::make_index_sequence<std::tuple_size_v<std::remove_const_t<Tuple>>>());
}

/// Whether each of the workers is like its original.
template <class... Workers>
[[nodiscard]] bool are_like(const std::tuple<Workers...>& all, const std::tuple<Workers...>& originals) {
  return [&]<std::size_t... Number>(std::index_sequence<Number...>) {
    return (std::get<Number>(all).is_like(std::get<Number>(originals)) && ...);
  }(std::index_sequence_for<Workers...>());
}

template <class Skeleton, class... Branches>
class branching_skeleton : public skeleton_settings<Skeleton> {
  static_assert((detail::check_may_be_copied<Branches>() && ...));

 public:
  explicit branching_skeleton(Branches... all) : branches_(std::move(all)...) {}

  [[nodiscard]] std::size_t width() const noexcept {
    return std::apply([](const auto&... each) { return std::min((each.width() + ... + 1), any_width); },
                      branches_);
  }

  [[nodiscard]] std::size_t asked_threads() const noexcept {
    return std::apply([](const auto&... each) { return std::min((each.asked_threads() + ...), any_width); },
                      branches_);
  }

 protected:
  [[nodiscard]] const std::tuple<Branches...>& branches() const noexcept { return branches_; }

  template <class In>
  [[nodiscard]] std::tuple<worker_of<Branches, In>...> workers(const stage_policy& watch) const {
    return std::apply(
        [&](const auto&... each) {
          return std::tuple<worker_of<Branches, In>...>{each.template worker<In>(watch)...};
        },
        branches_);
  }

 private:
  std::tuple<Branches...> branches_;
};

}  // namespace yoke::detail
