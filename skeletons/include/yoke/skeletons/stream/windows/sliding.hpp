// One key's windows of a fixed size, in three forms.
//
// Like sessions, each is a *keeper*. A keeper has a `state` for each key, a `value`, and:
//
// - `add(state, stamp, item)`, which says what came of it, as `added`.
// - `next(state)`, the `closing` of the first window that is still held, if any.
// - `close(state, position)`, which takes that one out. It gives nothing if a handler has dropped it.
// - `may_close(from, to)`: whether any window can end as the watermark moves so.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <yoke/core/error.hpp>
#include <yoke/skeletons/stream/windows/contents.hpp>
#include <yoke/skeletons/stream/windows/time.hpp>

namespace yoke::detail {

template <class Item, class Contents>
struct fixed_windows {
  fixed_windows(window_shape given, Contents made, stage_policy policy)
      : shape(given), contents(std::move(made)), watch(std::move(policy)) {
    if (!std::copy_constructible<Item> && !Contents::merges && shape.step < shape.size)
      throw argument_error("time_window: windows that overlap need items that can be copied");
  }

  [[nodiscard]] bool may_close(std::int64_t from, std::int64_t to) const noexcept {
    return shape.first_begin(from) != shape.first_begin(to);
  }

  /// The begin of the item's first window that is still open. It is after the item's time if there is none.
  [[nodiscard]] std::int64_t first_open(const stamp& item) const noexcept {
    return shape.first_begin(std::max(item.time, item.watermark));
  }

  window_shape shape;
  Contents contents;
  stage_policy watch;
};

/// One key's values for stretches of time, which are windows or panes.
template <class Value>
struct stretches {
  /// Most items belong where the one before went, which spares a search.
  [[nodiscard]] bool is_in_latest(std::int64_t time, std::int64_t length) const noexcept {
    return latest != nullptr && latest_begin <= time && time < latest_begin + length;
  }

  Value* latest = nullptr;  ///< The last that was added to, if it is still there and overlaps no other.
  std::int64_t latest_begin = 0;
  std::map<std::int64_t, Value> by_begin;
  std::uint64_t opened = 0;
};

/// Each window has its own value, to which each of its items is added.
template <class Item, class Contents>
struct separate_windows : fixed_windows<Item, Contents> {
  using fixed_windows<Item, Contents>::fixed_windows;
  using value = typename Contents::value;
  using state = stretches<value>;

  added add(state& own, const stamp& at, Item& item) {
    if (own.is_in_latest(at.time, this->shape.size))
      return this->contents.add(*own.latest, item), added::within;
    return add_to_each(own, at, item);
  }

  [[gnu::noinline]] added add_to_each(state& own, const stamp& at, Item& item) {
    const window_shape& lengths = this->shape;
    if (own.by_begin.empty()) own.opened = at.arrival;
    const auto start = [this] { return this->contents.start(); };
    std::int64_t begin = this->first_open(at);
    if (begin > at.time) return added::late;
    if constexpr (std::copy_constructible<Item> && requires { &Contents::add_copy; }) {
      for (; begin + lengths.step <= at.time; begin += lengths.step)
        detail::add_at(own.by_begin, begin, start, [&](value& each) { this->contents.add_copy(each, item); });
    }
    value& last =
        detail::add_at(own.by_begin, begin, start, [&](value& each) { this->contents.add(each, item); });
    if (lengths.step == lengths.size) own.latest = &last;
    own.latest_begin = begin;
    return added::with_new_end;
  }

  [[nodiscard]] std::optional<closing> next(const state& own) const {
    if (own.by_begin.empty()) return std::nullopt;
    return closing{own.by_begin.begin()->first + this->shape.size, own.opened};
  }

  static std::optional<closed_window<value>> close(state& own, std::uint64_t /*position*/) {
    auto first = own.by_begin.extract(own.by_begin.begin());
    if (own.latest == &first.mapped()) own.latest = nullptr;
    return closed_window<value>{first.key(), std::move(first.mapped())};
  }
};

/// Time is cut into panes, of which each window is a whole number, so an item is added to only one.
template <class Item, class Contents, class Pane>
struct paned_windows : fixed_windows<Item, Contents> {
  using fixed_windows<Item, Contents>::fixed_windows;

  struct panes : stretches<Pane> {
    std::int64_t next_begin = 0;  ///< Of the first window that has a pane and has not left.
  };

  added add_to_pane(panes& own, const stamp& at, const auto& start, const auto& add) {
    if (own.is_in_latest(at.time, pane_length)) return add(*own.latest), added::within;
    const bool is_first = own.by_begin.empty();
    const std::int64_t first = this->first_open(at);
    if (first > at.time) return added::late;
    const std::int64_t begin = detail::floor_divide(at.time, pane_length) * pane_length;
    own.latest = &detail::add_at(own.by_begin, begin, start, add);
    own.latest_begin = begin;
    own.next_begin = is_first ? first : std::min(own.next_begin, first);
    if (is_first) own.opened = at.arrival;
    return added::with_new_end;
  }

