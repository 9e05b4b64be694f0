// A clock that runs only while there is work.
#pragma once

#include <cstddef>

namespace yoke::detail {

/// Measures the time during which at least one of several overlapping activities goes on.
class busy_clock {
 public:
  void begin(double now) noexcept {
    if (active_++ == 0) since_ = now;
  }

  void end(double now) noexcept {
    if (--active_ == 0) total_ += now - since_;
  }

  [[nodiscard]] bool is_busy() const noexcept { return active_ != 0; }
  [[nodiscard]] double read(double now) const noexcept {
    return is_busy() ? total_ + (now - since_) : total_;
  }

 private:
  std::size_t active_ = 0;
  double since_ = 0;
  double total_ = 0;
};

}  // namespace yoke::detail
