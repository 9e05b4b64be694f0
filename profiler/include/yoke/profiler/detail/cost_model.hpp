// How long one worker takes over a part of a job, learnt from the parts that it has done.
#pragma once

namespace yoke::detail {

/// A line, `latency + units · per_unit`, through two points: the quickest part seen, and a running mean in
/// which large parts count most. A slow-down is believed at once; a speed-up is averaged in.
///
/// A unit is an item, or a unit of its weight.
class cost_model {
 public:
  struct point {
    double units = 0;
    double seconds = 0;
  };

  /// All that it has learnt.
  struct state {
    point quickest;
    point typical;
    double largest = 0;
  };

  cost_model() = default;
  explicit cost_model(const state& saved) noexcept : state_(saved) {}
  [[nodiscard]] const state& saved() const noexcept { return state_; }

  /// A part that overlapped another on its device `lasted` longer than its own `seconds`, which are then only
  /// an estimate.
  void record(double units, double seconds, double lasted = 0) noexcept;

  /// Until it is, the functions below mean nothing.
  [[nodiscard]] bool is_known() const noexcept { return state_.largest != 0; }

  /// Whether its parts have been long enough to show the rate, and not just the latency.
  [[nodiscard]] bool knows_rate() const noexcept;

  [[nodiscard]] double per_unit() const noexcept;
  [[nodiscard]] double latency() const noexcept;
  [[nodiscard]] double predict(double units) const noexcept { return latency() + units * per_unit(); }

  /// The same, but a size far beyond any that it has seen is hoped to be all latency, so that it gets to see
  /// one.
  [[nodiscard]] double hope(double units) const noexcept;

  /// The least time that any part has taken, which on a GPU is about that of a launch.
  [[nodiscard]] double quickest() const noexcept { return state_.quickest.seconds; }
  [[nodiscard]] double largest_part() const noexcept { return state_.largest; }

 private:
  state state_;
  bool was_long_ = false;
};

/// What trials have shown of the cores' worth beside a GPU.
struct sharing_gain {
  double ratio = 0;      ///< The throughput with the cores over that without; 0 until it is measured.
  double idle = 0;       ///< The seconds that the job has run since the last trial.
  double patience = 50;  ///< The next is due after this many times its cost.
};

/// What is remembered about one device's parts of one job.
struct part_costs {
  cost_model model;
  double feeding = 0;  ///< The cores that a GPU keeps busy while it works.
  double idle = 0;     ///< The seconds that the job has run since the device last had a part.

  /// A device that seems too slow is tried again after this many times the cost of an item.
  double patience = 32;

  sharing_gain gain;  ///< For the cores alone.
};

}  // namespace yoke::detail
