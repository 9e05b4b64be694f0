// `func` and `per_worker`: a callable as a stage.
#pragma once

#include <concepts>
#include <exception>
#include <string_view>
#include <type_traits>
#include <utility>

#include <yoke/core/detail/context.hpp>
#include <yoke/skeletons/stream/detail/call.hpp>
#include <yoke/skeletons/stream/detail/ending.hpp>
#include <yoke/skeletons/stream/detail/lifetime.hpp>
#include <yoke/skeletons/stream/detail/transform.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

namespace yoke {
namespace detail {

/// The device whose queue a GPU worker's stages share, if the calling thread is such a worker; otherwise
/// null.
[[nodiscard]] processor* own_gpu();

/// Users' code with one result for each item: `step(item, position)` gives it.
template <class In, class Step>
class step_worker : public prompt_worker<std::invoke_result_t<Step&, In&, std::uint64_t (&)()>> {
  static_assert(detail::check_outlives<In, std::invoke_result_t<Step&, In&, std::uint64_t (&)()>>());

 public:
  step_worker(Step step, stage_policy watch) : step_(std::move(step)), watch_(std::move(watch)) {}

  template <class Out>
  void push(In item, const Out& out) {  // NOLINT(performance-unnecessary-value-param): the step may move it
    bool is_made = false;
    try {
      auto made = step_(item, out.position);
      is_made = true;
      detail::refuse_view_into(item, made);
      out.take(std::move(made));
    } catch (...) {
      if (is_made) throw;  // from a later stage, which has its own handler
      watch_.recover(out.position());
    }
  }

  [[nodiscard]] auto& callable() { return step_.callable(); }

  [[nodiscard]] bool is_like(const step_worker& original) const
    requires may_be_renewed<Step>
  {
    return step_.is_like(original.step_);
  }

 private:
  Step step_;
  stage_policy watch_;
};

template <class In, class Step>
step_worker<In, Step> make_worker(Step step, stage_policy watch) {
  return {std::move(step), std::move(watch)};
}

/// The base of a skeleton that is one serial stage.
template <class Skeleton>
class serial_skeleton : public skeleton_settings<Skeleton> {
 public:
  static constexpr std::string_view stage_kind = "serial";

  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    detail::add_worker<In>(stages, this->within(outer).label(Skeleton::stage_kind),
                           static_cast<const Skeleton&>(*this).template worker<In>(outer));
  }
};

/// Stands for what `make()` returns, which each copy builds for itself when it is first called.
template <class Make>
struct built_on_use {
  Make make;
  run_state<std::invoke_result_t<Make&>> built;
};

template <class F>
F& callable_in(F& f) {
  return f;
}

template <class Make>
auto& callable_in(built_on_use<Make>& lazy) {
  try {
    return lazy.built.get([&] { return lazy.make(); });
  } catch (...) {
    throw_as_fault_of_the_stage(std::current_exception());
  }
}

template <class F>
struct function_step {
  template <class In>
  auto operator()(In& item, const auto& /*position*/) {
    auto result = detail::call(callable(), item);
    if (gpu != nullptr) [[unlikely]]
      device(*gpu).wait();  // users' own code may have left work on the worker's stream
    return result;
  }

  auto& callable() { return detail::callable_in(f); }

  [[nodiscard]] bool is_like(const function_step& original) const
    requires shows_its_state<F>
  {
    return detail::is_unchanged(f, original.f);
  }

  F f;
  processor* gpu = own_gpu();
};

template <class F>
class func_skeleton : public serial_skeleton<func_skeleton<F>> {
  using called = std::remove_reference_t<decltype(detail::callable_in(std::declval<F&>()))>;

 public:
  static constexpr stream_traits traits = ending_traits<called>;

  explicit func_skeleton(F f) : f_(std::move(f)) {}

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    const stage_policy watch = this->within(outer);
    return detail::with_ending<called>(detail::make_worker<In>(function_step<F>{f_}, watch), watch);
  }

  [[nodiscard]] const F& callable() const noexcept { return f_; }

 private:
  F f_;
};

template <class S>
using skeleton_for = std::conditional_t<skeleton<S>, S, func_skeleton<S>>;

}  // namespace detail

/// Calls `f` on one item at a time, in order, so `f` may keep state. `f` takes the item by value or by any
/// kind of reference. If it returns `void`, the stream has no results. The item is destroyed after the call,
/// so a result that is a view into it is refused.
///
/// If `f` has a member `at_end()`, that is called when the input ends, unless the run has failed. It returns
/// what `f` still holds: nothing, a result, a `std::optional` one, or a range of them. Like a `fold`, such a
/// stage must see every item, so in a farm it needs `by_key`.
template <stage F>
[[nodiscard]] auto func(F f) {
  return detail::skeleton_for<F>(std::move(f));
}

/// As `func`, but each worker calls `make()` for a callable of its own, which need not be copyable or
/// movable. That happens at the worker's first item, with its device current, and the callable lasts until
/// the run ends.
template <std::copy_constructible Make>
  requires std::invocable<Make&>
[[nodiscard]] auto per_worker(Make make) {
  return yoke::func(detail::built_on_use<Make>{std::move(make), {}});
}

}  // namespace yoke
