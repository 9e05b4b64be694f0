// Packing standings into words, and fixtures into alias tables.
#include "football/season/plan.hpp"

#include <algorithm>
#include <bit>

namespace yoke::apps::football {
namespace {

constexpr std::size_t most_fixtures = 50'000;

std::uint32_t word_of(std::integral auto value) { return static_cast<std::uint32_t>(value); }
std::uint32_t bits_for(int largest) { return word_of(std::bit_width(word_of(largest))); }

std::uint32_t standing_of(int points, int difference, season_shape shape) {
  return word_of(points) * shape.point_unit + word_of(difference) * shape.difference_unit;
}

// Gives each field of a standing the bits for the most that any team could reach.
void pack_standings(const season& current, const std::vector<score>& highest, season_plan& plan) {
  std::vector<team_record> most = current.teams;
  for (std::size_t i = 0; i < highest.size(); ++i) {
    const auto raise = [&](std::size_t team, int scored, int conceded) {
      most[team].points += points_for(1, 0);
      most[team].scored += scored;
      most[team].conceded += conceded;
    };
    raise(current.remaining[i].home, highest[i].home, highest[i].away);
    raise(current.remaining[i].away, highest[i].away, highest[i].home);
  }
  const auto most_of = [&](int team_record::* field) { return std::ranges::max(most, {}, field).*field; };
  const int bonus = most_of(&team_record::deducted);
  const int groups = most_of(&team_record::group);
  const int points_a_group = most_of(&team_record::points) + bonus + 1;
  const int scored = most_of(&team_record::scored);
  const int conceded = most_of(&team_record::conceded);
  plan.most_points = word_of(groups * points_a_group - 1);
  plan.shape.point_shift = bits_for(scored) + bits_for(scored + conceded);
  if (plan.shape.point_shift + bits_for(groups * points_a_group - 1) > 32)
    throw data_error(current.name, "a team has too many matches or goals: 32 bits hold about 80 matches");
  plan.shape.point_unit = 1U << plan.shape.point_shift;
  plan.shape.difference_unit = 1U << bits_for(scored);
  plan.shape.no_record = standing_of(0, conceded, plan.shape);
  for (const team_record& team : current.teams) {
    const int points = team.points + bonus + (groups - team.group) * points_a_group;
    plan.standings.push_back(standing_of(points, conceded + team.scored - team.conceded, plan.shape) +
                             word_of(team.scored));
  }
}

void pack_pairs(const season& current, season_plan& plan) {
  plan.pairs.resize(plan.teams() * plan.teams());
  const auto record = [&](std::size_t team, std::size_t other) -> pair_record& {
    return plan.pairs[team * plan.teams() + other];
  };
  for (const auto& [pair, result] : current.played) {
    const auto [home, away] = result;
    record(pair.home, pair.away).gain += standing_of(points_for(home, away), home - away, plan.shape);
    record(pair.away, pair.home).gain += standing_of(points_for(away, home), away - home, plan.shape);
  }
  for (const fixture& each : current.remaining) {
    pair_record& own = record(each.home, each.away);
    if (own.last == 0) own.first = word_of(plan.sides.size());
    plan.sides.push_back(word_of(each.home | each.away << 16));
    own.last = word_of(plan.sides.size());
  }
}

}  // namespace

season_plan plan_season(const season& current, const ratings& strengths) {
  const std::size_t fixtures = current.remaining.size();
  if (fixtures > most_fixtures)
    throw data_error(current.name,
                     fmt::format("{} matches remain, over the limit of {}", fixtures, most_fixtures));
  std::vector<pairing> matches;
  matches.reserve(fixtures);
  for (const fixture& each : current.remaining)
    matches.push_back({current.teams[each.home].name, current.teams[each.away].name, each.is_neutral});
  alias_tables tables = alias_tables_of(matches, strengths);

  season_plan plan{.columns = std::move(tables.columns)};
  pack_standings(current, tables.highest, plan);
  pack_pairs(current, plan);
  plan.shape.column_bits = tables.column_bits;
  plan.shape.fixtures = word_of((fixtures + fixtures_a_block - 1) / fixtures_a_block * fixtures_a_block);
  plan.shape.is_head_to_head = current.rules.is_head_to_head ? 1 : 0;
  plan.sides.resize(plan.shape.fixtures, word_of(plan.teams() | plan.teams() << 16));
  plan.columns.resize(plan.sides.size() << tables.column_bits);
  return plan;
}

}  // namespace yoke::apps::football
