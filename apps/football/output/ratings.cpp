// What `fit` shows.
#include <algorithm>

#include <fmt/format.h>

#include "common/text_table.hpp"
#include "football/output/output.hpp"

namespace yoke::apps::football {
namespace {

std::vector<std::pair<std::string, team_rating>> strongest_first(const ratings& all) {
  std::vector<std::pair<std::string, team_rating>> teams(all.teams.begin(), all.teams.end());
  std::ranges::sort(teams, {}, [](const auto& team) {
    return std::pair(-team.second.attack - team.second.defence, team.first);
  });
  return teams;
}

}  // namespace

std::string as_text(const fitted& found) {
  const bool has_groups = found.groups > 1;
  text_table rows{{"Team", "Attack", "Defence", has_groups ? "Group" : ""}};
  for (const auto& [name, rating] : strongest_first(found)) {
    rows.push_back({name, fmt::format("{:+.3f}", rating.attack), fmt::format("{:+.3f}", rating.defence),
                    has_groups ? std::to_string(rating.group) : ""});
  }
  return fmt::format(
      "{} matches, log-likelihood {:.4f}\nintercept {:.4f}, home advantage {:.4f}, rho {:.4f}\n\n{}",
      found.matches, found.log_likelihood, found.intercept, found.home_advantage, found.rho,
      aligned(rows, {0}));
}

json_value as_json(const fitted& found) {
  json_value all{{"log_likelihood", found.log_likelihood},
                 {"intercept", found.intercept},
                 {"home_advantage", found.home_advantage},
                 {"rho", found.rho},
                 {"matches", found.matches}};
  list_rows(found, [&](const json_value& row) {
    all["teams"].emplace_back(json_value{{"name", row["team"]}}).update(row);
  });
  return all;
}

void list_rows(const fitted& found, const row_sink& add) {
  for (const auto& [name, rating] : strongest_first(found))
    add({{"team", name}, {"attack", rating.attack}, {"defence", rating.defence}, {"group", rating.group}});
}

}  // namespace yoke::apps::football
