// `broadcast`: each item through all of several skeletons.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/branches.hpp>
#include <yoke/skeletons/stream/detail/drawn_whole.hpp>
#include <yoke/skeletons/stream/detail/roster.hpp>

namespace yoke {
namespace detail {

/// A tuple of no results is itself no result.
template <class... Results>
auto joined(Results... all) {
  if constexpr ((std::same_as<Results, nothing> && ...)) {
    return nothing{};
  } else {
    return std::tuple<Results...>(std::move(all)...);
  }
}

/// The last branch is given the item itself.
template <bool IsLast, class In>
In item_for_branch(In& item) {
  static_assert(IsLast || std::copy_constructible<In>,
                "yoke: a broadcast copies its items: hold one that cannot be copied in a std::shared_ptr");
  if constexpr (IsLast) {
    return std::move(item);
  } else {
    return item;
  }
}

template <bool Folds, class... Workers>
struct broadcast_worker {
  using result = decltype(detail::joined(std::declval<typename Workers::result>()...));

  template <class In, class Out>
  void push(In item, const Out& out) {
    std::tuple<std::optional<typename Workers::result>...> results;
    bool is_dropped = false;
    detail::for_each_of(all, [&](auto& each, auto number) {
      if (is_dropped) return;
      detail::fill_yield(std::get<number>(results), each,
                         detail::item_for_branch<number + 1 == sizeof...(Workers)>(item), out.position());
      is_dropped = !Folds && !std::get<number>(results);
    });
    give(results, out);
  }

  template <class Out>
  bool drain(const Out& out, bool at_end) {
    if (!Folds || !at_end) return true;
    std::tuple<std::optional<typename Workers::result>...> results;
    detail::for_each_of(all, [&]<class Worker>(Worker& each, auto number) {
      const auto keep = [&](typename Worker::result&& last) {
        std::get<number>(results).emplace(std::move(last));
      };
      each.drain(outlet{keep, out.position}, true);
    });
    give(results, out);
    return true;
  }

  [[nodiscard]] bool is_like(const broadcast_worker& original) const
    requires(may_be_renewed<Workers> && ...)
  {
    return detail::are_like(all, original.all);
  }

  static void give(auto& results, const auto& out) {
    std::apply(
        [&](auto&... each) {
          if ((each && ...)) out.take(detail::joined(*std::move(each)...));
        },
        results);
  }

  std::tuple<Workers...> all;
};

template <class... Branches>
class broadcast_skeleton : public branching_skeleton<broadcast_skeleton<Branches...>, Branches...> {
  static constexpr bool folds =
      ((Branches::traits.folds && !Branches::traits.expands && !Branches::traits.has_keys) && ...);

 public:
  static constexpr stream_traits traits = (Branches::traits | ...);
  static_assert(
      folds || !traits.gathers,
      "yoke: a window, or a fold beside other stages, has no result for each item of a broadcast: put it "
      "before or after, or let every branch end in one fold");

  using branching_skeleton<broadcast_skeleton, Branches...>::branching_skeleton;

  template <class In>
  [[nodiscard]] broadcast_worker<folds, worker_of<Branches, In>...> worker(const stage_policy& outer) const {
    return {this->template workers<In>(this->within(outer))};
  }

  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    if constexpr (folds) {
      detail::add_worker<In>(stages, this->within(outer).label("broadcast"), worker<In>(outer));
    } else {
      add_branches<In>(stages, this->within(outer));
    }
  }

 private:
  template <class In>
  struct notes {
    explicit notes(parcel& batch)
        : all(batch, batch.size_of<In>()),
          items(all.size()),
          results(result_slots<result_of<Branches, In>>(all.size())...) {
      all.put(batch, items);
    }

    roster all;
    result_slots<In> items;
    std::tuple<result_slots<result_of<Branches, In>>...> results;
  };

  // A batch goes through every branch in turn, each time with the items that none has dropped.
  template <class In>
  void add_branches(graph& stages, const stage_policy& watch) const {
    constexpr std::size_t last = sizeof...(Branches) - 1;
    detail::for_each_of(this->branches(), [&]<class Number>(const auto& branch, Number /*number*/) {
      const auto hand_out = [](parcel& batch) {
        if constexpr (Number::value == 0) batch.notes.push_back(std::make_shared<notes<In>>(batch));
        auto& own = batch.notes_as<notes<In>>();
        auto& before = std::get<std::max<std::size_t>(Number::value, 1) - 1>(own.results);
        if constexpr (Number::value != 0) own.all.put(batch, before);
        own.all.template load<In>(batch, [&](std::size_t i) -> std::optional<In> {
          if (Number::value != 0 && !before[i]) return std::nullopt;
          return detail::item_for_branch<Number::value == last>(*own.items[i]);
        });
      };
      Number::value == 0 ? stages.add_parallel(watch.label("broadcast"), any_width, hand_out)
                         : stages.add_step(hand_out);
      branch.template add_to<In>(stages, watch);
    });
    stages.add_step([](parcel& batch) {
      using result = result_of<broadcast_skeleton, In>;
      auto& own = batch.notes_as<notes<In>>();
      own.all.put(batch, std::get<last>(own.results));
      own.all.template load<result>(batch, [&](std::size_t i) -> std::optional<result> {
        if (!std::get<last>(own.results)[i]) return std::nullopt;
        return std::apply([&](auto&... each) { return detail::joined(*detail::vacate(each[i])...); },
                          own.results);
      });
      batch.notes.pop_back();
    });
  }
};

template <class S>
using branch_for = std::conditional_t<skeleton_for<S>::traits.expands && !skeleton_for<S>::traits.gathers,
                                      drawn_whole<skeleton_for<S>>, skeleton_for<S>>;

}  // namespace detail

/// Each skeleton gets a copy of every item, and their results for it come as a `std::tuple`. One with a
/// `flat_map` has a `std::vector` of its results there. An item that one of them drops goes to no later one,
/// and gives no tuple. If every skeleton has a `fold`, one tuple comes when the input ends.
template <stage First, stage... Others>
[[nodiscard]] auto broadcast(First first, Others... others) {
  return detail::broadcast_skeleton<detail::branch_for<First>, detail::branch_for<Others>...>(
      detail::branch_for<First>(yoke::func(std::move(first))),
      detail::branch_for<Others>(yoke::func(std::move(others)))...);
}

}  // namespace yoke
