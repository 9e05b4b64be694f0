// Ranking head to head, against a plain implementation that plays the same draws.
#include <numeric>
#include <random>

#include <yoke/core/placement.hpp>

#include "football/season/simulate.hpp"
#include "support/devices.hpp"
#include "support/helpers.hpp"

namespace yoke::apps::football {
namespace {

// Few goals and few matches, so that many teams end level. Some leagues have deductions, and some a split.
season seeded_league(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned bound) { return static_cast<int>(random() % bound); };
  const std::size_t teams = std::array{3U, 4U, 6U, 9U, 20U, 37U}.at(seed % 6);
  season made{.rules = {.is_head_to_head = true}, .teams = std::vector<team_record>(teams)};
  for (std::size_t team = 0; team < teams; ++team) {
    made.teams[team].deducted = seed % 4 == 1 ? below(3) : 0;
    made.teams[team].points = -made.teams[team].deducted;
    made.teams[team].group = seed % 5 == 2 ? 1 + below(2) : 1;
  }
  for (std::size_t cell = 0; cell < teams * teams; ++cell) {
    const fixture pair{cell / teams, cell % teams};
    for (int meeting = pair.home == pair.away ? 0 : below(teams < 10 ? 3 : 2); meeting > 0; --meeting) {
      if (below(3) < static_cast<int>(seed / 6 % 4)) {  // from no match played to all of them
        made.played.emplace_back(pair, score{below(3), below(2)});
      } else {
        made.remaining.push_back(pair);
      }
    }
  }
  for (const auto& [pair, result] : made.played) {
    for (const auto& [team, own] : {std::pair(pair.home, result), {pair.away, {result.away, result.home}}}) {
      made.teams[team].points += points_for(own.home, own.away);
      made.teams[team].scored += own.home;
      made.teams[team].conceded += own.away;
    }
  }
  return made;
}

season_plan plan_of(const season& league) { return plan_season(league, {.intercept = -0.3}); }

std::vector<std::pair<fixture, score>> results_of_run(const season& league, const season_plan& plan,
                                                      std::uint64_t seed, std::uint64_t run) {
  std::vector<std::pair<fixture, score>> all = league.played;
  rng luck = rng_start(seed, run);
  for (std::size_t i = 0; i < league.remaining.size(); ++i) {
    const std::uint32_t word = rng_next(&luck);
    const std::uint32_t bits = plan.shape.column_bits;
    const std::uint32_t outcome = outcome_of(plan.columns[(i << bits) + column_of(word, bits)], word);
    all.emplace_back(league.remaining[i], score{static_cast<int>(outcome & goal_mask),
                                                static_cast<int>(outcome >> goal_bits & goal_mask)});
  }
  return all;
}

struct plain_line {
  int group, points, mutual_points, mutual_difference, difference, scored;
  std::uint64_t lot;
  std::size_t team;

  friend auto operator<=>(const plain_line&, const plain_line&) = default;
};

// Best first.
std::vector<plain_line> plain_table(const season& league, const season_plan& plan, std::uint64_t seed,
                                    std::uint64_t run) {
  std::vector<plain_line> table;
  table.reserve(league.teams.size());
  for (std::uint32_t team = 0; team < league.teams.size(); ++team)
    table.push_back(
        {-league.teams[team].group, -league.teams[team].deducted, 0, 0, 0, 0, lot_of(seed, run, team), team});
  const auto all = results_of_run(league, plan, seed, run);
  const auto for_both_sides = [&](auto enter) {
    for (const auto& [pair, result] : all) {
      enter(table[pair.home], table[pair.away], result.home, result.away);
      enter(table[pair.away], table[pair.home], result.away, result.home);
    }
  };
  for_both_sides([](plain_line& own, const plain_line& /*other*/, int scored, int conceded) {
    own.points += points_for(scored, conceded);
    own.difference += scored - conceded;
    own.scored += scored;
  });
  for_both_sides([&](plain_line& own, const plain_line& other, int scored, int conceded) {
    if (!league.rules.is_head_to_head || own.points != other.points || own.group != other.group) return;
    own.mutual_points += points_for(scored, conceded);
    own.mutual_difference += scored - conceded;
  });
  std::ranges::sort(table, std::greater());
  return table;
}

constexpr unsigned seeded_leagues = 48;
constexpr std::uint64_t runs_a_league = 300;

TEST(head_to_head, ranks_as_a_plain_implementation_does_with_ties_of_any_size) {
  const on scope("seq");
  std::map<std::size_t, int> ties;  // by their size, up to 4
  for (unsigned seed = 0; seed < 2 * seeded_leagues; ++seed) {
    season league = seeded_league(seed % seeded_leagues);
    league.rules.is_head_to_head = seed < seeded_leagues;
    const season_plan plan = plan_of(league);
    std::vector places(plan.teams(), std::vector<std::uint64_t>(plan.teams()));
    std::vector<double> points(plan.teams());
    for (std::uint64_t run = 0; run < runs_a_league; ++run) {
      std::map<std::pair<int, int>, std::size_t> level;
      for (std::size_t place = 0; const plain_line& line : plain_table(league, plan, seed, run)) {
        places[line.team][place++] += 1;
        points[line.team] += line.points;
        level[{line.group, line.points}] += 1;
      }
      for (const auto& [standing, size] : level) ties[std::min<std::size_t>(size, 4)] += 1;
    }

    for (std::size_t team = 0; team < plan.teams(); ++team) league.teams[team].name = std::to_string(team);
    for (const team_outlook& own : outlooks(league, plan, simulate(plan, {runs_a_league, seed}).sum)) {
      const std::size_t team = std::stoul(own.so_far.name);
      ASSERT_EQ(own.positions, places[team]) << "league " << seed << ", team " << team;
      ASSERT_EQ(own.expected_points, points[team] / runs_a_league) << "league " << seed << ", team " << team;
    }
  }
  for (const std::size_t size : {2U, 3U, 4U}) EXPECT_GT(ties[size], 1000) << "ties of " << size;
}

YOKE_ON_EVERY_DEVICE(head_to_head_counts);

TEST_P(head_to_head_counts, are_those_of_seq_alone_and_beside_the_cores) {
  for (unsigned seed = 0; seed < seeded_leagues; ++seed) {
    const season_plan plan = plan_of(seeded_league(seed));
    const auto counts_under = [&](const std::string& devices) {
      const on scope(devices);
      return simulate(plan, {2003, seed}).sum;
    };
    const tally expected = counts_under("seq");
    for (const std::string& devices : {std::string("cpu"), gpu(), cpu_and_gpu()})
      ASSERT_EQ(counts_under(devices), expected) << "league " << seed << " on " << devices;
  }
}

}  // namespace
}  // namespace yoke::apps::football
