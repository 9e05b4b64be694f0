// Checking pairs of teams against the ratings.
#include <ranges>

#include "common/data_error.hpp"
#include "common/text.hpp"
#include "football/match/match.hpp"

namespace yoke::apps::football {
namespace {

bool are_comparable(const team_rating& one, const team_rating& other) {
  return one.group == other.group || one.group == any_group || other.group == any_group;
}

std::vector<pairing> every_pair(const ratings& strengths, bool is_neutral) {
  if (strengths.teams.size() > most_teams) {
    throw data_error(fmt::format("--all: {} teams are over the limit of {}; list the matches for --fixtures",
                                 strengths.teams.size(), most_teams));
  }
  std::vector<pairing> all;
  for (const auto& [home, host] : strengths.teams) {
    for (const auto& [away, guest] : strengths.teams) {
      if (home != away && are_comparable(host, guest)) all.push_back({home, away, is_neutral});
    }
  }
  if (all.empty()) throw data_error("--all: there are no two teams of one group");
  return all;
}

}  // namespace

std::vector<pairing> pairings_for(const pairing_choice& chosen, const ratings& strengths,
                                  const reading_options& reading) {
  team_names names;
  for (const std::string& name : strengths.teams | std::views::keys) names.add(name);
  std::vector<pairing> all;
  const auto take = [&](const pairing& typed) {
    const std::string& home = names.find(typed.home);
    const std::string& away = names.find(typed.away);
    if (home == away) throw cell_error(fmt::format("{} plays itself", in_quotes(home)));
    if (!are_comparable(strengths.teams.at(home), strengths.teams.at(away))) {
      throw cell_error(
          fmt::format("{} and {} are in groups of teams that never meet, so their ratings cannot be compared",
                      home, away));
    }
    all.push_back({home, away, typed.is_neutral || chosen.is_neutral});
  };
  if (chosen.fixtures) {
    read_fixtures(*chosen.fixtures, reading, take);
  } else if (chosen.home && chosen.away) {
    take({*chosen.home, *chosen.away});
  } else {
    all = every_pair(strengths, chosen.is_neutral);
  }
  return all;
}

}  // namespace yoke::apps::football
