// What `backtest` shows.
#include <fmt/format.h>

#include "common/text_table.hpp"
#include "football/output/output.hpp"

namespace yoke::apps::football {
namespace {

// The means are NaN until there is a match, which JSON shows as null.
struct error_total {
  int matches = 0;
  forecast_error sum;

  void add(const result_chances& forecast, score result) {
    const auto [rps, log_loss] = error_of(forecast, result);
    *this = {matches + 1, {sum.ranked_probability_score + rps, sum.log_loss + log_loss}};
  }
  [[nodiscard]] double rps() const { return sum.ranked_probability_score / matches; }
  [[nodiscard]] double log_loss() const { return sum.log_loss / matches; }
};

// The model's, the model's where there are odds, and the bookmaker's.
std::array<error_total, 3> errors_of(const std::vector<past_forecast>& all) {
  std::array<error_total, 3> totals;
  auto& [model, model_with_odds, bookmaker] = totals;
  for (const past_forecast& each : all) {
    model.add(each.model, each.result);
    if (!each.played.bookmaker) continue;
    model_with_odds.add(each.model, each.result);
    bookmaker.add(*each.played.bookmaker, each.result);
  }
  return totals;
}

std::string date_of(const past_forecast& own) { return iso_date(own.played.date.value_or(day())); }

}  // namespace

std::string as_text(const std::vector<past_forecast>& all) {
  const auto [model, model_with_odds, bookmaker] = errors_of(all);
  text_table rows{{"Forecasts", "Matches", "Ranked probability score", "Log loss"}};
  const auto add = [&](const std::string& whose, const error_total& own) {
    rows.push_back({whose, std::to_string(own.matches), fmt::format("{:.5f}", own.rps()),
                    fmt::format("{:.5f}", own.log_loss())});
  };
  const bool has_odds = bookmaker.matches != 0;
  add("The model", model);
  if (has_odds && bookmaker.matches != model.matches) add("The model, where there are odds", model_with_odds);
  if (has_odds) add("The bookmaker", bookmaker);
  return fmt::format("From {} to {}, refitted each Monday. Lower is better.\n\n{}{}", date_of(all.front()),
                     date_of(all.back()), aligned(rows, {0}),
                     has_odds ? "" : "\nNone of these matches has a bookmaker's odds.\n");
}

json_value as_json(const std::vector<past_forecast>& all) {
  const auto [model, model_with_odds, bookmaker] = errors_of(all);
  return {{"matches", model.matches},
          {"rps", model.rps()},
          {"log_loss", model.log_loss()},
          {"odds_matches", bookmaker.matches},
          {"bookmaker_rps", bookmaker.rps()},
          {"bookmaker_log_loss", bookmaker.log_loss()},
          {"rps_with_odds", model_with_odds.rps()},
          {"log_loss_with_odds", model_with_odds.log_loss()}};
}

void list_rows(const std::vector<past_forecast>& all, const row_sink& add) {
  constexpr result_chances no_odds{NAN, NAN, NAN};
  for (const past_forecast& each : all) {
    json_value row{{"date", date_of(each)},
                   {"home", each.played.home},
                   {"away", each.played.away},
                   {"home_goals", each.result.home},
                   {"away_goals", each.result.away}};
    for (const std::string whose : {"", "bookmaker_"}) {
      const result_chances forecast = whose.empty() ? each.model : each.played.bookmaker.value_or(no_odds);
      row.update({{whose + "home_win", forecast[home_win]},
                  {whose + "draw", forecast[draw]},
                  {whose + "away_win", forecast[away_win]},
                  {whose + "rps", error_of(forecast, each.result).ranked_probability_score}});
    }
    add(row);
  }
}

}  // namespace yoke::apps::football
