// The model of a match's score (Dixon and Coles, 1997), and what follows from it exactly.
#pragma once

#include <map>

#include "football/results.hpp"

namespace yoke::apps::football {

/// For a team that may be set against any other.
constexpr std::size_t any_group = 0;

constexpr int most_modelled_goals = 127;

struct team_rating {
  double attack = 0;
  double defence = 0;             ///< Higher is better, as for attack.
  std::size_t group = any_group;  ///< Teams that no chain of matches links are in different groups.
};

/// The chances of one match's scores: two Poisson distributions, with the four lowest scores corrected.
struct score_odds {
  double home_goals = 0;  ///< Expected. The correction does not change them.
  double away_goals = 0;
  double rho = 0;
};

struct ratings {
  double intercept = 0;
  double home_advantage = 0;
  double rho = 0;
  std::map<std::string, team_rating> teams;  ///< Attacks sum to 0, and so do defences.

  /// A team that has no rating counts as average. `rho` is narrowed so that no score's chance is negative.
  [[nodiscard]] score_odds odds(const pairing& sides) const;
};

/// Dixon and Coles multiply a score's Poisson probability by `1 + rho · low_score_slope(...)`.
[[nodiscard]] double low_score_slope(score result, double home_goals, double away_goals);

/// Ordered by probability first.
struct likely_score {
  double probability = 0;
  score result;

  friend auto operator<=>(const likely_score&, const likely_score&) = default;
};

/// A square of scores that holds all but 10⁻¹² of the probability. Throws `data_error` if that would take
/// more than `most_modelled_goals`.
[[nodiscard]] std::vector<likely_score> possible_scores(const ratings& strengths, const pairing& sides);

struct match_chances {
  score_odds expected;
  result_chances results{};
  double over_2_5 = 0;  ///< Goals in all.
  double both_score = 0;
  std::array<likely_score, 5> likeliest{};
};

[[nodiscard]] match_chances chances_of(const ratings& strengths, const pairing& sides);

}  // namespace yoke::apps::football
