// Telling whether a season's list of fixtures is complete, and completing it.
#include <algorithm>
#include <ranges>

#include "football/model/groups.hpp"
#include "football/season/season.hpp"

namespace yoke::apps::football {
namespace {

// The fixtures that a season lists, played or not.
struct fixture_list {
  explicit fixture_list(const season& found) : home_surplus(found.teams.size()) {
    for (const auto& [pair, result] : found.played) add(pair);
    for (const fixture& pair : found.remaining) add(pair);
  }

  void add(fixture pair) {
    all.insert({pair.home, pair.away});
    home_surplus[pair.home] += 1;
    home_surplus[pair.away] -= 1;
  }

  [[nodiscard]] std::size_t at_home(fixture pair) const { return all.count({pair.home, pair.away}); }
  [[nodiscard]] std::size_t meetings(fixture pair) const {
    return at_home(pair) + at_home({pair.away, pair.home});
  }

  std::multiset<fixture> all;
  std::vector<int> home_surplus;
};

std::string names_of(const season& found, fixture pair) {
  return fmt::format("{} against {}", found.teams[pair.home].name, found.teams[pair.away].name);
}

// Why the season is no round robin; empty if it may be one. Throws if it is several leagues.
std::string objection_to_round_robin(const season& found, const fixture_list& listed) {
  std::vector<std::size_t> appearances(found.teams.size());
  for (const fixture& each : listed.all) {
    ++appearances[each.home];
    ++appearances[each.away];
  }
  const auto rarest = found.teams.begin() + (std::ranges::min_element(appearances) - appearances.begin());
  std::ranges::sort(appearances);
  const std::size_t usual = appearances[appearances.size() / 2];
  if (3 * appearances.front() < usual) {  // a lower division's side in a play-off, or a misspelt name
    return fmt::format("{} is in only {} match{} where most teams are in {}", rarest->name,
                       appearances.front(), appearances.front() == 1 ? "" : "es", usual);
  }
  constexpr std::size_t matchdays_to_connect = 5;
  const bool is_apart = std::ranges::max(groups_of(appearances.size(), listed.all)) > 1;
  if (!is_apart || usual < matchdays_to_connect) return "";
  throw data_error(found.name,
                   "some groups of teams never meet; give --columns division=NAME and --division");
}

// Where few pairs repeat, an unplayed row that does so was probably left behind when its match was moved.
void doubt_moved_matches(season& found, const fixture_list& listed, const std::set<fixture>& without_result) {
  const std::set pairs(listed.all.begin(), listed.all.end());
  const std::size_t repeats = listed.all.size() - pairs.size();
  if (found.rules.rounds > 2 || (10 * repeats > pairs.size() && repeats > 1)) return;
  for (const fixture& each : without_result) {
    if (listed.at_home(each) > 1)
      found.doubt("{} is there twice, and both rows count; if the match was moved, delete the old one",
                  names_of(found, each));
  }
}

// A pair meets at the ground that it has used less, or else at that of the team that has been at home less.
void play_until(std::size_t rounds, const std::vector<fixture>& pairs, fixture_list& listed, season& found) {
  const auto use_of = [&](fixture own) {
    return std::pair(listed.at_home(own), listed.home_surplus[own.home]);
  };
  for (const fixture& pair : pairs) {
    for (; listed.meetings(pair) < rounds; ++found.inferred)
      listed.add(found.remaining.emplace_back(std::ranges::min(pair, {pair.away, pair.home}, {}, use_of)));
  }
}

// The pairs of teams within each group.
std::map<int, std::vector<fixture>> pairs_of(const std::vector<team_record>& teams) {
  std::map<int, std::vector<fixture>> pairs;
  for (std::size_t away = 0; away < teams.size(); ++away) {
    for (std::size_t home = 0; home < away; ++home) {
      if (teams[home].group == teams[away].group) pairs[teams[home].group].push_back({home, away});
    }
  }
  return pairs;
}

}  // namespace

void complete_fixtures(season& found, const std::set<fixture>& without_result,
                       const std::vector<fixture>& called_off, bool is_open) {
  fixture_list listed(found);
  const auto meetings = [&](fixture pair) { return listed.meetings(pair); };
  const std::optional<std::size_t> asked = found.rules.rounds;
  const bool lists_the_future = !found.remaining.empty();
  const fixture oftenest = listed.all.empty() ? fixture{} : std::ranges::max(listed.all, {}, meetings);
  const std::size_t rounds = asked.value_or(std::max<std::size_t>(meetings(oftenest), 2));
  if (meetings(oftenest) > rounds)
    found.doubt("{} is there {} times, beyond --rounds, and every row counts", names_of(found, oftenest),
                meetings(oftenest));
  doubt_moved_matches(found, listed, without_result);
  for (const fixture& each : called_off) {
    if (meetings(each) < rounds && 2 * listed.at_home(each) < rounds)
      listed.add(found.remaining.emplace_back(each));
  }
  if (!is_open && !asked) return;

  const auto groups = pairs_of(found.teams);
  if (groups.size() > 1) {
    for (const auto& [group, pairs] : groups) {
      const auto [least, most] = std::ranges::minmax(pairs | std::views::transform(meetings));
      // Some leagues stop at an odd number of meetings, and others play the return matches too.
      if (!asked && least < most && most % 2 != 0)
        throw data_error(found.name, fmt::format("after the split, pairs may meet {} or {} times in the "
                                                 "whole season; give --rounds N, or list the fixtures",
                                                 most, most + 1));
      play_until(asked.value_or(most), pairs, listed, found);
    }
    return;
  }
  const std::vector<fixture>& pairs = groups.begin()->second;
  const std::size_t fewest = meetings(std::ranges::min(pairs, {}, meetings));
  std::string objection = objection_to_round_robin(found, listed);
  if (const auto repeat = std::ranges::adjacent_find(listed.all);
      !asked && objection.empty() && repeat != listed.all.end())
    objection = names_of(found, *repeat) +
                " is there more than once; give --rounds N, the times that each pair meets, or name any "
                "split or play-off in a Stage column";
  if (objection.empty() || fewest >= rounds) {
    found.rules.rounds = rounds;
    play_until(rounds, pairs, listed, found);
  } else if (asked || (rounds > 2 && fewest != 0 && !lists_the_future)) {
    throw data_error(found.name, "its fixtures are not known, since " + objection);
  } else {
    found.doubt("the pairs that it lacks are not played, since {}", objection);
  }
}

}  // namespace yoke::apps::football
