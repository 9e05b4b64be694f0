// `farm`: several items at once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <yoke/core/error.hpp>
#include <yoke/skeletons/stream/detail/copies.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

template <class Inner>
class farm_skeleton : public skeleton_base {
 public:
  farm_skeleton(std::size_t workers, Inner inner)
      : workers_(std::min(workers, any_width)), inner_(std::move(inner)) {}

  template <class In>
  [[nodiscard]] auto worker() const {
    return inner_.template worker<In>();
  }

  // With a worker for every thread, each takes its items through the whole of `inner` on one core. With
  // fewer, threads would be left idle, so each worker gets stages of its own.
  template <class In>
  void add_to(graph& stages) const {
    if constexpr (!is_func<Inner>) {
      if (workers_ < current_context().threads) {
        return stages.add_branches(workers_, [&](graph& branch) { inner_.template add_to<In>(branch); });
      }
    }
    stages.add_parallel(workers_, [workers = copies(worker<In>())](payload& items) mutable {
      workers.with_one([&](auto& one) { transform_batch<In>(one, items); });
    });
  }

  [[nodiscard]] std::size_t width() const noexcept { return std::min(workers_ * inner_.width(), any_width); }

 private:
  std::size_t workers_;
  Inner inner_;
};

}  // namespace detail

/// Up to `workers` workers, each with its own copy of `inner`, take items as they come. Results keep the
/// input's order. Throws `argument_error` for no workers.
template <stage Inner>
[[nodiscard]] auto farm(std::size_t workers, Inner inner) {
  if (workers == 0) throw argument_error("farm: there must be at least one worker");
  return detail::farm_skeleton(workers, func(std::move(inner)));
}

/// A farm with a worker for each of the run's threads.
template <stage Inner>
[[nodiscard]] auto farm(Inner inner) {
  return yoke::farm(detail::any_width, std::move(inner));
}

}  // namespace yoke
