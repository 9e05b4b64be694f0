// A score's probability, straight from the model's formula.
#pragma once

#include <cmath>

#include "football/model/ratings.hpp"

namespace yoke::apps::football {

inline double probability_of(score result, const score_odds& odds) {
  const auto poisson = [](int goals, double mean) {
    return std::exp(-mean) * std::pow(mean, goals) / std::tgamma(goals + 1);
  };
  const auto [home, away, rho] = odds;
  const double correction = result == score{0, 0}   ? 1 - home * away * rho
                            : result == score{0, 1} ? 1 + home * rho
                            : result == score{1, 0} ? 1 + away * rho
                            : result == score{1, 1} ? 1 - rho
                                                    : 1;
  return correction * poisson(result.home, home) * poisson(result.away, away);
}

}  // namespace yoke::apps::football
