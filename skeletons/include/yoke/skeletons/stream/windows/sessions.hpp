// One key's sessions. This is a keeper, as sliding.hpp describes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <list>
#include <map>
#include <optional>
#include <utility>

#include <yoke/skeletons/stream/windows/contents.hpp>
#include <yoke/skeletons/stream/windows/time.hpp>

namespace yoke::detail {

/// While a key has several open sessions, an item that comes late may join two, whose items must then be
/// folded in their order of arrival. So for that long, which the lateness bounds, they are held.
template <class Item, class Contents>
class session_windows {
  struct held_item {
    stamp at;
    Item item;
  };

 public:
  using value = typename Contents::value;

  struct session {
    closing ends;
    std::optional<value> sum{};  ///< Of the items before all that are held. At most one session has any.
    std::list<held_item> held{};
  };
  using state = std::map<std::int64_t, session>;  ///< By their begins.

  session_windows(window_shape shape, Contents contents, stage_policy watch)
      : gap_(shape.size), contents_(std::move(contents)), watch_(std::move(watch)) {}

  static bool may_close(std::int64_t from, std::int64_t to) noexcept { return from != to; }

  added add(state& all, const stamp& at, Item& item) {
    auto own = all.upper_bound(at.time);
    if (own != all.begin() && std::prev(own)->second.ends.end > at.time) --own;
    if (own == all.end() || own->first >= at.time + gap_) {
      if (at.time + gap_ <= at.watermark) return added::late;
      session made{{at.time + gap_, at.arrival}};
      take(made, all.empty(), at, item);
      all.emplace_hint(own, at.time, std::move(made));
      return added::with_new_end;
    }
    take(own->second, all.size() == 1, at, item);
    widen(all, own, at.time);
    return added::within;
  }

  static std::optional<closing> next(const state& all) {
    return all.empty() ? std::nullopt : std::optional(all.begin()->second.ends);
  }

  std::optional<closed_window<value>> close(state& all, std::uint64_t /*position*/) {
    auto first = all.extract(all.begin());
    fold_held(first.mapped());
    if (!first.mapped().sum) return std::nullopt;
    return closed_window<value>{first.key(), *std::move(first.mapped().sum)};
  }

 private:
  void fold(session& own, Item& item) {
    if (own.sum) return contents_.add(*own.sum, item);
    value made = contents_.start();
    contents_.add(made, item);
    own.sum.emplace(std::move(made));
  }

  void fold_held(session& own) {
    for (; !own.held.empty(); own.held.pop_front()) {
      held_item& next = own.held.front();
      static_cast<void>(
          watch_.attempt([&] { return next.at.position; }, [&] { return fold(own, next.item), true; }));
    }
  }

  void take(session& own, bool is_alone, const stamp& at, Item& item) {
    if (!is_alone) return own.held.push_back({at, std::move(item)});
    fold_held(own);
    fold(own, item);
  }

  // Makes the session cover that time, and joins it with the next if they then meet.
  void widen(state& all, typename state::iterator own, std::int64_t time) const {
    session& grown = own->second;
    grown.ends.end = std::max(grown.ends.end, time + gap_);
    if (const auto next = std::next(own); next != all.end() && next->first < grown.ends.end) {
      session& later = next->second;
      grown.ends = {later.ends.end, std::min(grown.ends.opened, later.ends.opened)};
      if (later.sum) grown.sum.emplace(*std::move(later.sum));
      grown.held.merge(later.held,
                       [](const held_item& a, const held_item& b) { return a.at.arrival < b.at.arrival; });
      all.erase(next);
    }
    if (time >= own->first) return;
    auto moved = all.extract(own);
    moved.key() = time;
    all.insert(std::move(moved));
  }

  std::int64_t gap_;
  Contents contents_;
  stage_policy watch_;
};

}  // namespace yoke::detail