  [[nodiscard]] std::optional<closing> next(const panes& own) const {
    if (own.by_begin.empty()) return std::nullopt;
    return closing{own.next_begin + this->shape.size, own.opened};
  }

  /// Drops the panes that only the next window has.
  void move_on(panes& own) const {
    own.next_begin += this->shape.step;
    if (own.latest_begin < own.next_begin) own.latest = nullptr;
    while (!own.by_begin.empty() && own.by_begin.begin()->first < own.next_begin)
      own.by_begin.erase(own.by_begin.begin());
    if (!own.by_begin.empty() && own.by_begin.begin()->first >= own.next_begin + this->shape.size)
      own.next_begin = this->shape.first_begin(own.by_begin.begin()->first);
  }

  std::int64_t pane_length = std::gcd(this->shape.size, this->shape.step);
};

/// Windows that overlap and are vectors. Each item is held once.
template <class Item, class Contents>
struct paned_items : paned_windows<Item, Contents, std::vector<std::pair<std::uint64_t, Item>>> {
  using arrival = std::pair<std::uint64_t, Item>;
  using base = paned_windows<Item, Contents, std::vector<arrival>>;
  using base::base;
  using state = typename base::panes;
  using value = std::vector<Item>;

  added add(state& own, const stamp& at, Item& item) {
    const auto keep = [&](std::vector<arrival>& all) { all.emplace_back(at.arrival, std::move(item)); };
    return this->add_to_pane(own, at, [] { return std::vector<arrival>(); }, keep);
  }

  std::optional<closed_window<value>> close(state& own, std::uint64_t /*position*/) const {
    struct member {
      arrival* held;
      bool is_last_use;
    };
    const std::int64_t begin = own.next_begin;
    std::vector<member> members;
    for (auto& [pane, items] : own.by_begin) {
      if (pane >= begin + this->shape.size) break;
      for (arrival& each : items) members.push_back({&each, pane < begin + this->shape.step});
    }
    const auto arrived = [](member each) { return each.held->first; };
    if (!std::ranges::is_sorted(members, {}, arrived)) std::ranges::sort(members, {}, arrived);
    value all;
    all.reserve(members.size());
    for (const auto [held, is_last_use] : members) {
      if (is_last_use) {
        all.push_back(std::move(held->second));
      } else if constexpr (std::copy_constructible<Item>) {
        all.push_back(held->second);
      }
    }
    this->move_on(own);
    return closed_window<value>{begin, std::move(all)};
  }
};

/// Folds that can be merged. A window costs three merges on average, however many panes it has: it is the
/// fold from its begin to some pane, which was worked out backwards for all such begins, and the fold of the
/// panes since.
template <class Item, class Contents>
struct paned_folds : paned_windows<Item, Contents, typename Contents::value> {
  using value = typename Contents::value;
  using base = paned_windows<Item, Contents, value>;
  using base::base;

  struct state : base::panes {
    std::vector<closed_window<value>> older;  ///< From each pane on; the earliest is last.
    std::optional<value> newer;
    std::int64_t merged_until = INT64_MIN;
  };

  added add(state& own, const stamp& at, Item& item) {
    const added outcome = this->add_to_pane(
        own, at, [this] { return this->contents.start(); },
        [&](value& sum) { this->contents.add(sum, item); });
    if (outcome != added::late && own.latest_begin < own.merged_until) own.older.clear();
    return outcome;
  }

  std::optional<closed_window<value>> close(state& own, std::uint64_t position) const {
    const std::int64_t begin = own.next_begin;
    const auto merge = [&] { return closed_window<value>{begin, merged(own, begin + this->shape.size)}; };
    auto made = this->watch.attempt([=] { return position; }, merge);
    if (!made) own.older.clear();
    this->move_on(own);
    while (!own.older.empty() && own.older.back().begin < own.next_begin) own.older.pop_back();
    return made;
  }

 private:
  value merged(state& own, std::int64_t end) const {
    const Contents& folds = this->contents;
    const auto last = own.by_begin.lower_bound(end);
    if (own.older.empty()) {
      own.newer.reset();
      for (auto at = std::reverse_iterator(last); at != own.by_begin.rend(); ++at) {
        const auto& [pane, sum] = *at;
        own.older.push_back({pane, own.older.empty() ? sum : folds.merged(sum, own.older.back().value)});
      }
    } else {
      auto first = last;
      while (first != own.by_begin.begin() && std::prev(first)->first >= own.merged_until) --first;
      for (; first != last; ++first)
        own.newer = own.newer ? folds.merged(*std::move(own.newer), first->second) : first->second;
    }
    own.merged_until = end;
    return own.newer ? folds.merged(own.older.back().value, *own.newer) : own.older.back().value;
  }
};

}  // namespace yoke::detail
