// The one clock by which work is timed.
#pragma once

#include <chrono>

namespace yoke::detail {

[[nodiscard]] inline double seconds_now() noexcept {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace yoke::detail
