// A farm of weekly fits.
#include "football/backtest.hpp"

#include <algorithm>
#include <atomic>
#include <cfloat>
#include <cmath>

#include <yoke/yoke.hpp>

#include "common/data_error.hpp"
#include "common/progress.hpp"

namespace yoke::apps::football {
namespace {

struct week {
  day monday;
  std::vector<past_forecast> matches;
};

std::vector<week> weeks_of(const results& history, day first, std::optional<day> last) {
  std::vector<week> weeks;
  for (const match& each : history.matches) {
    if (!each.result || !each.date || *each.date < first || (last && *each.date > *last)) continue;
    const day monday = *each.date - (std::chrono::weekday(*each.date) - std::chrono::Monday);
    if (weeks.empty() || weeks.back().monday != monday) weeks.push_back({monday});
    weeks.back().matches.push_back({each, *each.result});
  }
  if (weeks.empty()) {
    throw data_error(fmt::format("no match has a result from {} {}", iso_date(first),
                                 last ? fmt::format("to {}", iso_date(*last)) : "on"));
  }
  const day start = weeks.front().monday;
  if (std::ranges::none_of(history.matches, [&](const match& each) { return each.is_played(start); })) {
    throw data_error(fmt::format(
        "no match has a result before Monday {}; give earlier results, or a later --from", iso_date(start)));
  }
  return weeks;
}

}  // namespace

std::vector<past_forecast> forecast_the_past(const results& history, const fit_options& options, day first,
                                             std::optional<day> last, std::size_t threads) {
  const auto forecast = [&](week own) {
    fit_options until_monday = options;
    until_monday.as_of = own.monday;
    try {
      const fitted strengths = fit(history, until_monday);
      for (auto& [played, result, model] : own.matches)
        model = chances_of(strengths, {played.home, played.away, played.is_neutral}).results;
    } catch (const data_error& fault) {
      throw data_error(fmt::format("as of {}", iso_date(own.monday)), fault.what());
    }
    return own;
  };

  std::vector<week> weeks = weeks_of(history, first, last);
  std::atomic<double> done = 0;
  const progress_line progress("fitting each week",
                               [&, count = static_cast<double>(weeks.size())] { return done / count; });
  std::vector<past_forecast> all;
  const auto keep = [&](const week& own) {
    all.insert(all.end(), own.matches.begin(), own.matches.end());
    done += 1;
  };
  run(farm(forecast).named("weekly fit"), std::move(weeks), keep, {.threads = threads});
  return all;
}

forecast_error error_of(const result_chances& forecast, score result) {
  const double by_home = forecast[home_win] - (result.kind() == home_win ? 1 : 0);
  const double by_away = forecast[away_win] - (result.kind() == away_win ? 1 : 0);
  return {(by_home * by_home + by_away * by_away) / 2,
          -std::log(std::max(forecast.at(result.kind()), DBL_MIN))};
}

}  // namespace yoke::apps::football
