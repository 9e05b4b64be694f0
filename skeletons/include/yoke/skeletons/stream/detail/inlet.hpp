// The queue between the threads that push items and the run that takes them.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include <yoke/core/detail/spin_mutex.hpp>
#include <yoke/core/detail/thread.hpp>
#include <yoke/scheduler/detail/run_scope.hpp>
#include <yoke/skeletons/stream/detail/source.hpp>
#include <yoke/skeletons/stream/detail/worker.hpp>

namespace yoke::detail {

/// All of an inlet that needs no item type: its bound, its end, and the thread that drives its run.
class inlet_base : public source {
 public:
  inlet_base();
  ~inlet_base() override;

  /// Starts the run on a thread of its own, under the caller's placement.
  void start(const options& settings, thread_needs needs, std::function<void(run_scope&)> run);

  /// Takes no more items. With a `failure`, the run comes to that after those that it has.
  void close(std::exception_ptr failure = nullptr);

  /// Closes it, waits for the run, and rethrows its exception. One of the run's own threads only closes it.
  void finish();

  /// Finishes or cancels the run, and deletes this. A failure that nobody has been told of goes to the log.
  void dispose(bool cancels) noexcept;

  void cancel() noexcept { run_->stop.request_stop(); }
  [[nodiscard]] bool is_open() const;

  /// Waits while the stream is full. Returns false if it takes no more items.
  bool await_room();

  /// Waits while it is empty, until that time by `seconds_now` at most. Returns false if no item or failure
  /// will ever come.
  bool await_items(double until = never_due);

  bool call_when_ready(std::function<void()> ready) override;
  void release(std::size_t count) override;

 protected:
  using lock_type = std::unique_lock<spin_mutex>;

  /// A lock under which one item may be added, and then `added` called; not locked if there is no room. The
  /// run's own threads would wait for themselves, so they may exceed the bound.
  lock_type lock_for_adding(bool waits);
  void added(lock_type& lock, std::size_t bytes);

  /// While items pour in, it first waits a little for that many, since a batch of a few costs more than its
  /// items.
  lock_type lock_for_removing(std::size_t most);

  /// Call it without the lock, once `into` has that many of the `most` that the run asked for.
  void removed(parcel& into, std::size_t count, std::size_t most);

  virtual void discard_items() = 0;
  [[nodiscard]] const scales& weigh() const noexcept { return limits_.weigh; }

  /// Cancels the run, and waits for it.
  void abandon() noexcept;

 private:
  void join();
  void end_of_life();
  void wake_run(lock_type& lock);
  [[nodiscard]] bool has_room() const noexcept;
  [[nodiscard]] bool has_content() const noexcept { return queued_ != 0 || input_failure_; }
  [[nodiscard]] bool is_called_from_within() const;
  void refuse_if_inherited() const;

  mutable spin_mutex mutex_;
  batch_limits limits_;
  std::size_t max_in_flight_ = 0;
  std::size_t in_flight_ = 0;
  std::atomic<std::size_t> queued_ = 0;  // written under the mutex
  std::size_t queued_bytes_ = 0;
  std::size_t batch_size_ = 1;
  bool is_closed_ = false;
  bool is_awaited_ = false;
  std::size_t waiting_pushers_ = 0;
  std::exception_ptr input_failure_;
  std::function<void()> ready_;
  std::condition_variable_any room_made_;
  std::condition_variable_any item_added_;

  std::shared_ptr<active_run> run_;
  unsigned generation_;
  std::optional<std::stop_callback<forward_stop>> from_outer_run_;
  std::exception_ptr failure_;
  std::mutex joining_;
  bool has_told_failure_ = false;
  bool is_disowned_ = false;  // so its own thread deletes it
  thread driver_;
};

template <class Item>
class inlet final : public inlet_base {
 public:
  ~inlet() override { abandon(); }

  /// Leaves the item as it was if it returns false.
  bool add(Item&& item, bool waits) { return add(item, weigh().of(item), waits); }

  /// A copy may take long, so it is made without the lock, once there is room. The original is weighed, since
  /// a copy shares what a `std::shared_ptr` holds.
  bool add(const Item& item, bool waits) {
    if (!std::is_trivially_copyable_v<Item> && !lock_for_adding(waits).owns_lock()) return false;
    const std::size_t bytes = weigh().of(item);
    Item copy(item);
    return add(copy, bytes, waits);
  }

  std::size_t take(parcel& into, std::size_t most) override {
    if (taken_ == outgoing_.size() && most != 0) {
      std::vector<Item> room;
      if constexpr (holds_nothing<Item>) room.reserve(std::min(last_size_, most));
      const lock_type lock = lock_for_removing(most);
      outgoing_ = std::exchange(incoming_, std::move(room));
      taken_ = 0;
      last_size_ = outgoing_.size();
    }
    const std::size_t count = std::min(most, outgoing_.size() - taken_);
    if (count == outgoing_.size()) {
      into.items = payload::of(std::exchange(outgoing_, {}));
    } else {
      const auto begin = std::make_move_iterator(outgoing_.begin()) + static_cast<std::ptrdiff_t>(taken_);
      into.items = payload::of(std::vector<Item>(begin, begin + static_cast<std::ptrdiff_t>(count)));
      taken_ += count;
    }
    if (taken_ == outgoing_.size()) discard_outgoing();
    for (const Item& each : into.items_as<Item>()) into.bytes += weigh().of(each);
    removed(into, count, most);
    return count;
  }

 private:
  bool add(Item& given, std::size_t bytes, bool waits) {
    lock_type lock = lock_for_adding(waits);
    if (!lock) return false;
    incoming_.push_back(std::move(given));
    added(lock, bytes);
    return true;
  }

  void discard_outgoing() {
    outgoing_.clear();
    taken_ = 0;
  }

  void discard_items() override {
    incoming_.clear();
    discard_outgoing();
  }

  std::vector<Item> incoming_;

  // The run's alone, so that it seldom holds up a pusher.
  alignas(64) std::vector<Item> outgoing_;
  std::size_t taken_ = 0;
  std::size_t last_size_ = 0;
};

}  // namespace yoke::detail
