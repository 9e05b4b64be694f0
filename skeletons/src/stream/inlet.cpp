// An inlet's bound and its driving thread.
#include <algorithm>
#include <chrono>
#include <cmath>

#include <fmt/format.h>

#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/failure.hpp>
#include <yoke/core/detail/fork.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>
#include <yoke/skeletons/stream/detail/inlet.hpp>

#include "stream/admission.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t least_queue = 64;  // so that a burst fits, even of items that go one to a batch
constexpr std::size_t burst_bytes = std::size_t{256} << 10;
constexpr std::size_t least_large_items = 2;
constexpr std::chrono::microseconds longest_pause(100);  // for items that come 500,000 a second or more

}  // namespace

inlet_base::inlet_base()
    : run_(std::make_shared<active_run>(current_context().run)), generation_(fork_generation()) {}

inlet_base::~inlet_base() = default;

void inlet_base::start(const options& settings, thread_needs needs, std::function<void(run_scope&)> run) {
  context place = current_context();
  max_in_flight_ = settings.max_in_flight;
  limits_ = admission(plan_threads(settings, needs).pool_size, 0).limits();
  from_outer_run_.emplace(place.stop, forward_stop{&run_->stop});
  place.stop = run_->stop.get_token();
  place.run = run_;
  driver_ = thread([this, place, settings, needs, run = std::move(run)] {
    const context_scope callers(place);
    try {
      if (!place.devices.front().is_host() && place.in_worker) make_current(place.devices.front());
      run_scope scope(settings, needs);
      const std::stop_callback on_stop(scope.place().stop, [this] { close(); });
      run(scope);
    } catch (...) {
      failure_ = std::current_exception();
      has_told_failure_ = place.stop.stop_requested() || settings.stop.stop_requested();
    }
    close();
    lock_type lock(mutex_);
    queued_ = 0;
    lock.unlock();  // nothing is added once it is closed, and an item's destructor may use the stream
    discard_items();
    if (is_disowned_) end_of_life();
  });
}

void inlet_base::close(std::exception_ptr failure) {
  lock_type lock(mutex_);
  if (!std::exchange(is_closed_, true)) input_failure_ = std::move(failure);
  room_made_.notify_all();
  wake_run(lock);
}

void inlet_base::join() {
  const std::scoped_lock lock(joining_);
  driver_.join();
}

void inlet_base::finish() {
  refuse_if_inherited();
  close();
  if (is_called_from_within()) return;
  const std::scoped_lock lock(joining_);
  driver_.join();
  has_told_failure_ = true;
  if (failure_) std::rethrow_exception(failure_);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only locking and logging could throw
void inlet_base::dispose(bool cancels) noexcept {
  if (generation_ != fork_generation()) return;  // its threads stayed in the parent, perhaps with its locks
  if (cancels) cancel();
  close();
  if (!is_called_from_within()) {
    join();
    end_of_life();
  } else if (const std::unique_lock lock(joining_, std::try_to_lock); lock) {
    // Otherwise a stage has called `exit` while another thread waits in `finish`, and still uses this.
    driver_.detach();
    is_disowned_ = true;
  }
}

void inlet_base::end_of_life() {
  if (failure_ && !has_told_failure_)
    log_warning(fmt::format("live_stream: it failed, and nobody called finish(): {}", message_of(failure_)));
  delete this;
}

void inlet_base::abandon() noexcept {
  cancel();
  join();
}

bool inlet_base::is_called_from_within() const { return is_working_for(*run_); }

void inlet_base::refuse_if_inherited() const {
  if (generation_ != fork_generation())
    throw error("live_stream: its threads do not survive fork; start another");
}

bool inlet_base::is_open() const {
  if (generation_ != fork_generation()) return false;
  const std::scoped_lock lock(mutex_);
  return !is_closed_ && !run_->stop.stop_requested();
}

bool inlet_base::has_room() const noexcept {
  if (max_in_flight_ != 0) return in_flight_ < max_in_flight_;
  return (queued_ < least_queue && queued_bytes_ < burst_bytes) || queued_ < least_large_items ||
         (queued_ < 2 * batch_size_ && queued_bytes_ < limits_.bytes);
}

inlet_base::lock_type inlet_base::lock_for_adding(bool waits) {
  refuse_if_inherited();
  lock_type lock(mutex_);
  bool may_add = has_room();
  if (!may_add && waits) [[unlikely]] {
    ++waiting_pushers_;
    if (!is_called_from_within()) room_made_.wait(lock, [&] { return is_closed_ || has_room(); });
    --waiting_pushers_;
    may_add = true;
  }
  if (is_closed_ || run_->stop.stop_requested() || !may_add) lock.unlock();
  return lock;
}

bool inlet_base::await_room() { return lock_for_adding(true).owns_lock(); }

void inlet_base::added(lock_type& lock, std::size_t bytes) {
  queued_.store(queued_ + 1, std::memory_order_relaxed);
  queued_bytes_ += bytes;
  ++in_flight_;
  if (is_awaited_ || ready_) wake_run(lock);
}

void inlet_base::wake_run(lock_type& lock) {
  if (std::exchange(is_awaited_, false)) item_added_.notify_one();
  const std::function<void()> ready = std::exchange(ready_, nullptr);
  lock.unlock();
  if (ready) ready();
}

inlet_base::lock_type inlet_base::lock_for_removing(std::size_t most) {
  const auto spin_until = [](std::chrono::steady_clock::time_point time) {
    while (std::chrono::steady_clock::now() < time) continue;
  };
  auto pause = std::chrono::microseconds(2);
  for (std::size_t before = 1, now = queued_; now > before && now < most && pause < longest_pause;
       pause *= 2) {
    spin_until(std::chrono::steady_clock::now() + pause);
    before = std::exchange(now, queued_) + static_cast<std::size_t>(pause.count()) / 2;
  }
  return lock_type(mutex_);
}

void inlet_base::removed(parcel& into, std::size_t count, std::size_t most) {
  const std::scoped_lock lock(mutex_);
  queued_ -= count;
  queued_bytes_ = queued_ == 0 ? 0 : queued_bytes_ - std::min(into.bytes, queued_bytes_);
  batch_size_ = most;
  if (queued_ == 0 && input_failure_) into.fail_at_end(std::exchange(input_failure_, nullptr));
  // Waking a pusher for each item would cost more than the item.
  if (waiting_pushers_ != 0 && max_in_flight_ == 0 && queued_ <= std::max(least_queue / 2, most))
    room_made_.notify_all();
}

bool inlet_base::await_items(double until) {
  lock_type lock(mutex_);
  const auto is_ready = [&] { return !(is_awaited_ = !is_closed_ && !has_content()); };
  if (std::isinf(until)) {
    item_added_.wait(lock, is_ready);
  } else {
    item_added_.wait_for(lock, std::chrono::duration<double>(until - seconds_now()), is_ready);
  }
  return has_content() || !is_closed_;
}

bool inlet_base::call_when_ready(std::function<void()> ready) {
  lock_type lock(mutex_);
  if (is_closed_ && !has_content()) return false;
  ready_ = std::move(ready);
  if (has_content()) wake_run(lock);
  return true;
}

void inlet_base::release(std::size_t count) {
  const std::scoped_lock lock(mutex_);
  in_flight_ -= count;
  if (max_in_flight_ != 0 && waiting_pushers_ != 0) room_made_.notify_all();
}

}  // namespace yoke::detail
