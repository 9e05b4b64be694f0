// The open windows of many keys, in the order in which they close.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include <yoke/core/detail/immovable.hpp>
#include <yoke/skeletons/stream/detail/keys.hpp>
#include <yoke/skeletons/stream/windows/time.hpp>

namespace yoke::detail {

/// A key is forgotten with its last window.
template <class Key, class Keeper>
class window_table : immovable {
 public:
  explicit window_table(Keeper keeper) : keeper_(std::move(keeper)) {}

  /// Returns false if the item is late. Every window that the item's watermark closes must have left.
  template <class Item>
  bool add(const Key& key, const stamp& at, Item& item) {
    entry& own = entry_of(key);
    try {
      const added outcome = keeper_.add(own.windows, at, item);
      if (outcome != added::within && (!own.timer || keeper_.next(own.windows) < own.timed_for))
        reset_timer(own);
      return outcome != added::late;
    } catch (...) {
      reset_timer(own);
      throw;
    }
  }

  /// False if `next_due` would give nothing, and quick.
  [[nodiscard]] bool may_have_due(std::int64_t watermark) const noexcept { return first_end_ <= watermark; }

  /// The next window that the watermark closes.
  [[nodiscard]] std::optional<closing> next_due(std::int64_t watermark) {
    while (!timers_.empty() && timers_.begin()->first.end <= watermark) {
      entry& own = *timers_.begin()->second;
      if (keeper_.next(own.windows) == own.timed_for) return own.timed_for;
      reset_timer(own);
    }
    first_end_ = timers_.empty() ? last_watermark : timers_.begin()->first.end;
    return std::nullopt;
  }

  /// Takes that one out, and calls `use(key, closed_window)` unless a handler has dropped it.
  template <class Use>
  void close_next(std::uint64_t position, const Use& use) {
    entry& own = *timers_.begin()->second;
    if (auto closed = keeper_.close(own.windows, position)) use(*own.key, *std::move(closed));
    reset_timer(own);
  }

 private:
  struct entry;
  using timer_list = std::map<closing, entry*>;

  // A session's end moves with each item, so a timer may be early, and is put right when it comes up.
  struct entry {
    typename Keeper::state windows;
    closing timed_for;
    std::optional<typename timer_list::iterator> timer;
    const Key* key = nullptr;
  };

  entry& entry_of(const Key& key) {
    if constexpr (std::same_as<Key, no_key>) {
      if (!by_key_.empty()) return by_key_.begin()->second;
    } else if (const auto found = by_key_.find(key); found != by_key_.end()) {
      return found->second;
    }
    return add_entry(key);
  }

  [[gnu::noinline]] entry& add_entry(const Key& key) {
    auto& [name, own] = *by_key_.try_emplace(key).first;
    own.key = &name;
    return own;
  }

  [[gnu::noinline]] void reset_timer(entry& own) {
    typename timer_list::node_type timer;
    if (own.timer) timer = timers_.extract(*own.timer);
    const std::optional<closing> next = keeper_.next(own.windows);
    if (!next) {
      by_key_.erase(by_key_.find(*own.key));
      return;
    }
    own.timed_for = *next;
    first_end_ = std::min(first_end_, next->end);
    if (timer) timer.key() = *next;
    own.timer = timer ? timers_.insert(timers_.end(), std::move(timer))
                      : timers_.emplace_hint(timers_.end(), *next, &own);
  }

  Keeper keeper_;
  key_table<Key, entry> by_key_;
  timer_list timers_;
  std::int64_t first_end_ = last_watermark;  // no timer is earlier
};

}  // namespace yoke::detail
