// Forecasting past matches from what was known before them.
#pragma once

#include "football/model/fit.hpp"

namespace yoke::apps::football {

struct past_forecast {
  match played;
  score result;
  result_chances model{};
};

/// Each match with a result from `first` to `last`, from a fit as of the Monday on or before it. Throws
/// `data_error` if there is no such match, or no result before the first Monday.
[[nodiscard]] std::vector<past_forecast> forecast_the_past(const results& history, const fit_options& options,
                                                           day first, std::optional<day> last,
                                                           std::size_t threads);

/// Both are 0 for a forecast that was sure and right.
struct forecast_error {
  double ranked_probability_score = 0;
  double log_loss = 0;
};

[[nodiscard]] forecast_error error_of(const result_chances& forecast, score result);

}  // namespace yoke::apps::football
