// `farm`: several items at once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <yoke/core/error.hpp>
#include <yoke/skeletons/stream/detail/copies.hpp>
#include <yoke/skeletons/stream/detail/expansion.hpp>
#include <yoke/skeletons/stream/func.hpp>
#include <yoke/skeletons/stream/keyed_farm.hpp>

namespace yoke {
namespace detail {

template <class Inner>
class farm_skeleton : public skeleton_settings<farm_skeleton<Inner>> {
  static_assert(detail::check_may_be_copied<Inner>());

 public:
  static constexpr stream_traits traits = Inner::traits;

  farm_skeleton(std::size_t workers, Inner inner)
      : workers_(std::min(workers, any_width)), inner_(std::move(inner)) {}

  [[nodiscard]] farm_skeleton unordered() const {
    return this->changed([](farm_skeleton& copy) { copy.is_ordered_ = false; });
  }

  template <std::copy_constructible KeyOf>
  [[nodiscard]] keyed_farm<Inner, KeyOf> by_key(KeyOf key_of) const {
    keyed_farm<Inner, KeyOf> keyed(workers_, inner_, std::move(key_of));
    keyed.own_stage_policy = this->own_stage_policy;
    return keyed;
  }

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    static_assert(
        !traits.gathers,
        "yoke: a window or fold in a farm would see only the items that its worker happened to get: "
        "add .by_key(key), or put it after the farm");
    static_assert(detail::check_has_no_keys<Inner>());
    return inner_.template worker<In>(this->within(outer));
  }

  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    if constexpr (traits.expands) {
      detail::add_expanding<In>(stages, detail::label_of_farm(*this, inner_, outer), worker<In>(outer),
                                at_once(stages));
    } else {
      add_workers<In>(stages, outer);
    }
    if (!is_ordered_) stages.accept_any_order();
    if (traits.expands) stages.add_drawing();
  }

  [[nodiscard]] std::size_t width() const noexcept { return std::min(workers_ * inner_.width(), any_width); }

  [[nodiscard]] std::size_t asked_threads() const noexcept {
    if (workers_ == any_width) return inner_.asked_threads();
    return std::min(workers_ * std::max<std::size_t>(inner_.asked_threads(), 1), any_width);
  }

 private:
  // Threads beyond the run's usual number are there for the farms that asked for them.
  [[nodiscard]] std::size_t at_once(const graph& stages) const {
    const std::size_t usual = current_context().threads;
    return workers_ == any_width && stages.threads() > usual ? std::max(usual, asked_threads()) : workers_;
  }

  // With a worker for every thread, each takes its items through the whole of `inner` on one core. With
  // fewer, threads would be left idle, so each worker gets stages of its own. So does a farm in a farm.
  template <class In>
  void add_workers(graph& stages, const stage_policy& outer) const {
    const bool has_every_thread = workers_ >= current_context().threads;
    const bool multiplies = workers_ < stages.threads() && inner_.asked_threads() > 1;
    if ((!has_every_thread || multiplies) && inner_.width() > 1) {
      stages.add_branches(workers_,
                          [&](graph& branch) { inner_.template add_to<In>(branch, this->within(outer)); });
      return;
    }
    stages.add_parallel(
        detail::label_of_farm(*this, inner_, outer), at_once(stages),
        [workers = copies(worker<In>(outer), workers_)](parcel& batch) mutable {
          workers.with_one([&](auto& one) { detail::transform_batch<In>(one, batch, batch.limits); });
        });
  }

  std::size_t workers_;
  Inner inner_;
  bool is_ordered_ = true;
};

}  // namespace detail

/// Up to `workers` workers, each with its own copy of `inner`, take items as they come. Results keep the
/// input's order. Each worker has a thread, so that many calls are in progress even if they block, unless
/// `options::threads` allows fewer. Throws `argument_error` for no workers. Beside those of
/// `skeleton_settings`, it has these:
///
/// - `unordered()`: results go on as they are ready, so a slow item holds up only those in its own batch.
/// - `by_key(key_of)`: each value of `key_of(item)` gets its own copy of the stage, which sees that key's
///   items in order and lasts until the run ends. So the stage may keep state, or be a `window` or a `fold`.
///   Results keep the input's order, and those of folds come in the order of their keys' first items. A key
///   may be a `string_view` or a `std::tie` into the item, and is copied; any other view is refused. A key
///   whose stages hold nothing is forgotten, if its callables are trivially copyable. Windows by time have
///   one watermark for all keys; with them or a `batch` inside, each thread calls a copy of `key_of`.
template <stage Inner>
[[nodiscard]] auto farm(std::size_t workers, Inner inner) {
  if (workers == 0) throw argument_error("farm: there must be at least one worker");
  return detail::farm_skeleton(workers, yoke::func(std::move(inner)));
}

/// A farm with a worker for each of the run's threads.
template <stage Inner>
[[nodiscard]] auto farm(Inner inner) {
  return yoke::farm(detail::any_width, std::move(inner));
}

}  // namespace yoke
