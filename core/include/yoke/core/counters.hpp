// Counts of what Yoke has asked of the devices, for tests and for finding needless copies.
#pragma once

#include <cstdint>

namespace yoke {

/// Totals over all devices and threads. Subtract an earlier reading to get those of some code.
struct activity {
  std::uint64_t bytes_uploaded = 0;
  std::uint64_t bytes_downloaded = 0;
  std::uint64_t buffers_taken = 0;  ///< From a device's pool, whether new or reused.
  std::uint64_t buffers_returned = 0;
  std::uint64_t kernels_launched = 0;
  std::uint64_t kernels_compiled = 0;  ///< Or read from the disk cache.

  friend activity operator-(const activity& later, const activity& earlier) noexcept;
  friend bool operator==(const activity&, const activity&) = default;
};

/// Since the process began.
[[nodiscard]] activity counters() noexcept;

}  // namespace yoke
