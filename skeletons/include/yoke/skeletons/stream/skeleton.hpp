// What all stream skeletons have in common.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <type_traits>
#include <utility>

#include <yoke/scheduler/detail/run_scope.hpp>
#include <yoke/skeletons/stream/detail/graph.hpp>
#include <yoke/skeletons/stream/detail/stage_policy.hpp>

namespace yoke {
namespace detail {

/// What a skeleton does to the number of items, which decides where it may be nested.
struct stream_traits {
  bool expands = false;    ///< It may give several results for an item.
  bool gathers = false;    ///< It combines items, so it must see them all.
  bool has_end = false;    ///< It gives a result when the input ends.
  bool drops = false;      ///< It has a filter.
  bool is_remote = false;  ///< It has a remote farm.
  bool has_keys = false;   ///< It has a keyed farm.
  bool has_clock = false;  ///< It has a window by time or a `batch`, whose clock all keys must share.
  bool folds = false;      ///< It gives nothing until the input ends.

  /// Whether there is likely to be one result for each item.
  [[nodiscard]] constexpr bool keeps_count() const noexcept { return !expands && !gathers && !drops; }

  friend constexpr stream_traits operator|(stream_traits a, stream_traits b) noexcept {
    return {a.expands || b.expands,     a.gathers || b.gathers,     a.has_end || b.has_end,
            a.drops || b.drops,         a.is_remote || b.is_remote, a.has_keys || b.has_keys,
            a.has_clock || b.has_clock, a.folds || b.folds};
  }
};

/// A skeleton derives from this and, for each item type `In`, gives its work in two forms. Each takes the
/// `stage_policy` of the skeleton around it.
///
/// - `worker<In>(outer)`: a worker, as worker.hpp describes, in its first state.
/// - `add_to<In>(graph&, outer)`: the same work as flow graph stages.
///
/// Its `width()` is the most threads that those stages can keep busy, and `asked_threads()` the workers that
/// its farms were given by number. One that `is_remote` is first given
/// `connect<In>(remote_run&, outer)`, on every rank. One that may hold a clock `takes_tags`, and
/// `for_all_keys(workers, convert)` gives the same for tagged items, as keys.hpp describes.
struct skeleton_base {
  static constexpr stream_traits traits{};

  [[nodiscard]] static std::size_t width() noexcept { return 1; }
  [[nodiscard]] static std::size_t asked_threads() noexcept { return 0; }

  stage_policy own_stage_policy;
};

/// For a skeleton of which each worker gets a copy.
template <class Inner>
constexpr bool check_may_be_copied() {
  static_assert(
      !Inner::traits.is_remote,
      "yoke: a remote_farm has every rank to itself, so it may stand only in a pipe or a feedback: put "
      "the farm, cluster or hybrid skeleton inside it");
  return true;
}

/// For a skeleton whose copies get their items by chance.
template <class Inner>
constexpr bool check_has_no_keys() {
  static_assert(
      !Inner::traits.has_keys,
      "yoke: a keyed farm in another farm, a cluster or a hybrid skeleton would see only those of a key's "
      "items that its worker happened to get: put it before or after");
  return true;
}

class remote_run;

template <class Skeleton, class In>
using worker_of = decltype(std::declval<const Skeleton&>().template worker<In>(stage_policy()));

template <class Skeleton, class In>
using result_of = typename worker_of<Skeleton, In>::result;

/// `add_to`, with batches that suit the results. One that expands makes new batches for those.
template <class In, class Skeleton>
void add_stages(const Skeleton& work, graph& stages, const stage_policy& outer) {
  work.template add_to<In>(stages, outer);
  stages.allow_for_results_of(sizeof(result_of<Skeleton, In>));
}

}  // namespace detail

/// The settings that every skeleton has. Each returns a changed copy, and holds for all that is nested in the
/// skeleton and has no such setting of its own.
template <class Skeleton>
class skeleton_settings : public detail::skeleton_base {
 public:
  /// The name goes ahead of the message of any of Yoke's errors that is thrown inside. Other exceptions are
  /// left as they are, and the log gives the name and the item's position.
  [[nodiscard]] Skeleton named(std::string name) const {
    return changed([&](Skeleton& copy) { copy.own_stage_policy.set_name(std::move(name)); });
  }

  /// When one of your functions throws, the item that it was given is dropped and the stream goes on.
  /// `handler` gets the exception and the position, from 0, of the run's input item that led to it. Its calls
  /// never overlap, and come in any order; what it throws stops the run, or within a cluster fails that
  /// cluster's item. A cluster drops its whole item if a part fails. What is wrong with the stage and not
  /// with the item stops the run: a kernel that does not compile or take its arguments, a `placement_error`,
  /// a `device_error` other than `out_of_memory`, and whatever a `per_worker` throws while it is built.
  template <std::invocable<std::exception_ptr, std::uint64_t> Handler>
    requires std::copy_constructible<Handler>
  [[nodiscard]] Skeleton on_error(Handler handler) const {
    return changed([&](Skeleton& copy) { copy.own_stage_policy.set_handler(std::move(handler)); });
  }

 protected:
  /// @cond detail
  template <class Change>
  [[nodiscard]] Skeleton changed(const Change& change) const {
    Skeleton copy = static_cast<const Skeleton&>(*this);
    change(copy);
    return copy;
  }

  [[nodiscard]] detail::stage_policy within(const detail::stage_policy& outer) const {
    return own_stage_policy.within(outer);
  }
  /// @endcond
};

/// What `func`, `pipe`, `farm` and their kin return. A skeleton is a value: it can be copied and nested, and
/// every run starts from its first state. Its type is unspecified, so hold it in an `auto`.
template <class S>
concept skeleton = std::derived_from<S, detail::skeleton_base>;

/// A skeleton, or a callable, which stands for `func` of it. Each worker and each run gets its own copy, so
/// state that must be shared goes behind a reference or a `std::shared_ptr`, and state that cannot be copied
/// into `per_worker`.
template <class S>
concept stage = std::copy_constructible<S> && !std::is_arithmetic_v<S>;

}  // namespace yoke
