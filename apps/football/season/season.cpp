// Choosing the season, and making its table so far.
#include "football/season/season.hpp"

#include <algorithm>
#include <ranges>

#include "common/text.hpp"
#include "football/reading/read.hpp"

namespace yoke::apps::football {
namespace {

// Each season's matches, those without a date last. The seasons come in the order in which they began.
std::vector<match_list> seasons_of(const results& history, std::vector<std::string>& doubts) {
  std::vector<match_list> seasons(history.seasons.size());
  for (const match& each : history.matches) seasons[each.season].push_back(each);
  for (std::size_t number = 0; number < seasons.size(); ++number) {
    match_list& own = seasons[number];
    const auto dated = std::ranges::find_if(own, &std::optional<day>::has_value, &match::date);
    if (std::ranges::rotate(own, dated).size() != own.size()) continue;
    doubts.push_back(history.seasons[number] + " is left out, since none of its matches has a date");
    own.clear();
  }
  std::erase(seasons, match_list());
  std::ranges::sort(seasons);
  return seasons;
}

void check_is_one_league(const std::string& name, const match_list& matches) {
  const day first = matches.front().date.value_or(day());
  const day last = std::ranges::max(matches).date.value_or(day());
  if (last > day(std::chrono::year_month_day(first) + std::chrono::months(18))) {
    throw data_error(name, fmt::format("the season runs from {} to {}, over the limit of 18 months; give "
                                       "each season its own file, or add a Season column",
                                       iso_date(first), iso_date(last)));
  }
  std::map<std::string, std::string> divisions;
  for (const match& each : matches) divisions.try_emplace(folded(each.division), in_quotes(each.division));
  divisions.erase("");
  if (divisions.size() > 1)
    throw data_error(name, fmt::format("the season holds {}; choose one with --division",
                                       fmt::join(divisions | std::views::values, " and ")));
  if (const std::size_t teams = teams_of(matches).size(); teams > most_teams)
    throw data_error(name, fmt::format("the season has {} teams, over the limit of {}", teams, most_teams));
}

std::map<std::string, int> starting_points(const league_rules& rules, const team_set& teams) try {
  team_names names;
  for (const std::string& team : teams) names.add(team);
  std::map<std::string, int> points;
  for (const auto& [typed, deducted] : rules.deductions) points[names.find(typed)] -= deducted;
  return points;
} catch (const cell_error& fault) {
  throw std::invalid_argument(fmt::format("--deduct: {}", fault.what()));
}

// As when results and fixtures come in a file each.
bool are_halves(const match_list& earlier, const match_list& later) {
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  for (const match& each : later) pairs.emplace(each.home, each.away);
  return std::ranges::includes(teams_of(later), teams_of(earlier)) &&
         std::ranges::none_of(earlier,
                              [&](const match& each) { return pairs.contains({each.home, each.away}); });
}

void enter(team_record& team, int scored, int conceded) {
  team.played += 1;
  team.points += points_for(scored, conceded);
  team.scored += scored;
  team.conceded += conceded;
}

void fill_table(season& found, const match_list& matches, std::optional<day> as_of, bool is_open) {
  std::map<std::string, int> points = starting_points(found.rules, teams_of(matches));
  auto [league, after_split, groups, play_offs] = stages_of(found.name, matches, points);
  if (!play_offs.empty())
    found.doubt("the table leaves out play-offs such as {}", in_quotes(play_offs[0].stage));
  if (!groups.empty() && as_of && std::ranges::max(league).date >= as_of &&
      std::ranges::none_of(after_split, [&](const match& each) { return each.is_played(as_of); })) {
    found.doubt("the league has yet to split, so any team may finish anywhere");
    groups.clear();
    is_open = false;
  }
  league.insert(league.end(), after_split.begin(), after_split.end());
  for (const std::string& name : teams_of(league)) {
    const auto own = std::ranges::find_if(groups, [&](const auto& group) { return group.contains(name); });
    const int group = static_cast<int>(own - groups.begin()) + 1;
    found.teams.push_back({.name = name, .points = points[name], .deducted = -points[name], .group = group});
  }

  std::set<fixture> without_result;
  std::vector<fixture> called_off;
  auto row = league.begin();
  for (const fixture& pair : fixtures_of(league)) {
    if (const match& each = *row++; each.result && each.is_played(as_of)) {
      enter(found.teams[pair.home], each.result->home, each.result->away);
      enter(found.teams[pair.away], each.result->away, each.result->home);
      found.played.emplace_back(pair, *each.result);
    } else {
      (each.is_called_off ? called_off : found.remaining).push_back(pair);
      if (!each.result && !each.is_called_off) without_result.insert(pair);
    }
  }
  complete_fixtures(found, without_result, called_off, is_open);
  std::ranges::sort(found.remaining);
}

}  // namespace

team_set teams_of(const match_list& matches) {
  team_set teams;
  for (const match& each : matches) teams.insert({each.home, each.away});
  return teams;
}

std::vector<fixture> fixtures_of(const match_list& matches) {
  std::map<std::string, std::size_t> numbers;
  for (const std::string& name : teams_of(matches)) numbers.emplace(name, numbers.size());
  std::vector<fixture> all;
  for (const match& each : matches) all.push_back({numbers[each.home], numbers[each.away], each.is_neutral});
  return all;
}

season season_as_of(const results& history, std::optional<day> as_of, const league_rules& rules) {
  season found{.rules = rules};
  const std::vector<match_list> seasons = seasons_of(history, found.doubts);
  const auto later =
      std::ranges::find_if(seasons, [&](const match_list& own) { return as_of && own.front().date > as_of; });
  if (later == seasons.begin()) {
    throw data_error(history.seasons.front(),
                     as_of ? fmt::format("no season begins by {}", iso_date(*as_of)) : "no match has a date");
  }
  found.name = history.seasons[later[-1].front().season];
  check_is_one_league(found.name, later[-1]);
  fill_table(found, later[-1], as_of, later == seasons.end());
  if (later - seasons.begin() > 1 && are_halves(later[-2], later[-1])) {
    found.doubt(
        "{} counts as an earlier season, so its points do not; if it is this one, join the files or give "
        "both a Season column",
        history.seasons[later[-2].front().season]);
  }
  return found;
}

}  // namespace yoke::apps::football
