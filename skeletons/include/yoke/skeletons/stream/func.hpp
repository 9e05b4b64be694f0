// `func`: a callable as a stage.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include <yoke/core/detail/context.hpp>
#include <yoke/skeletons/stream/detail/call.hpp>
#include <yoke/skeletons/stream/detail/graph.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

namespace yoke {
namespace detail {

/// The device whose queue a GPU worker's stages share, if the calling thread is such a worker.
inline std::optional<device> own_gpu() {
  const context& where = current_context();
  if (where.in_worker && !where.devices.front().is_host()) return where.devices.front();
  return std::nullopt;
}

/// Adds a worker as one serial stage.
template <class In, class Worker>
void add_worker(graph& stages, Worker worker) {
  stages.add_serial(
      [worker = std::move(worker)](payload& items) mutable { transform_batch<In>(worker, items); });
}

template <class F>
class func_skeleton : public skeleton_base {
 public:
  explicit func_skeleton(F f) : f_(std::move(f)) {}

  template <class In>
  [[nodiscard]] auto worker() const {
    return [f = f_, gpu = own_gpu()](In&& item) mutable {
      auto result = call(f, item);
      if (gpu) gpu->wait();  // users' own code may have left work on the worker's stream
      return result;
    };
  }

  template <class In>
  void add_to(graph& stages) const {
    add_worker<In>(stages, worker<In>());
  }

  [[nodiscard]] std::size_t width() const noexcept { return 1; }
  [[nodiscard]] const F& callable() const noexcept { return f_; }

 private:
  F f_;
};

template <class S>
using skeleton_for = std::conditional_t<skeleton<S>, S, func_skeleton<S>>;

template <class S>
constexpr bool is_func = false;
template <class F>
constexpr bool is_func<func_skeleton<F>> = true;

}  // namespace detail

/// Calls `f` on one item at a time, in order, so `f` may keep state. `f` takes the item by value or by any
/// kind of reference. If it returns `void`, the stream has no results.
template <stage F>
[[nodiscard]] auto func(F f) {
  return detail::skeleton_for<F>(std::move(f));
}

}  // namespace yoke
