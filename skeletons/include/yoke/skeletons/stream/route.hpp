// `route`: each item through one of several skeletons.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/branches.hpp>
#include <yoke/skeletons/stream/detail/expansion.hpp>
#include <yoke/skeletons/stream/detail/keys.hpp>
#include <yoke/skeletons/stream/detail/roster.hpp>

namespace yoke {
namespace detail {

[[noreturn]] void refuse_route(std::uint64_t position, const std::string& number, std::size_t count);

/// Gives an item with the number of its skeleton, of which there are `Count`.
template <class Choose, std::size_t Count>
struct choosing_step {
  template <class In>
  tagged_item<std::size_t, In> operator()(In& item, const auto& position) {
    static_assert(std::invocable<Choose&, const In&>,
                  "yoke: a route's `choose` takes the item, by value or const reference");
    const auto chosen = std::invoke(choose, std::as_const(item));
    static_assert(std::is_integral_v<decltype(chosen)> || std::is_enum_v<decltype(chosen)>,
                  "yoke: a route's `choose` returns an integer, a bool or an enumerator");
    const auto number = static_cast<std::int64_t>(chosen);
    if (static_cast<std::uint64_t>(number) >= Count)
      detail::refuse_route(position(), std::to_string(number), Count);
    return {static_cast<std::size_t>(number), std::move(item)};
  }

  [[nodiscard]] bool is_like(const choosing_step& original) const
    requires shows_its_state<Choose>
  {
    return detail::is_unchanged(choose, original.choose);
  }

  Choose choose;
};

/// It takes items with their numbers.
template <class First, class... Others>
struct branch_workers {
  using result = typename First::result;
  static_assert((std::same_as<result, typename Others::result> && ...),
                "yoke: the skeletons of a route must all return the same type");

  template <class In, class Out>
  void push(tagged_item<std::size_t, In> chosen, const Out& out) {
    detail::for_each_of(all, [&](auto& each, std::size_t number) {
      if (number == chosen.key) each.push(std::move(chosen.item), out);
    });
  }

  template <class Out>
  bool drain(const Out& out, bool at_end) {
    const auto drain_all = [&](auto&... each) {
      return (each.drain(out, false) && ...) &&
             (!at_end || ((!out.is_full() && each.drain(out, true)) && ...));
    };
    return std::apply(drain_all, all);
  }

  [[nodiscard]] bool is_like(const branch_workers& original) const
    requires(may_be_renewed<First> && ... && may_be_renewed<Others>)
  {
    return detail::are_like(all, original.all);
  }

  [[nodiscard]] double due() const
    requires(has_timer<First> || ... || has_timer<Others>)
  {
    return std::apply([](const auto&... each) { return std::min({detail::due_time_of(each)...}); }, all);
  }

  void expire(double now) {
    std::apply([&](auto&... each) { (detail::expire_in(each, now), ...); }, all);
  }

  std::tuple<First, Others...> all;
};

/// The chooser of a route that all keys share.
template <class Choose>
struct choose_by_item {
  template <class Key, class Item>
  auto operator()(const tagged_item<Key, Item>& own) const {
    static_assert(std::invocable<const Choose&, const Item&>,
                  "yoke: beside a window by time or a batch, all keys share a route's `choose`, so it may "
                  "keep no state");
    return std::invoke(choose, own.item);
  }

  Choose choose;
};

template <class Choose, class... Branches>
class route_skeleton : public branching_skeleton<route_skeleton<Choose, Branches...>, Branches...> {
  using base = branching_skeleton<route_skeleton, Branches...>;

 public:
  static constexpr stream_traits traits = [] {
    stream_traits all = (Branches::traits | ...);
    all.folds = false;
    all.expands = all.expands || all.has_end;  // several may give a last result
    return all;
  }();
  static constexpr bool takes_tags = true;

  explicit route_skeleton(Choose choose, Branches... all)
      : base(std::move(all)...), step_{std::move(choose)} {}

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    const stage_policy watch = this->within(outer);
    return worker_chain{detail::make_worker<In>(step_, watch),
                        branch_workers<worker_of<Branches, In>...>{this->template workers<In>(watch)}};
  }

  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    const stage_policy watch = this->within(outer);
    if constexpr (traits.expands || traits.gathers) {
      detail::add_serial_expanding<In>(stages, watch.label("route"), worker<In>(outer));
    } else {
      detail::add_worker<In>(stages, watch.label("route"), detail::make_worker<In>(step_, watch));
      add_branches<In, typename branch_workers<worker_of<Branches, In>...>::result>(stages, watch);
    }
  }

  [[nodiscard]] auto for_all_keys(std::size_t /*workers*/, const auto& convert) const {
    const auto make = [&](const Branches&... each) {
      return route_skeleton<choose_by_item<Choose>, decltype(convert(each))...>({step_.choose},
                                                                                convert(each)...);
    };
    auto made = std::apply(make, this->branches());
    made.own_stage_policy = this->own_stage_policy;
    return made;
  }

 private:
  // A batch goes through every branch in turn, each time with only that one's items.
  template <class In, class Result>
  void add_branches(graph& stages, const stage_policy& watch) const {
    using chosen = tagged_item<std::size_t, In>;
    struct notes {
      explicit notes(parcel& batch)
          : all(batch, batch.size_of<chosen>()), items(std::move(batch.items_as<chosen>())) {}

      roster all;
      std::vector<chosen> items;
      result_slots<Result> results = result_slots<Result>(items.size());
    };
    detail::for_each_of(this->branches(), [&](const auto& branch, std::size_t number) {
      stages.add_step([number](parcel& batch) {
        if (number == 0) batch.notes.push_back(std::make_shared<notes>(batch));
        notes& own = batch.notes_as<notes>();
        if (number != 0) own.all.put(batch, own.results);
        own.all.template load<In>(batch, [&](std::size_t i) {
          return own.items[i].key == number ? std::optional<In>(std::move(own.items[i].item)) : std::nullopt;
        });
      });
      branch.template add_to<In>(stages, watch);
    });
    stages.add_step([](parcel& batch) {
      notes& own = batch.notes_as<notes>();
      own.all.put(batch, own.results);
      own.all.template load<Result>(batch, [&](std::size_t i) { return detail::vacate(own.results[i]); });
      batch.notes.pop_back();
    });
  }

  choosing_step<Choose, sizeof...(Branches)> step_;
};

}  // namespace detail

/// An item goes through the skeleton whose number, from 0, `choose(item)` gives, and results keep the input's
/// order. All must return the same type. A number with no skeleton fails its item, with an `argument_error`.
template <std::copy_constructible Choose, stage First, stage... Others>
[[nodiscard]] auto route(Choose choose, First first, Others... others) {
  return detail::route_skeleton(std::move(choose), yoke::func(std::move(first)),
                                yoke::func(std::move(others))...);
}

}  // namespace yoke
