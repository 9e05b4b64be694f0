// From ratings to the probabilities of scores, and sums over those.
#include "football/model/ratings.hpp"

#include <algorithm>
#include <cmath>

#include "common/data_error.hpp"

namespace yoke::apps::football {

score_odds ratings::odds(const pairing& sides) const {
  const team_rating host = teams.contains(sides.home) ? teams.at(sides.home) : team_rating{};
  const team_rating guest = teams.contains(sides.away) ? teams.at(sides.away) : team_rating{};
  const double home =
      std::exp(intercept + (sides.is_neutral ? 0 : home_advantage) + host.attack - guest.defence);
  const double away = std::exp(intercept + guest.attack - host.defence);
  return {home, away, std::clamp(rho, -1 / std::max(home, away), std::min(1 / (home * away), 1.0))};
}

double low_score_slope(score result, double home_goals, double away_goals) {
  if (result.home > 1 || result.away > 1) return 0;
  const double size = (result.home == 0 ? home_goals : 1) * (result.away == 0 ? away_goals : 1);
  return result.home == result.away ? -size : size;
}

std::vector<likely_score> possible_scores(const ratings& strengths, const pairing& sides) {
  constexpr double neglected = 1e-12;
  constexpr std::size_t shortest_side = 3;
  const auto [home_goals, away_goals, rho] = strengths.odds(sides);
  std::vector<double> home{std::exp(-home_goals)};
  std::vector<double> away{std::exp(-away_goals)};
  double uncovered = 2 - home.back() - away.back();
  while (home.size() < shortest_side || !(uncovered < neglected)) {
    if (home.size() > most_modelled_goals) {
      throw data_error(
          fmt::format("{} against {} is rated at {:.3g} goals to {:.3g}, which is too many; check the "
                      "ratings, or raise --shrink",
                      sides.home, sides.away, home_goals, away_goals));
    }
    const auto goals = static_cast<double>(home.size());
    home.push_back(home.back() * home_goals / goals);
    away.push_back(away.back() * away_goals / goals);
    uncovered -= home.back() + away.back();
  }

  std::vector<likely_score> scores;
  scores.reserve(home.size() * away.size());
  for (std::size_t scored = 0; scored < home.size(); ++scored) {
    for (std::size_t conceded = 0; conceded < away.size(); ++conceded) {
      const score result{static_cast<int>(scored), static_cast<int>(conceded)};
      const double correction = std::max(0.0, 1 + rho * low_score_slope(result, home_goals, away_goals));
      scores.push_back({correction * home[scored] * away[conceded], result});
    }
  }
  return scores;
}

match_chances chances_of(const ratings& strengths, const pairing& sides) {
  const std::vector<likely_score> scores = possible_scores(strengths, sides);
  match_chances chances{strengths.odds(sides)};
  for (const auto& [probability, result] : scores) {
    chances.results.at(result.kind()) += probability;
    if (result.home + result.away > 2) chances.over_2_5 += probability;
    if (result.home != 0 && result.away != 0) chances.both_score += probability;
  }
  std::ranges::partial_sort_copy(scores, chances.likeliest, std::greater());
  return chances;
}

}  // namespace yoke::apps::football
