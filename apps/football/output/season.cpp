// What `season` shows.
#include <numeric>

#include <fmt/format.h>

#include "common/text_table.hpp"
#include "football/output/output.hpp"

namespace yoke::apps::football {
namespace {

json_value prospects_of(const team_outlook& team, const projection& projected) {
  const auto chance = [&](std::span<const std::uint64_t> places) {
    return static_cast<double>(std::reduce(places.begin(), places.end())) /
           static_cast<double>(projected.runs);
  };
  const std::span places(team.positions);
  return {{"team", team.so_far.name},
          {"played", team.so_far.played},
          {"points", team.so_far.points},
          {"expected_points", team.expected_points},
          {"title", chance(places.first(1))},
          {"top", chance(places.first(projected.top))},
          {"relegation", chance(places.last(projected.relegated))}};
}

json_value rules_of(const team_record& team) { return {{"deducted", team.deducted}, {"group", team.group}}; }

json_value rules_of(const league_rules& rules) {
  return {{"tiebreak", rules.is_head_to_head ? "head-to-head" : "goal-difference"},
          {"rounds", rules.rounds ? json_value(*rules.rounds) : json_value()}};
}

}  // namespace

std::string as_text(const projection& projected) {
  const season& current = projected.current;
  const auto if_any = [](auto count, const std::string& cell) { return count != 0 ? cell : ""; };
  const int splits = projected.teams.back().so_far.group - 1;
  text_table rows{{"", "Team", "Played", "Points", "Expected", "Title", fmt::format("Top {}", projected.top),
                   if_any(projected.relegated, fmt::format("Bottom {}", projected.relegated)),
                   if_any(splits, "Group"), if_any(current.rules.deductions.size(), "Deducted")}};
  for (const team_outlook& team : projected.teams) {
    const team_record& own = team.so_far;
    const json_value chances = prospects_of(team, projected);
    rows.push_back(
        {std::to_string(rows.size()), own.name, std::to_string(own.played), std::to_string(own.points),
         fmt::format("{:.2f}", team.expected_points), percentage(chances["title"]),
         percentage(chances["top"]), if_any(projected.relegated, percentage(chances["relegation"])),
         if_any(splits, std::to_string(own.group)), if_any(own.deducted, std::to_string(own.deducted))});
  }
  return fmt::format("{}: {} matches played, {} to come, simulated {} times{}\n\n{}{}", current.name,
                     current.played.size(), current.remaining.size(), fmt::group_digits(projected.runs),
                     current.rules.is_head_to_head ? "; ties go head to head" : "", aligned(rows, {1}),
                     usage_as_text(projected.devices));
}

json_value as_json(const projection& projected) {
  const season& current = projected.current;
  json_value all{{"season", current.name},          {"runs", projected.runs},
                 {"played", current.played.size()}, {"remaining", current.remaining.size()},
                 {"top_places", projected.top},     {"relegation_places", projected.relegated}};
  all.update(rules_of(current.rules));
  for (const team_outlook& team : projected.teams) {
    json_value& entry = all["teams"].emplace_back(json_value{{"name", team.so_far.name}});
    entry.update(prospects_of(team, projected));
    entry.update(rules_of(team.so_far));
    entry["positions"] = team.positions;
  }
  all["devices"] = usage_as_json(projected.devices);
  return all;
}

void list_rows(const projection& projected, const row_sink& add) {
  for (const team_outlook& team : projected.teams) {
    json_value row = prospects_of(team, projected);
    for (int place = 0; const std::uint64_t count : team.positions)
      row[fmt::format("place_{}", ++place)] =
          static_cast<double>(count) / static_cast<double>(projected.runs);
    row.update(rules_of(team.so_far));
    row.update(rules_of(projected.current.rules));
    add(row);
  }
}

}  // namespace yoke::apps::football
