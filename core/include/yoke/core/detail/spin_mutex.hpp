// A mutex for sections of a few nanoseconds, which costs one atomic operation where `std::mutex` costs two.
#pragma once

#include <atomic>

namespace yoke::detail {

class spin_mutex {
 public:
  void lock() noexcept {
    if (is_held_.exchange(true, std::memory_order_acquire)) [[unlikely]]
      lock_when_free();
  }

  void unlock() noexcept { is_held_.store(false, std::memory_order_release); }

 private:
  /// It yields, and then sleeps, so a holder that has lost its core gets it back.
  void lock_when_free() noexcept;

  std::atomic<bool> is_held_ = false;
};

}  // namespace yoke::detail
