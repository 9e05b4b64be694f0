// What `match` shows.
#include <fmt/format.h>

#include "common/text_table.hpp"
#include "football/output/output.hpp"

namespace yoke::apps::football {
namespace {

json_value exact_figures(const pairing& sides, const match_chances& own) {
  const auto [home, level, away] = own.results;
  return {{"home", sides.home},
          {"away", sides.away},
          {"neutral", sides.is_neutral},
          {"home_win", home},
          {"draw", level},
          {"away_win", away},
          {"home_odds", 1 / home},
          {"draw_odds", 1 / level},
          {"away_odds", 1 / away},
          {"expected_home_goals", own.expected.home_goals},
          {"expected_away_goals", own.expected.away_goals},
          {"over_2_5", own.over_2_5},
          {"under_2_5", 1 - own.over_2_5},
          {"both_score", own.both_score}};
}

json_value figures_of(const likely_score& own) {
  return {{"home_goals", own.result.home}, {"away_goals", own.result.away}, {"probability", own.probability}};
}

// Null if there were no runs.
json_value simulated_figures(const forecasts& all, std::size_t i) {
  if (all.runs == 0) return {};
  const auto mean = [&](std::uint64_t total) {
    return static_cast<double>(total) / static_cast<double>(all.runs);
  };
  const replay_totals& own = all.replays[i];
  return {{"home_win", mean(own.home_wins)},
          {"draw", mean(own.draws)},
          {"away_win", mean(all.runs - own.home_wins - own.draws)},
          {"home_goals", mean(own.home_goals)},
          {"away_goals", mean(own.away_goals)}};
}

std::string fair_odds(double chance) { return chance < 1e-5 ? ">100000" : fmt::format("{:.2f}", 1 / chance); }
std::string goals_as_text(double home, double away) { return fmt::format("{:.2f}-{:.2f}", home, away); }
std::string score_as_text(score result) { return fmt::format("{}-{}", result.home, result.away); }

std::string average_score(const json_value& simulated) {
  return simulated.is_null() ? "" : goals_as_text(simulated["home_goals"], simulated["away_goals"]);
}

std::string one_match_as_text(const forecasts& all) {
  const pairing& teams = all.matches.front();
  const match_chances& own = all.chances.front();
  const json_value simulated = simulated_figures(all, 0);
  text_table rows{{"", "Chance", "Fair odds", all.runs != 0 ? "Simulated" : ""}};
  const auto add = [&](const std::string& what, double chance, const std::string& field = "") {
    rows.push_back({what, percentage(chance), fair_odds(chance),
                    simulated.contains(field) ? percentage(simulated[field]) : ""});
  };
  add(teams.home, own.results[home_win], "home_win");
  add("Draw", own.results[draw], "draw");
  add(teams.away, own.results[away_win], "away_win");
  rows.emplace_back(rows.front().size());
  add("Over 2.5 goals", own.over_2_5);
  add("Under 2.5 goals", 1 - own.over_2_5);
  add("Both teams score", own.both_score);
  rows.emplace_back(rows.front().size());
  for (const auto& [probability, result] : own.likeliest) add(score_as_text(result), probability);

  std::string text = fmt::format("{} against {}{}\nExpected goals: {}\n", teams.home, teams.away,
                                 teams.is_neutral ? ", on neutral ground" : "",
                                 goals_as_text(own.expected.home_goals, own.expected.away_goals));
  if (all.runs != 0)
    text +=
        fmt::format("Average score in {} runs: {}\n", fmt::group_digits(all.runs), average_score(simulated));
  return text + '\n' + aligned(rows, {0});
}

std::string many_matches_as_text(const forecasts& all) {
  text_table rows{{"Home", "Away", "1", "X", "2", "Odds 1", "X", "2", "Goals", "Likeliest", "Over 2.5",
                   "Under", "Both", all.runs != 0 ? "Simulated" : ""}};
  for (std::size_t i = 0; i < all.matches.size(); ++i) {
    const match_chances& own = all.chances[i];
    const auto [home, level, away] = own.results;
    rows.push_back({all.matches[i].home, all.matches[i].away, percentage(home), percentage(level),
                    percentage(away), fair_odds(home), fair_odds(level), fair_odds(away),
                    goals_as_text(own.expected.home_goals, own.expected.away_goals),
                    score_as_text(own.likeliest.front().result), percentage(own.over_2_5),
                    percentage(1 - own.over_2_5), percentage(own.both_score),
                    average_score(simulated_figures(all, i))});
  }
  return aligned(rows, {0, 1});
}

}  // namespace

std::string as_text(const forecasts& all) {
  return (all.matches.size() == 1 ? one_match_as_text(all) : many_matches_as_text(all)) +
         (all.runs != 0 ? usage_as_text(all.devices) : "");
}

json_value as_json(const forecasts& all) {
  json_value fields;
  for (std::size_t i = 0; i < all.matches.size(); ++i) {
    json_value& entry = fields["matches"].emplace_back(exact_figures(all.matches[i], all.chances[i]));
    for (const likely_score& each : all.chances[i].likeliest) entry["scores"].push_back(figures_of(each));
    if (all.runs != 0) entry["simulated"] = simulated_figures(all, i);
  }
  if (all.runs != 0) fields.update({{"runs", all.runs}, {"devices", usage_as_json(all.devices)}});
  return fields;
}

// A score gets a column for each side, since a spreadsheet would take "2-1" for a date.
void list_rows(const forecasts& all, const row_sink& add) {
  for (std::size_t i = 0; i < all.matches.size(); ++i) {
    json_value row = exact_figures(all.matches[i], all.chances[i]);
    const auto append = [&](const std::string& prefix, const json_value& more) {
      for (const auto& field : more.items()) row[prefix + field.key()] = field.value();
    };
    append("likeliest_", figures_of(all.chances[i].likeliest.front()));
    append("simulated_", simulated_figures(all, i));
    add(std::move(row));
  }
}

}  // namespace yoke::apps::football
