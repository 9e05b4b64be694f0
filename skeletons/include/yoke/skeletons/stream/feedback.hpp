// `feedback`: a stage applied again and again.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/roster.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

/// Whether an item goes round again; nothing if it is dropped.
template <class Again, class Item, class Position>
std::optional<bool> goes_again(Again& again, const Item& item, const stage_policy& watch,
                               const Position& position) {
  static_assert(
      std::predicate<Again&, const Item&>,
      "yoke: a feedback's `again` takes the result, by value or const reference, and returns a bool");
  return watch.attempt(position, [&] { return static_cast<bool>(std::invoke(again, item)); });
}

/// The items of a batch that are finished, while others still go round a loop.
template <class Item>
class loop_notes {
 public:
  explicit loop_notes(const parcel& batch) : all_(batch, batch.size_of<Item>()), finished_(all_.size()) {}

  /// Sets aside the items that are finished. Once all are, puts them back in order and returns true.
  template <class Again>
  bool sift(parcel& batch, Again& again, const stage_policy& watch) {
    std::vector<Item> items = std::exchange(batch.items_as<Item>(), {});
    std::vector<origin> origins;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const origin own = batch.origin_of(i);
      std::optional<bool> verdict;
      try {
        verdict = detail::goes_again(again, std::as_const(items)[i], watch, [&] { return own.position; });
      } catch (...) {
        batch.fail_at(i, std::current_exception());
        break;
      }
      if (!verdict) continue;
      if (*verdict) {
        batch.items_as<Item>().push_back(std::move(items[i]));
        origins.push_back(own);
      } else {
        finished_[all_.number_of(own)].emplace(std::move(items[i]));
      }
    }
    batch.origins = std::move(origins);
    if (!batch.origins.empty()) return false;
    all_.load<Item>(batch, [&](std::size_t number) { return detail::vacate(finished_[number]); });
    return true;
  }

 private:
  roster all_;
  result_slots<Item> finished_;
};

template <class In, class Inner, class Again>
struct feedback_worker : prompt_worker<In> {
  static_assert(std::same_as<typename Inner::result, In>,
                "yoke: the stage in a feedback takes its own result, so it must return the type of its item");

  template <class Out>
  void push(In item, const Out& out) {
    for (std::optional<In> latest(std::in_place, std::move(item));;) {
      In given = std::move(*latest);
      latest.reset();
      detail::fill_yield(latest, inner, std::move(given), out.position());
      if (!latest) return;
      const std::optional<bool> verdict = detail::goes_again(again, *latest, watch, out.position);
      if (!verdict) return;
      if (!*verdict) return out.take(std::move(*latest));
      throw_if_stopped(current_context().stop);
    }
  }

  Inner inner;
  Again again;
  stage_policy watch;
};

template <class Inner, class Again>
class feedback_skeleton : public skeleton_settings<feedback_skeleton<Inner, Again>> {
  static_assert(
      !Inner::traits.gathers,
      "yoke: a window or fold in a feedback would mix the rounds of different items as they happened "
      "to come: put it after the feedback");
  static_assert(!Inner::traits.expands,
                "yoke: a flat_map in a feedback would give its results in no fixed order: put it before the "
                "feedback, or keep the work that is left in the item");

 public:
  static constexpr stream_traits traits = Inner::traits;

  feedback_skeleton(Inner inner, Again again) : inner_(std::move(inner)), again_(std::move(again)) {}

  template <class In>
  [[nodiscard]] feedback_worker<In, worker_of<Inner, In>, Again> worker(const stage_policy& outer) const {
    return {{}, inner_.template worker<In>(this->within(outer)), again_, this->within(outer)};
  }

  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    stages.add_step([](parcel& batch) { batch.notes.push_back(std::make_shared<loop_notes<In>>(batch)); });
    stages.add_loop([&](graph& body) { inner_.template add_to<In>(body, this->within(outer)); },
                    [again = again_, watch = this->within(outer)](parcel& batch) mutable {
                      if (!batch.notes_as<loop_notes<In>>().sift(batch, again, watch)) return false;
                      batch.notes.pop_back();
                      return true;
                    });
  }

  template <class In>
  void connect(remote_run& own_part, const stage_policy& outer) {
    inner_.template connect<In>(own_part, this->within(outer));
  }

  [[nodiscard]] std::size_t width() const noexcept { return inner_.width(); }
  [[nodiscard]] std::size_t asked_threads() const noexcept { return inner_.asked_threads(); }

 private:
  Inner inner_;
  Again again_;
};

}  // namespace detail

/// Applies `inner` to an item, and again to its result for as long as `again(result)` holds. Results keep the
/// input's order, but the rounds of different items may interleave, so state that belongs to an item goes in
/// it.
template <stage Inner, std::copy_constructible Again>
[[nodiscard]] auto feedback(Inner inner, Again again) {
  return detail::feedback_skeleton(yoke::func(std::move(inner)), std::move(again));
}

}  // namespace yoke
