// `func` and `per_worker`: a callable as a stage.
#pragma once

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>

#include <yoke/core/detail/context.hpp>
#include <yoke/skeletons/stream/detail/call.hpp>
#include <yoke/skeletons/stream/detail/transform.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

namespace yoke {
namespace detail {

/// The device whose queue a GPU worker's stages share, if the calling thread is such a worker.
inline std::optional<device> own_gpu() {
  const context& where = current_context();
  if (where.in_worker && !where.devices.front().is_host()) return where.devices.front();
  return std::nullopt;
}

/// Users' code with one result for each item: `step(item, position)` gives it.
template <class In, class Step>
class step_worker : public prompt_worker<std::invoke_result_t<Step&, In&, std::uint64_t (&)()>> {
 public:
  step_worker(Step step, oversight watch) : step_(std::move(step)), watch_(std::move(watch)) {}

  template <class Out>
  void push(In item, const Out& out) {
    auto made = watch_.attempt(out.position, [&] { return step_(item, out.position); });
    if (made) out.take(*std::move(made));
  }

 private:
  Step step_;
  oversight watch_;
};

template <class In, class Step>
step_worker<In, Step> make_worker(Step step, oversight watch) {
  return {std::move(step), std::move(watch)};
}

/// The base of a skeleton that is one serial stage.
template <class Skeleton>
class serial_skeleton : public skeleton_settings<Skeleton> {
 public:
  template <class In>
  void add_to(graph& stages, const oversight& outer) const {
    add_worker<In>(stages, this->within(outer).label("serial"),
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
  return lazy.built.get([&] { return lazy.make(); });
}

template <class F>
class func_skeleton : public serial_skeleton<func_skeleton<F>> {
 public:
  explicit func_skeleton(F f) : f_(std::move(f)) {}

  template <class In>
  [[nodiscard]] auto worker(const oversight& outer) const {
    auto step = [f = f_, gpu = own_gpu()](In& item, const auto& /*position*/) mutable {
      auto result = call(callable_in(f), item);
      if (gpu) gpu->wait();  // users' own code may have left work on the worker's stream
      return result;
    };
    return make_worker<In>(std::move(step), this->within(outer));
  }

  [[nodiscard]] const F& callable() const noexcept { return f_; }

 private:
  F f_;
};

template <class S>
using skeleton_for = std::conditional_t<skeleton<S>, S, func_skeleton<S>>;

}  // namespace detail

/// Calls `f` on one item at a time, in order, so `f` may keep state. `f` takes the item by value or by any
/// kind of reference. If it returns `void`, the stream has no results.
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
  return func(detail::built_on_use<Make>{std::move(make), {}});
}

}  // namespace yoke
