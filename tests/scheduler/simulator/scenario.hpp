// Made-up machines and jobs, and the least time in which the one could do the other.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <yoke/core/index_range.hpp>

namespace yoke::simulator {

struct processor {
  bool is_gpu = false;
  std::size_t cores = 1;
  double launch = 0;   ///< Paid by each part; in a farm, by each item on a GPU.
  double feeding = 0;  ///< The share of a core that a GPU takes while it works.
  double joins_at = 0;
  double slows_at = INFINITY;
  double slow_down = 1;
  std::vector<double> spikes_at;  ///< In order. The first part to begin after each is delayed.
  double spike = 0;
};

/// One hybrid skeleton.
struct stage {
  bool is_farm = false;
  std::uint64_t size = 0;        ///< The indices in each item of a cluster.
  std::vector<double> per_item;  ///< Seconds on each processor, with a GPU's transfers.

  /// The relative costs of equal blocks of the indices, or of a farm's items. Their mean is 1.
  std::vector<double> profile{1};

  /// The further seconds for a farm's item that the stage before left on another processor. The ideal ignores
  /// it.
  double fetch = 0;
};

/// The cores come first. The stream's items go through each stage in turn.
struct scenario {
  std::vector<processor> machine;
  std::vector<stage> stages;
  std::uint64_t items = 1;
  double noise = 0;   ///< Each part's time is off by up to this share.
  double length = 0;  ///< The ideal time in launches.
};

enum class shape : std::uint8_t { cluster, farm, pipe, coarse_farm };
enum class trouble : std::uint8_t { none, irregular, slow_down };

[[nodiscard]] scenario draw(std::uint64_t seed, shape kind, trouble added);

/// The profile's sum over some of `count` indices.
[[nodiscard]] double work_in(const stage& job, index_range own, std::uint64_t count);

/// Work is perfectly divisible, each processor does the stage that suits it, and all that help finish
/// together at their true rates, each paying its start-up, one launch and its transfers.
[[nodiscard]] double ideal_seconds(const scenario& task);

}  // namespace yoke::simulator
