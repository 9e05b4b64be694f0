// Enters one part in a profile.
#pragma once

#include <cstdint>

#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/device.hpp>
#include <yoke/profiler/profile.hpp>

namespace yoke::detail {

/// The device is busy for as long as the timer lives.
class part_timer : immovable {
 public:
  /// With a null profile it does nothing.
  part_timer(profile* record, device where);
  ~part_timer();

  /// Says that the part succeeded.
  void count(std::uint64_t items) noexcept { items_ = items; }

 private:
  profile* record_;
  device where_;
  double began_ = 0;
  std::uint64_t items_ = 0;
};

}  // namespace yoke::detail
