// Telling a league's regular matches from those after it has split into groups, and from its play-offs.
#include <algorithm>
#include <ranges>
#include <regex>

#include "common/headers.hpp"
#include "common/text.hpp"
#include "football/model/groups.hpp"
#include "football/season/season.hpp"

namespace yoke::apps::football {
namespace {

// Without the matchday, as in `Relegation Round - 3` or `21st round`.
std::string stage_key(const match& own) {
  static const std::regex number("[0-9](st|nd|rd|th)?");
  return std::regex_replace(key_of(own.stage), number, "");
}

// How often each pair of teams meets.
std::map<team_set, std::size_t> meetings_in(const match_list& matches) {
  std::map<team_set, std::size_t> meetings;
  for (const match& each : matches) meetings[{each.home, each.away}] += each.is_called_off ? 0 : 1;
  return meetings;
}

bool is_round_robin(const match_list& matches) {
  const std::size_t teams = teams_of(matches).size();
  return teams > 2 && meetings_in(matches).size() == teams * (teams - 1) / 2;
}

// Sorts the groups by their points at the split. Returns whether each is then wholly above the next.
bool rank_groups(season_stages& found, std::map<std::string, int> points) {
  for (const match& each : found.regular) {
    if (!each.result) continue;
    points[each.home] += points_for(each.result->home, each.result->away);
    points[each.away] += points_for(each.result->away, each.result->home);
  }
  const auto span_of = [&](const team_set& group) {
    const auto [last, first] = std::ranges::minmax(group, {}, [&](const auto& team) { return points[team]; });
    return std::pair(points[first], points[last]);
  };
  std::ranges::sort(found.groups, std::greater(), span_of);
  const auto overlap = [](auto upper, auto lower) { return upper.second < lower.first; };
  return std::ranges::adjacent_find(found.groups, overlap, span_of) == found.groups.end();
}

// Takes out the stages that begin when the largest is all but over, and that only some of its teams reach.
std::vector<match_list> take_later_stages(match_list& matches) {
  std::map<std::string, match_list> stages;
  for (const match& each : matches) stages[stage_key(each)].push_back(each);
  const match_list largest = std::ranges::max(stages | std::views::values, {}, std::ranges::size);
  std::erase_if(stages, [&](const auto& stage) {
    const std::optional<day> start = stage.second.front().date;
    return stage.first.empty() || (start && start <= largest[largest.size() * 9 / 10].date) ||
           std::ranges::includes(teams_of(stage.second), teams_of(largest));
  });
  std::erase_if(matches, [&](const match& each) { return stages.contains(stage_key(each)); });
  std::vector<match_list> later;
  std::ranges::move(stages | std::views::values, std::back_inserter(later));
  std::ranges::sort(later, std::greater(), [](const auto& stage) { return teams_of(stage).size(); });
  return later;
}

// Removes the stage's teams from `unplaced`, unless one is not there.
bool take_teams(const match_list& stage, team_set& unplaced) {
  const team_set teams = teams_of(stage);
  return std::ranges::includes(unplaced, teams) &&
         std::erase_if(unplaced, [&](const std::string& team) { return teams.contains(team); }) != 0;
}

// Where no stage is named, a split shows as further meetings that stay within blocks of the table.
season_stages with_unnamed_split(season_stages found, const std::map<std::string, int>& points) {
  if (!is_round_robin(found.regular)) return found;
  std::map<team_set, std::size_t> seen = meetings_in(found.regular);
  const std::size_t by_all = std::ranges::min(seen | std::views::values);
  season_stages split{.play_offs = found.play_offs};
  for (const match& each : found.regular | std::views::reverse) {
    const bool is_further = !each.is_called_off && seen[{each.home, each.away}]-- > by_all;
    (is_further ? split.after_split : split.regular).push_back(each);
  }
  const team_set teams = teams_of(found.regular);
  constexpr std::size_t fewest_matchdays = 3;  // of which fewer may fall into blocks by chance
  if (teams_of(split.after_split) != teams || 2 * split.after_split.size() < fewest_matchdays * teams.size())
    return found;
  const std::vector<std::size_t> groups = groups_of(teams.size(), fixtures_of(split.after_split));
  split.groups.resize(std::ranges::max(groups));
  for (std::size_t number = 0; const std::string& team : teams)
    split.groups[groups[number++] - 1].insert(team);
  return split.groups.size() > 1 && rank_groups(split, points) ? split : found;
}

}  // namespace

season_stages stages_of(const std::string& name, const match_list& matches,
                        const std::map<std::string, int>& points) {
  static const std::regex play_off("final|playoff|playout|knockout|roundof|barrage");
  season_stages found{matches};
  const std::vector<match_list> later = take_later_stages(found.regular);
  team_set rest = teams_of(found.regular);
  team_set left_over = rest;
  for (const match_list& stage : later) take_teams(stage, left_over);

  // Stages that share out all the teams are groups by any name. Otherwise a group must show all its pairs.
  bool is_decided = true;
  for (const match_list& stage : later) {
    const bool is_group = left_over.empty() || is_round_robin(stage);
    const bool is_play_off = std::regex_search(stage_key(stage[0]), play_off);
    const bool counts = (is_group || !is_play_off) && take_teams(stage, rest);
    std::ranges::copy(stage, std::back_inserter(counts ? found.after_split : found.play_offs));
    if (counts) found.groups.push_back(teams_of(stage));
    is_decided = is_decided && (counts ? is_group : is_play_off || stage.size() <= 2);
  }
  if (found.groups.empty() && is_decided) return with_unnamed_split(found, points);
  if (!rest.empty()) found.groups.push_back(rest);
  if (is_decided && (rank_groups(found, points) || rest.empty())) return found;
  throw data_error(name, fmt::format("the rows of {} do not show every team's group after a split; list its "
                                     "fixtures, or give --columns stage=",
                                     in_quotes(later[0][0].stage)));
}

}  // namespace yoke::apps::football
