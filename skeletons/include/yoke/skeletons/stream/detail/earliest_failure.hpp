// Of items that run in parallel, the exception that a loop over them would have thrown.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>

namespace yoke::detail {

/// Any thread may call it.
class earliest_failure {
 public:
  /// Notes that the item at that index has thrown.
  void note(std::size_t index, const std::exception_ptr& thrown) noexcept;

  /// Whether a loop would have come to that item, as far as is known.
  [[nodiscard]] bool allows(std::size_t index) const noexcept { return index < index_; }

  /// Null if none has.
  [[nodiscard]] std::exception_ptr thrown() const;

 private:
  mutable std::mutex mutex_;
  std::atomic<std::size_t> index_ = SIZE_MAX;
  std::exception_ptr thrown_;
};

}  // namespace yoke::detail
