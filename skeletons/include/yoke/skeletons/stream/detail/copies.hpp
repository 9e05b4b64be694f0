// Copies of one worker, lent to whichever threads need one.
#pragma once

#include <list>
#include <mutex>
#include <utility>

namespace yoke::detail {

/// Makes no more copies than are ever in use at once.
template <class Worker>
class copies {
 public:
  explicit copies(Worker original) : original_(std::move(original)) {}
  copies(const copies& other) : original_(other.original_) {}
  copies& operator=(const copies&) = delete;

  /// Calls `use` with a copy that no other thread has. If it throws, that copy is destroyed.
  template <class Use>
  void with_one(const Use& use) {
    std::list<Worker> own;
    std::unique_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(original_);
    own.splice(own.begin(), idle_, idle_.begin());
    lock.unlock();
    use(own.front());
    lock.lock();
    idle_.splice(idle_.begin(), own);
  }

 private:
  Worker original_;
  std::mutex mutex_;
  std::list<Worker> idle_;
};

}  // namespace yoke::detail
