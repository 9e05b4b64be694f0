// Ratings from results, by maximum likelihood.
#pragma once

#include "football/model/ratings.hpp"

namespace yoke::apps::football {

struct fit_options {
  bool dixon_coles = true;  ///< Otherwise plain Poisson, in which `rho` is 0.
  double decay = 0.0018;  ///< A match weighs `exp(-decay · days)`, back from `as_of` or else the last match.
  double shrink = 1;      ///< The likelihood loses `shrink · Σ(attack² + defence²)`.
  std::optional<day> as_of;  ///< Matches from this day on are left out.
};

struct fitted : ratings {
  std::size_t matches = 0;
  std::size_t groups = 0;
  double weight = 0;          ///< Of all the matches.
  day as_of;                  ///< The day on which a match would weigh 1.
  double log_likelihood = 0;  ///< Weighted, with the factorials and without the shrinkage.
};

/// `rho` stays between -1 and 1. Throws `data_error` if no match has been played.
[[nodiscard]] fitted fit(const results& history, const fit_options& options);

}  // namespace yoke::apps::football
