// A season of random teams, and the peer: the loop that anyone would write first.
#pragma once

#include <cstdint>
#include <vector>

#include "football/season/plan.hpp"

namespace yoke::bench {

/// Twenty teams with random ratings, and all 380 matches to play. Scores are plain Poisson, so that the peer
/// plays the same game.
class random_league {
 public:
  random_league();

  [[nodiscard]] const apps::football::season_plan& plan() const noexcept { return plan_; }

  /// The same season, with ties broken head to head.
  [[nodiscard]] const apps::football::season_plan& head_to_head() const noexcept { return head_to_head_; }

  /// By `std::poisson_distribution` and `std::sort`, on one core.
  [[nodiscard]] apps::football::tally play_plainly(std::uint64_t runs) const;

  /// Throws unless every run has filled every place, and the mean points are those of the model.
  void check(const apps::football::tally& sum, std::uint64_t runs) const;

 private:
  struct pairing {
    std::size_t home;
    std::size_t away;
    double home_goals;
    double away_goals;
  };

  std::vector<pairing> pairings_;
  std::vector<double> exact_points_;
  apps::football::season_plan plan_;
  apps::football::season_plan head_to_head_;
};

}  // namespace yoke::bench
