// How long a whole pass or copy takes, at each size that has been seen.
#pragma once

#include <cstdint>
#include <map>

namespace yoke::detail {

/// Caches, threads and the width of a GPU bend such times too much for a line, so sizes are kept apart, four
/// to a doubling.
class cost_curve {
 public:
  /// The first samples pay for cold caches, sleeping threads and untouched memory, so the least of them
  /// counts. Later ones are averaged in, and one that is far off begins the measuring again.
  struct timing {
    double units = 0;
    double seconds = 0;
    std::uint32_t samples = 0;
    double sampled = 0;  ///< Their seconds, added up.
    double idle = 0;     ///< The seconds spent on such work since the last.

    [[nodiscard]] bool is_settled() const noexcept { return samples >= 2 && sampled >= settling_seconds; }
    [[nodiscard]] double at_size(double other) const noexcept { return seconds * other / units; }
  };

  static constexpr double settling_seconds = 0.5e-3;

  void record(double units, double seconds);

  /// Adds to the `idle` of the entry for that size, if there is one.
  void let_pass(double units, double seconds);

  /// The entry for sizes like that, which may have no samples yet.
  [[nodiscard]] timing& at(double units);

  /// The closest entry that has a sample, or null.
  [[nodiscard]] const timing* nearest(double units) const noexcept;

  [[nodiscard]] const std::map<int, timing>& entries() const noexcept { return by_size_; }

 private:
  std::map<int, timing> by_size_;
};

}  // namespace yoke::detail
