// A farm in which each key has a worker of its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/detail/keys.hpp>
#include <yoke/skeletons/stream/detail/stage_policy.hpp>
#include <yoke/skeletons/stream/detail/worker.hpp>

namespace yoke::detail {

template <class In, class KeyOf, class Inner>
class keyed_worker {
  using key = decltype(detail::key_for(std::declval<KeyOf&>(), std::declval<const In&>()));

  static constexpr std::size_t fewest_keys_to_sweep = 4096;

 public:
  using result = typename Inner::result;

  /// Partitions write to their workers, so each has a cache line to itself.
  struct alignas(64) own_worker {
    Inner worker;
  };

  struct entry {
    std::unique_ptr<own_worker> own;
    std::size_t number = 0;       ///< Of keys before it.
    std::uint32_t partition = 0;  ///< This and the next are for whoever deals the items.
    std::uint64_t last_batch = 0;
  };

  keyed_worker(KeyOf key_of, Inner original, stage_policy watch)
      : key_of_(std::move(key_of)), original_(std::move(original)), watch_(std::move(watch)) {}

  /// Null if the item is dropped. New keys are dealt to that many partitions in turn.
  template <class Position>
  entry* entry_for(const In& item, const Position& position, std::size_t partitions = 1) {
    key_table<key, entry>& all = table_.get();
    const auto look_up = [&]() -> entry* {
      key own = detail::key_for(key_of_, item);  // NOLINT(misc-const-correctness): it may be moved
      const auto found = all.find(own);
      return found != all.end() ? &found->second : &add_entry(std::move(own));
    };
    entry* const found = watch_.attempt(position, look_up).value_or(nullptr);
    if (found != nullptr && !found->own) [[unlikely]]
      give_worker(*found, partitions);
    return found;
  }

  /// Forgets the keys whose workers are as new, each time that the keys have doubled. It looks only at those
  /// for which `is_at_rest(entry)` holds.
  template <class IsAtRest>
  void sweep([[maybe_unused]] const IsAtRest& is_at_rest) {
    if constexpr (may_be_renewed<Inner>) {
      if (table_.get().size() < next_sweep_) return;
      std::erase_if(table_.get(), [&](const auto& each) {
        return !each.second.own || (is_at_rest(each.second) && each.second.own->worker.is_like(original_));
      });
      next_sweep_ = std::max(2 * table_.get().size(), fewest_keys_to_sweep);
    }
  }

  template <class Out>
  void push(In item, const Out& out) {
    latest_ = nullptr;
    sweep([](const entry&) { return true; });
    latest_ = entry_for(item, out.position);
    if (latest_ != nullptr) latest_->own->worker.push(std::move(item), out);
  }

  /// Keys end in the order in which they first came.
  template <class Out>
  bool drain(const Out& out, bool at_end) {
    if (latest_ != nullptr && !latest_->own->worker.drain(out, false)) return false;
    if (!at_end) return true;
    for (std::vector<entry*>& left = unended_.get([&] { return latest_first(); }); !left.empty();
         left.pop_back()) {
      if (out.is_full() || !left.back()->own->worker.drain(out, true)) return false;
    }
    return true;
  }

 private:
  [[gnu::noinline]] entry& add_entry(key own) { return table_.get()[std::move(own)]; }

  [[gnu::noinline]] void give_worker(entry& own, std::size_t partitions) {
    own = {std::make_unique<own_worker>(own_worker{original_}), keys_seen_,
           static_cast<std::uint32_t>(keys_seen_ % partitions)};
    ++keys_seen_;
  }

  std::vector<entry*> latest_first() {
    std::vector<entry*> all;
    for (auto& [name, each] : table_.get()) {
      if (each.own) all.push_back(&each);
    }
    std::ranges::sort(all, std::greater(), &entry::number);
    return all;
  }

  KeyOf key_of_;
  Inner original_;
  stage_policy watch_;
  run_state<key_table<key, entry>> table_;
  run_state<std::vector<entry*>> unended_;
  entry* latest_ = nullptr;
  std::size_t keys_seen_ = 0;
  std::size_t next_sweep_ = fewest_keys_to_sweep;
};

/// A key's worker for tagged items, which gives its results the same tag.
template <class Key, class Inner>
class tagged_worker {
 public:
  using result = tagged_item<Key, typename Inner::result>;

  explicit tagged_worker(Inner inner) : inner_(std::move(inner)) {}

  template <class Item, class Out>
  void push(tagged_item<Key, Item> given, const Out& out) {
    if (!key_) key_.emplace(std::move(given.key));
    inner_.push(std::move(given.item), tagging(out));
  }

  template <class Out>
  bool drain(const Out& out, bool at_end) {
    return inner_.drain(tagging(out), at_end);
  }

  [[nodiscard]] bool is_like(const tagged_worker& original) const
    requires may_be_renewed<Inner>
  {
    return inner_.is_like(original.inner_);
  }

 private:
  template <class Out>
  auto tagging(const Out& out) {
    const auto take = [this, &out](typename Inner::result&& value) {
      out.take(result{*key_, std::move(value)});
    };
    return outlet{take, out.position, out.is_full};
  }

  Inner inner_;
  std::optional<Key> key_;
};

}  // namespace yoke::detail
