// Small tools for tests: meetings of threads, and errors' messages.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace yoke::support {

/// Otherwise any read may be checked, and no loop is vectorised.
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool is_optimised = false;
#else
constexpr bool is_optimised = true;
#endif

/// Waits for what another thread must bring about. The limit only turns a hang into a failure.
template <class Condition>
[[nodiscard]] bool eventually(const Condition& holds) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

/// Shows that so many calls run at once, since none returns before all have begun.
class meeting {
 public:
  explicit meeting(int expected) : expected_(expected) {}

  void attend() {
    std::unique_lock lock(mutex_);
    if (++arrived_ == expected_) complete_.notify_all();
    EXPECT_TRUE(complete_.wait_for(lock, std::chrono::seconds(60), [&] { return arrived_ >= expected_; }))
        << "the calls did not overlap";
  }

 private:
  int expected_;
  int arrived_ = 0;
  std::mutex mutex_;
  std::condition_variable complete_;
};

/// Finds the most calls that ever ran at once.
class overlap_meter {
 public:
  void visit(std::chrono::microseconds stay = std::chrono::microseconds(200)) {
    const int now = ++inside_;
    int before = most_;
    while (before < now && !most_.compare_exchange_weak(before, now)) {
    }
    std::this_thread::sleep_for(stay);
    --inside_;
  }

  [[nodiscard]] int most() const { return most_; }

 private:
  std::atomic<int> inside_ = 0;
  std::atomic<int> most_ = 0;
};

template <class T = int>
std::vector<T> count_to(std::size_t size) {
  std::vector<T> numbers(size);
  std::iota(numbers.begin(), numbers.end(), T{0});
  return numbers;
}

/// Matches a callable that throws `Error` with all of these in its message.
template <class Error, class... Words>
auto throws_with(const Words&... words) {
  return ::testing::ThrowsMessage<Error>(::testing::AllOf(::testing::HasSubstr(words)...));
}

}  // namespace yoke::support
