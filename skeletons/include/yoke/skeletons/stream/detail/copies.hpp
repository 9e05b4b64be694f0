// Copies of one worker, lent to whichever threads need one.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <utility>

namespace yoke::detail {

/// Makes no more copies than are ever on loan at once.
template <class Worker>
class copies {
 public:
  /// One copy, or none. A loan that is not given back destroys its copy.
  using loan = std::list<Worker>;

  explicit copies(Worker original, std::size_t most_at_work = SIZE_MAX)
      : original_(std::move(original)), free_places_(most_at_work) {}
  copies(const copies& other) : original_(other.original_), free_places_(other.free_places_) {}
  copies& operator=(const copies&) = delete;

  /// Calls `use` with a copy that no other thread has.
  template <class Use>
  void with_one(const Use& use) {
    loan own;
    with_kept(own, use);
    give_back(own);
  }

  /// The same, with the copy in `own`, which is borrowed now if need be and stays there.
  template <class Use>
  void with_kept(loan& own, const Use& use) {
    std::unique_lock lock(mutex_);
    if (own.empty()) lend(own);
    place_freed_.wait(lock, [&] { return free_places_ != 0; });
    --free_places_;
    lock.unlock();
    try {
      use(own.front());
    } catch (...) {
      free_place();
      throw;
    }
    free_place();
  }

  /// Does nothing and returns false if that many are on loan.
  bool try_borrow(loan& own, std::size_t most) {
    const std::scoped_lock lock(mutex_);
    if (on_loan_ >= most) return false;
    lend(own);
    return true;
  }

  void give_back(loan& own) {
    const std::scoped_lock lock(mutex_);
    --on_loan_;
    idle_.splice(idle_.begin(), own);
  }

 private:
  void lend(loan& own) {
    if (idle_.empty()) idle_.push_back(original_);
    own.splice(own.begin(), idle_, idle_.begin());
    ++on_loan_;
  }

  void free_place() {
    const std::scoped_lock lock(mutex_);
    ++free_places_;
    place_freed_.notify_one();
  }

  Worker original_;
  std::mutex mutex_;
  std::list<Worker> idle_;
  std::size_t on_loan_ = 0;
  std::size_t free_places_;
  std::condition_variable place_freed_;
};

}  // namespace yoke::detail
