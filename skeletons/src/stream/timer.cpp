// The timer's loop.
#include "stream/timer.hpp"

#include <chrono>
#include <utility>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/clock.hpp>

namespace yoke::detail {

timer::timer(std::function<void()> ring) : ring_(std::move(ring)), thread_([this] { serve(); }) {}

timer::~timer() {
  const std::scoped_lock lock(mutex_);
  is_ending_ = true;
  changed_.notify_one();
}

void timer::set(double due) {
  const std::scoped_lock lock(mutex_);
  if (due_ && *due_ <= due) return;
  due_ = due;
  changed_.notify_one();
}

void timer::serve() {
  ask_for_prompt_wakeups();
  std::unique_lock lock(mutex_);
  while (!is_ending_) {
    if (!due_) {
      changed_.wait(lock);
    } else if (const double left = *due_ - seconds_now(); left > 0) {
      changed_.wait_for(lock, std::chrono::duration<double>(left));
    } else {
      due_.reset();
      lock.unlock();
      ring_();
      lock.lock();
    }
  }
}

}  // namespace yoke::detail
