// How long one worker takes over a part of a job, learnt from the parts that it has done.
#pragma once

#include <cstdint>

namespace yoke::detail {

/// A line, `latency + items · per_item`, through two points: the quickest part seen, and a running mean in
/// which large parts count most. A slow-down is believed at once; a speed-up is averaged in.
class cost_model {
 public:
  void record(std::uint64_t items, double seconds) noexcept;

  /// Until it is, the functions below mean nothing.
  [[nodiscard]] bool is_known() const noexcept { return largest_part_ != 0; }

  [[nodiscard]] double per_item() const noexcept;
  [[nodiscard]] double latency() const noexcept { return typical_.seconds - typical_.items * per_item(); }
  [[nodiscard]] double predict(std::uint64_t items) const noexcept {
    return latency() + static_cast<double>(items) * per_item();
  }

  /// The least time that any part has taken, which on a GPU is about that of a launch.
  [[nodiscard]] double quickest() const noexcept { return quickest_.seconds; }
  [[nodiscard]] std::uint64_t largest_part() const noexcept { return largest_part_; }

 private:
  struct point {
    double items = 0;
    double seconds = 0;
  };

  point quickest_;
  point typical_;
  std::uint64_t largest_part_ = 0;
};

}  // namespace yoke::detail
