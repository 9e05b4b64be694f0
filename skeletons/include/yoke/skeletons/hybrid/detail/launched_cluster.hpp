// `cluster(f)` as a side of a hybrid skeleton, where `f` is portable.
#pragma once

#include <functional>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include <yoke/core/detail/failure.hpp>
#include <yoke/skeletons/hybrid/detail/portable_stages.hpp>
#include <yoke/skeletons/stream/cluster.hpp>

namespace yoke::detail {

template <class Inner>
using plain_cluster = cluster_skeleton<Inner, std::identity, keep_results>;

template <class S>
constexpr bool is_portable_stage = false;
template <class F>
constexpr bool is_portable_stage<func_skeleton<F>> = portable_function<F> || capturing<F>;
template <class First, class Rest>
constexpr bool is_portable_stage<pipe_skeleton<First, Rest>> =
    is_portable_stage<First> && is_portable_stage<Rest>;

inline index_range elements_of(index_range item) { return item; }

template <host_array In>
auto elements_of(const In& item) {
  return std::span<const std::ranges::range_value_t<In>>(item);
}

template <class In>
using elements_type = decltype(detail::elements_of(std::declval<const In&>()));

template <class Inner, class In>
concept launchable_by_element = launchable<Inner, std::ranges::range_value_t<elements_type<In>>>;

template <class In, class Inner>
struct launched_cluster_worker : prompt_worker<result_of<plain_cluster<Inner>, In>> {
  template <class Out>
  void push(In item, const Out& out) {
    using each = typename stages_over<Inner, elements_type<In>>::result;
    const elements_type<In> items = detail::elements_of(item);
    auto results = detail::results_for<each>(items.size());
    try {
      own_gpu() != nullptr ? detail::launch_over(stages, items, results.data())
                           : detail::loop_over(stages, items, results.data());
    } catch (...) {
      if (is_device_fault(std::current_exception())) return watch.recover(out.position());
      return one_by_one.push(std::move(item), out);  // which finds the element that threw
    }
    out.take(detail::as_results<each>(std::move(results)));
  }

  Inner stages;
  worker_of<plain_cluster<Inner>, In> one_by_one;
  stage_policy watch;
};

template <class Inner>
class launched_cluster : public plain_cluster<Inner> {
 public:
  static constexpr bool leaves_no_trace = true;

  explicit launched_cluster(plain_cluster<Inner> plain) : plain_cluster<Inner>(std::move(plain)) {}

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    auto plain = plain_cluster<Inner>::template worker<In>(outer);
    if constexpr (launchable_by_element<Inner, In>) {
      return launched_cluster_worker<In, Inner>{{}, this->inner(), std::move(plain), this->within(outer)};
    } else {
      return plain;
    }
  }

  template <class In>
    requires launchable_by_element<Inner, In>
  void add_kernels(std::vector<kernel>& needed) const {
    detail::add_kernel_for<elements_type<In>>(this->inner(), needed);
  }
};

/// What a hybrid skeleton makes of a user's side.
template <class Side>
auto as_side(Side side) {
  return yoke::func(std::move(side));
}

template <class Inner>
  requires is_portable_stage<Inner>
auto as_side(plain_cluster<Inner> side) {
  return launched_cluster<Inner>(std::move(side));
}

}  // namespace yoke::detail
