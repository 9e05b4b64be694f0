// A thread beside the team, for a stage that spends its time waiting for a GPU.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace yoke::detail {

/// Runs tasks in order. The thread starts with the first, and ends with this object.
class side_thread {
 public:
  void post(std::function<void()> task);

 private:
  void serve(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> tasks_;
  std::jthread thread_;
};

}  // namespace yoke::detail
