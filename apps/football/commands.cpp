// The steps of each football command.
#include "football/commands.hpp"

#include <yoke/core/file.hpp>

#include "common/spreadsheet.hpp"
#include "football/output/output.hpp"

namespace yoke::apps::football {
namespace {

constexpr std::uint64_t usual_seasons = 1'000'000;
constexpr std::size_t usual_top = 4;
constexpr std::size_t usual_relegated = 3;

results history_for(const request& asked) {
  results history = asked.files.empty() ? demo_league() : read_results(asked.files, asked.reading);
  remark_on(history);
  return history;
}

fitted fit_with_remarks(const results& history, const fit_options& options) {
  fitted found = fit(history, options);
  remark_on(found);
  return found;
}

std::string csv_cell(const std::string& column, const json_value& value) {
  if (column == "date") return value;
  if (value.is_string()) return csv_text(value.get<std::string>());
  if (value.is_boolean()) return value.get<bool>() ? "1" : "0";
  return !value.is_null() && std::isfinite(value.get<double>()) ? fmt::format("{:.7g}", value.get<double>())
                                                                : "";
}

template <class Result>
std::string delivered(const Result& result, const request& asked, bool json) {
  const auto with_division = [&](json_value fields) {
    if (asked.reading.division) fields["division"] = *asked.reading.division;
    return fields;
  };
  std::string header;
  std::string rows;
  const auto add_row = [&](json_value own) {
    const json_value fields = with_division(std::move(own));
    std::vector<std::string> cells;
    for (const auto& each : fields.items()) {
      if (rows.empty()) header += (cells.empty() ? "" : ",") + each.key();
      cells.push_back(csv_cell(each.key(), each.value()));
    }
    rows += fmt::format("\n{}", fmt::join(cells, ","));
  };
  if (asked.out) {
    list_rows(result, add_row);
    write_file(*asked.out, for_a_spreadsheet(header + rows + '\n'));
  }
  return json ? json_text(with_division(as_json(result))) : as_text(result);
}

std::size_t places_in(const season& current, std::string_view flag, std::optional<std::size_t> asked,
                      std::size_t usual) {
  if (asked && *asked > current.teams.size())
    throw std::invalid_argument(
        fmt::format("{} {}: the season has {} teams", flag, *asked, current.teams.size()));
  return asked.value_or(std::min(usual, current.teams.size()));
}

// Teams that are in the files but have no result yet are rated 0, and entered in `newcomers`.
ratings ratings_for_matches(const request& asked, team_set& newcomers) {
  // `--encoding` is for the fixtures if there are any, since `fit --json` prints UTF-8.
  if (asked.ratings_file)
    return read_ratings(*asked.ratings_file, asked.pairs.fixtures ? "" : asked.reading.encoding);
  const results history = history_for(asked);
  ratings strengths = static_cast<const ratings&>(fit_with_remarks(history, asked.fit));
  for (const std::string& team : teams_of(history.matches)) {
    if (strengths.teams.try_emplace(team).second) newcomers.insert(team);
  }
  return strengths;
}

}  // namespace

std::string fit_command(const request& asked, bool json) {
  return delivered(fit_with_remarks(history_for(asked), asked.fit), asked, json);
}

std::string season_command(const request& asked, bool json) {
  const results history = history_for(asked);
  const season current = season_as_of(history, asked.fit.as_of, asked.rules);
  run_options options = asked.simulation;
  if (options.runs == 0) options.runs = usual_seasons;
  projection projected{current, options.runs, places_in(current, "--top", asked.top, usual_top),
                       places_in(current, "--relegate", asked.relegated, usual_relegated)};
  const fitted strengths = fit_with_remarks(history, asked.fit);
  const season_plan plan = plan_season(current, strengths);
  remark_on(current, strengths);

  const auto [sum, devices] = simulate_on_all_ranks(plan, options);
  projected.teams = outlooks(current, plan, sum);
  projected.devices = devices;
  if (asked.plot) write_file(*asked.plot, as_svg(projected));
  return delivered(projected, asked, json);
}

std::string match_command(const request& asked, bool json) {
  team_set newcomers;
  const ratings strengths = ratings_for_matches(asked, newcomers);
  forecasts all{.matches = pairings_for(asked.pairs, strengths, asked.reading),
                .runs = asked.simulation.runs};
  for (const pairing& each : all.matches) {
    all.chances.push_back(chances_of(strengths, each));
    for (const std::string* team : {&each.home, &each.away}) {
      if (newcomers.erase(*team) != 0) remark_on_newcomer(*team);
    }
  }
  if (all.runs != 0) {
    profile usage;
    all.replays = replay(all.matches, strengths, asked.simulation, usage);
    all.devices = usage.devices();
  }
  return delivered(all, asked, json);
}

std::string backtest_command(const request& asked, bool json) {
  if (asked.last && *asked.last < asked.first) throw std::invalid_argument("--to is before --from");
  request own = asked;
  own.reading.with_odds = true;
  const results history = history_for(own);
  const std::vector<past_forecast> all =
      forecast_the_past(history, asked.fit, asked.first, asked.last, asked.simulation.threads);
  own.fit.as_of = all.back().played.date;
  fit_with_remarks(history, own.fit);
  return delivered(all, asked, json);
}

}  // namespace yoke::apps::football
