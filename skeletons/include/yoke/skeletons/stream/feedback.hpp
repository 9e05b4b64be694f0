// `feedback`: a stage applied again and again.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

/// What is known of a batch while some of its items still go round a loop.
template <class Item>
class loop_notes {
 public:
  explicit loop_notes(std::size_t items) : finished_(items), places_(items) {
    std::iota(places_.begin(), places_.end(), std::size_t{0});
  }

  /// Sets aside the items that are finished. Once all are, puts them back in order and returns true.
  template <class Again>
  bool sift(std::vector<Item>& items, Again& again) {
    std::vector<Item> going_round;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (std::invoke(again, std::as_const(items)[i])) {
        places_[going_round.size()] = places_[i];
        going_round.push_back(std::move(items[i]));
      } else {
        finished_[places_[i]].emplace(std::move(items[i]));
      }
    }
    const bool all_finished = going_round.empty();
    items = all_finished ? take_all(finished_) : std::move(going_round);
    return all_finished;
  }

 private:
  slots<Item> finished_;
  std::vector<std::size_t> places_;  // of the items that go round, in the batch as it came in
};

template <class Inner, class Again>
class feedback_skeleton : public skeleton_base {
 public:
  feedback_skeleton(Inner inner, Again again) : inner_(std::move(inner)), again_(std::move(again)) {}

  template <class In>
  [[nodiscard]] auto worker() const {
    static_assert(
        std::same_as<result_of<Inner, In>, In>,
        "yoke: the stage in a feedback takes its own result, so it must return the type of its item");
    static_assert(
        std::predicate<Again&, const In&>,
        "yoke: a feedback's `again` takes the result, by value or const reference, and returns a bool");
    return [inner = inner_.template worker<In>(), again = again_](In&& item) mutable {
      std::optional<In> result(inner(std::move(item)));
      while (std::invoke(again, std::as_const(*result))) {
        throw_if_stopped(current_context().stop);
        result.emplace(inner(std::move(*result)));
      }
      return *std::move(result);
    };
  }

  template <class In>
  void add_to(graph& stages) const {
    stages.add_loop([&](graph& body) { inner_.template add_to<In>(body); },
                    [again = again_](payload& batch, payload& notes) mutable {
                      auto& items = batch.as<std::vector<In>>();
                      if (notes.empty()) notes = payload::of(loop_notes<In>(items.size()));
                      return notes.as<loop_notes<In>>().sift(items, again);
                    });
  }

  [[nodiscard]] std::size_t width() const noexcept { return inner_.width(); }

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
  return detail::feedback_skeleton(func(std::move(inner)), std::move(again));
}

}  // namespace yoke
