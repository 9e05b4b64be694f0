// How much a stage may do for one batch before it passes on what it has.
//
// A batch is sized by earlier items. The quota is what bounds memory and latency when its own turn out far
// larger or slower.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <yoke/skeletons/stream/detail/footprint.hpp>

namespace yoke::detail {

/// A coarse clock, which costs one load to read. It runs only while a quota needs it. A run that is
/// stopped advances it too, so a loop need watch nothing else.
// NOLINTNEXTLINE(*-avoid-non-const-global-variables)
alignas(64) inline constinit std::atomic<std::uint64_t> coarse_clock = 1;

/// The reading of `coarse_clock` that comes in 10 to 20 ms.
[[nodiscard]] std::uint64_t tick_soon();

/// Tells a loop when to look whether it has been stopped or is overdue, at the cost of one load.
class tick_watch {
 public:
  /// True the first time, and whenever the clock has moved.
  [[nodiscard]] bool has_ticked() noexcept {
    // g++ would keep nothing in a register across an atomic load, however relaxed.
#if defined(__SANITIZE_THREAD__) || defined(__clang__)
    const std::uint64_t now = coarse_clock.load(std::memory_order_relaxed);
#else
    const std::uint64_t now = *reinterpret_cast<const volatile std::uint64_t*>(&coarse_clock);
#endif
    if (now == seen_) [[likely]]
      return false;
    seen_ = coarse_clock.load(std::memory_order_acquire);
    return true;
  }

 private:
  std::uint64_t seen_ = 0;
};

/// What the batches in flight from one source have turned out to need.
struct overrun {
  std::atomic<std::size_t> cut_batches = 0;
  std::atomic<std::size_t> bytes = 0;
};

/// The default is no limit.
struct batch_limits {
  scales weigh;
  std::size_t bytes = SIZE_MAX;
  bool is_timed = false;

  /// If several of its source's batches are cut, or they hold too much together, the time is up at once. So
  /// the others neither hold up their pieces nor add to the excess.
  const overrun* of_source = nullptr;
  std::size_t bytes_of_source = SIZE_MAX;

  [[nodiscard]] std::uint64_t last_tick_for(std::size_t items) const;
};

/// One thread's, from now on.
class quota {
 public:
  /// A single item needs none.
  quota(const batch_limits& limits, std::size_t items)
      : limits_(limits), last_tick_(limits.last_tick_for(items)) {}

  /// For one of several threads, which all have until the same tick. The first sets it, from 0.
  quota(const batch_limits& limits, std::size_t items, std::uint64_t& last_tick) : quota(limits, items) {
    std::uint64_t before = 0;
    if (!std::atomic_ref(last_tick).compare_exchange_strong(before, last_tick_)) last_tick_ = before;
  }

  template <class T>
  void count(const T& result) {
    bytes_ += limits_.weigh.of(result);
  }

  /// Batches of results that have a fixed size were made to fit.
  template <class Result>
  [[nodiscard]] bool is_full() const noexcept {
    return !holds_nothing<Result> && bytes_ >= limits_.bytes;
  }

  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
  [[nodiscard]] bool is_overdue() const noexcept {
    return coarse_clock.load(std::memory_order_relaxed) >= last_tick_;
  }

  template <class Result>
  [[nodiscard]] bool is_spent() const noexcept {
    return is_full<Result>() || is_overdue();
  }

  /// The same where threads share the limit on bytes. `all` is their total, which this adds to now and then.
  template <class Result>
  [[nodiscard]] bool is_spent(std::size_t& all) noexcept {
    if constexpr (!holds_nothing<Result>) {
      if (bytes_ >= bytes_worth_telling) add_to(all);
      if (std::atomic_ref(all).load(std::memory_order_relaxed) >= limits_.bytes) return true;
    }
    return is_overdue();
  }

  void add_to(std::size_t& all) noexcept {
    std::atomic_ref(all).fetch_add(bytes_, std::memory_order_relaxed);
    bytes_ = 0;
  }

 private:
  static constexpr std::size_t bytes_worth_telling = std::size_t{64} << 10;

  batch_limits limits_;
  std::uint64_t last_tick_;
  std::size_t bytes_ = 0;
};

}  // namespace yoke::detail
