// The season to simulate: its table so far, and the matches that are left.
#pragma once

#include <map>
#include <set>

#include "common/data_error.hpp"
#include "football/results.hpp"

namespace yoke::apps::football {

constexpr int points_for(int scored, int conceded) {
  return scored > conceded ? 3 : scored == conceded ? 1 : 0;
}

struct league_rules {
  bool is_head_to_head = false;  ///< Whether teams level on points go first by their matches with each other.
  std::optional<std::size_t> rounds;  ///< How often each pair meets; after a split, each pair of one group.
  std::vector<std::pair<std::string, int>> deductions;  ///< By teams' names as they were typed.
};

struct team_record {
  std::string name;
  int played = 0;
  int points = 0;  ///< After any deduction.
  int scored = 0;
  int conceded = 0;
  int deducted = 0;
  int group = 1;  ///< After a split, a team finishes above all those of later groups.
};

/// Teams are indices into `season::teams`.
struct fixture {
  std::size_t home = 0;
  std::size_t away = 0;
  bool is_neutral = false;

  friend auto operator<=>(const fixture&, const fixture&) = default;
};

struct season {
  std::string name;
  league_rules rules;              ///< With the `rounds` that were assumed, if none were given.
  std::vector<team_record> teams;  ///< By name.
  std::vector<std::pair<fixture, score>> played;
  std::vector<fixture> remaining;   ///< Sorted, so that a seed's draws do not depend on the order of rows.
  std::size_t inferred = 0;         ///< How many of `remaining` are in no file.
  std::vector<std::string> doubts;  ///< Why matches that the user may expect are not played.

  template <class... Args>
  void doubt(fmt::format_string<Args...> text, Args&&... values) {
    doubts.push_back(fmt::format("{}: {}", name, fmt::format(text, std::forward<Args>(values)...)));
  }
};

/// The last season that began by `as_of`. Throws `data_error` if there is none, it is over a limit or its
/// table is not decided, and `std::invalid_argument` for a deduction from an unknown team.
[[nodiscard]] season season_as_of(const results& history, std::optional<day> as_of,
                                  const league_rules& rules = {});

// The steps of `season_as_of`.

using match_list = std::vector<match>;
using team_set = std::set<std::string>;

[[nodiscard]] team_set teams_of(const match_list& matches);

/// Its teams are numbered by name.
[[nodiscard]] std::vector<fixture> fixtures_of(const match_list& matches);

struct season_stages {
  match_list regular;
  match_list after_split;
  std::vector<team_set> groups;  ///< Best first; none unless the league splits.
  match_list play_offs;          ///< They count in no table.
};

/// `points` are those with which teams begin. Throws `data_error` for a split that the rows do not decide.
[[nodiscard]] season_stages stages_of(const std::string& name, const match_list& matches,
                                      const std::map<std::string, int>& points);

/// Adds to `found.remaining` the matches that were `called_off` and have no new row, and those that the rules
/// call for and no row lists. Only a season that `is_open` is taken for a round robin unasked.
void complete_fixtures(season& found, const std::set<fixture>& without_result,
                       const std::vector<fixture>& called_off, bool is_open);

}  // namespace yoke::apps::football
