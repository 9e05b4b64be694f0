// A thread that makes a call at a set time.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/detail/thread.hpp>

namespace yoke::detail {

class timer : immovable {
 public:
  explicit timer(std::function<void()> ring);

  /// Waits for a call that is in progress.
  ~timer();

  /// It rings once at that time, by `seconds_now`, unless it is to ring sooner.
  void set(double due);

 private:
  void serve();

  std::function<void()> ring_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<double> due_;
  bool is_ending_ = false;
  thread thread_;
};

}  // namespace yoke::detail
