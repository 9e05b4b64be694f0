// Which season is played, how scores are drawn, and that every device counts the same.
#include <cmath>
#include <map>

#include <yoke/core/placement.hpp>

#include "common/data_error.hpp"
#include "football/model/fit.hpp"
#include "football/season/sides.hpp"
#include "football/season/simulate.hpp"
#include "plain_model.hpp"
#include "support/devices.hpp"
#include "support/helpers.hpp"

namespace yoke::apps::football {
namespace {

using namespace std::chrono_literals;
using support::throws_with;
using ::testing::ElementsAre;

results first_half() {
  results league = demo_league();
  std::erase_if(league.matches, [](const match& each) { return !each.result; });
  return league;
}

results with(results league, const match& added) {
  league.matches.push_back(added);
  league.seasons.resize(std::max(league.seasons.size(), added.season + 1), "next");
  return league;
}

TEST(season, plays_the_rows_that_are_unplayed_or_from_the_given_day_on) {
  const season whole = season_as_of(demo_league(), std::nullopt);
  EXPECT_THAT((std::array{whole.played.size(), whole.remaining.size(), whole.inferred}),
              ElementsAre(190, 190, 0));
  EXPECT_EQ(season_as_of(demo_league(), day(2025y / 8 / 23)).played.size(), 10);
  EXPECT_EQ(season_as_of(demo_league(), day(2025y / 8 / 16)).remaining.size(), 380);
  EXPECT_THAT([] { static_cast<void>(season_as_of(demo_league(), day(2025y / 8 / 15))); },
              throws_with<data_error>("no season begins by"));
}

TEST(season, adds_the_pairs_that_a_double_round_robin_lacks) {
  const season completed = season_as_of(first_half(), std::nullopt);
  EXPECT_EQ(completed.inferred, 190);
  EXPECT_EQ(completed.remaining, season_as_of(demo_league(), std::nullopt).remaining);

  results first_round = first_half();
  first_round.matches.resize(10);
  EXPECT_EQ(season_as_of(first_round, std::nullopt).inferred, 370);
}

TEST(season, adds_nothing_to_what_is_no_double_round_robin_under_way) {
  const day later(2026y / 6 / 1);
  const auto inferred = [&](const results& league) {
    return season_as_of(league, later - std::chrono::days(1)).inferred;
  };
  EXPECT_EQ(inferred(with(first_half(),
                          {later, first_half().matches[0].home, first_half().matches[0].away, score{}})),
            0)
      << "a repeat";
  EXPECT_EQ(inferred(with(first_half(), {later, "Amberford", "A guest", score{}})), 0) << "a guest";
  EXPECT_EQ(
      inferred(with(first_half(), {.date = later, .home = "Amberford", .away = "Larkspur", .season = 1})), 0)
      << "not the last";

  results divisions = first_half();
  for (const match& each : first_half().matches)
    divisions = with(divisions, {each.date, each.home + " B", each.away + " B", each.result});
  EXPECT_THAT([&] { return inferred(divisions); }, throws_with<data_error>("never meet", "--division"));
}

TEST(season, doubts_an_unplayed_row_that_repeats_a_match) {
  const match played = demo_league().matches[0];
  EXPECT_THAT(season_as_of(demo_league(), std::nullopt).doubts, ::testing::IsEmpty());
  EXPECT_THAT(season_as_of(with(demo_league(), {demo_league().matches.back().date, played.home, played.away}),
                           std::nullopt)
                  .doubts,
              ::testing::Contains(::testing::HasSubstr("if the match was moved")));
}

TEST(season, does_not_doubt_a_repeated_match_that_has_a_result) {
  match again = demo_league().matches[0];
  again.date = demo_league().matches.back().date;
  EXPECT_THAT(season_as_of(with(demo_league(), again), day(2025y / 9 / 1), {.rounds = 2}).doubts,
              ::testing::Each(::testing::Not(::testing::HasSubstr("if the match was moved"))));
}

TEST(season, is_the_last_that_has_begun_and_at_most_18_months_long) {
  const results two = with(first_half(), {.date = day(2026y / 8 / 1), .home = "X", .away = "Y", .season = 1});
  EXPECT_EQ(season_as_of(two, std::nullopt).name, "next");
  EXPECT_EQ(season_as_of(two, day(2026y / 7 / 31)).name, "a made-up league");

  const auto ending = [](day last) {
    return season_as_of(with(first_half(), {last, "Amberford", "X"}), std::nullopt);
  };
  EXPECT_EQ(ending(day(2027y / 2 / 16)).played.size(), 190);
  EXPECT_THAT([&] { ending(day(2027y / 2 / 17)); }, throws_with<data_error>("18 months"));
}

// How many of the 2^32 words draw each score. Within a column the outcome changes once, at its threshold.
std::map<score, double> drawn_chances(const std::vector<std::uint64_t>& columns) {
  const std::uint64_t height = (1ULL << 32) / columns.size();
  std::map<score, double> chances;
  const auto count = [&](std::uint64_t column, std::uint64_t first, std::uint64_t last) {
    if (first == last) return;
    const std::uint32_t outcome = outcome_of(column, static_cast<std::uint32_t>(first));
    EXPECT_EQ(outcome_of(column, static_cast<std::uint32_t>(last - 1)), outcome);
    chances[{static_cast<int>(outcome & goal_mask), static_cast<int>(outcome >> goal_bits & goal_mask)}] +=
        static_cast<double>(last - first) / 0x1p32;
  };
  for (std::uint64_t i = 0; i < columns.size(); ++i) {
    count(columns[i], i * height, columns[i] & UINT32_MAX);
    count(columns[i], columns[i] & UINT32_MAX, (i + 1) * height);
  }
  return chances;
}

TEST(score_table, draws_scores_that_cover_all_but_a_millionth_each_at_its_own_chance) {
  for (const double home : {1e-9, 0.2, 1.5, 3.9, 31.0}) {
    for (const double away : {0.1, 1.1, 6.0}) {
      const ratings strengths{.rho = -0.13, .teams = {{"A", {std::log(home)}}, {"B", {std::log(away)}}}};
      const score_odds odds = strengths.odds({"A", "B"});
      const std::vector<std::uint64_t> columns =
          alias_tables_of(std::array{pairing{"A", "B"}}, strengths).columns;
      double covered = 0;
      for (const auto& [result, chance] : drawn_chances(columns)) {
        covered += probability_of(result, odds);
        EXPECT_NEAR(chance, probability_of(result, odds), 1e-6);
      }
      EXPECT_GT(covered, 1 - 1e-6) << home << " against " << away;
    }
  }
}

tally play(const season_plan& plan, const std::string& devices, std::uint64_t runs, std::size_t threads = 0,
           std::uint64_t seed = 1) {
  const on scope(devices);
  return simulate(plan, {runs, seed, threads}).sum;
}

season_plan demo_plan() {
  return plan_season(season_as_of(demo_league(), std::nullopt), fit(demo_league(), {}));
}

TEST(simulation, gives_the_expected_points_that_the_model_does) {
  const season current = season_as_of(demo_league(), std::nullopt);
  const fitted strengths = fit(demo_league(), {});
  std::vector<double> exact;
  exact.reserve(current.teams.size());
  for (const team_record& team : current.teams) exact.push_back(team.points);
  for (const fixture& each : current.remaining) {
    const score_odds odds = strengths.odds({current.teams[each.home].name, current.teams[each.away].name});
    for (int cell = 0; cell < 25 * 25; ++cell) {
      exact[each.home] += probability_of({cell / 25, cell % 25}, odds) * points_for(cell / 25, cell % 25);
      exact[each.away] += probability_of({cell / 25, cell % 25}, odds) * points_for(cell % 25, cell / 25);
    }
  }
  const tally sum = play(plan_season(current, strengths), "cpu", 400'000);
  for (std::size_t team = 0; team < exact.size(); ++team) {
    EXPECT_NEAR(static_cast<double>(sum.points(team)) / 400'000, exact[team], 0.04);  // 4.5 standard errors
    std::uint64_t in_this_place = 0;
    for (std::size_t other = 0; other < exact.size(); ++other) in_this_place += sum.places(other)[team];
    EXPECT_EQ(in_this_place, 400'000);
  }
}

// A finished season, in which only the last three are level on everything.
season_plan ties() {
  const season finished{.teams = {{"points", 9, 11, 0, 30},
                                  {"difference", 9, 10, 3, 1},
                                  {"scored", 9, 10, 9, 8},
                                  {"x", 9, 10, 5, 4},
                                  {"y", 9, 10, 5, 4},
                                  {"z", 9, 10, 5, 4}}};
  return plan_season(finished, {});
}

TEST(simulation, breaks_ties_by_goal_difference_then_goals_scored_then_a_fair_lot) {
  const tally sum = play(ties(), "cpu", 30'000);
  for (std::size_t team = 0; team < 3; ++team) EXPECT_EQ(sum.places(team)[team], 30'000);
  for (std::size_t cell = 0; cell < 9; ++cell)
    EXPECT_NEAR(static_cast<double>(sum.places(3 + cell / 3)[3 + cell % 3]), 10'000, 400);
}

TEST(simulation, counts_the_goals_of_the_matches_that_it_plays) {
  // Both are sure to win, so the title goes to whichever makes up the most goals.
  const season last_round{
      .teams = {{"ahead", 1, 3, 5, 0}, {"behind", 1, 3, 1, 0}, {"weak", 1, 0, 0, 5}, {"weaker", 1, 0, 0, 1}},
      .remaining = {{0, 2}, {3, 1}}};
  const ratings strengths{.teams = {{"ahead", {std::log(20), 30}}, {"behind", {std::log(50), 30}}}};
  EXPECT_GT(play(plan_season(last_round, strengths), "cpu", 1000).places(1)[0], 990);
}

TEST(simulation, depends_on_the_seed_and_not_on_the_threads) {
  const season_plan plan = demo_plan();
  const tally expected = play(plan, "seq", 30'011);
  for (const std::size_t threads : {1U, 2U, 7U}) EXPECT_EQ(play(plan, "cpu", 30'011, threads), expected);
  EXPECT_NE(play(plan, "cpu", 30'011, 0, 1 + (1ULL << 32)), expected);
}

season large_season(std::size_t teams, std::size_t rounds) {
  season made{.teams = std::vector<team_record>(teams)};
  for (std::size_t i = 0; i < teams * rounds; ++i) made.remaining.push_back({i % teams, (i + 1) % teams});
  std::ranges::sort(made.remaining);
  return made;
}

TEST(simulation, refuses_a_season_that_does_not_fit_its_words) {
  EXPECT_THAT([] { static_cast<void>(plan_season(large_season(4, 200), {})); },
              throws_with<data_error>("32 bits"));
  EXPECT_THAT([] { static_cast<void>(plan_season(large_season(4, 1), {.intercept = 6})); },
              throws_with<data_error>("too many"));
}

YOKE_ON_EVERY_DEVICE(simulations);

TEST_P(simulations, give_the_counts_of_seq_alone_and_beside_the_cores) {
  for (const season_plan& plan : {demo_plan(), ties(), plan_season(large_season(101, 3), {})}) {
    for (const std::uint64_t runs : {1U, 20'011U}) {
      const tally expected = play(plan, "seq", runs);
      EXPECT_EQ(play(plan, gpu(), runs), expected) << plan.teams() << " teams, " << runs << " runs";
      EXPECT_EQ(play(plan, cpu_and_gpu(), runs, 3), expected)
          << plan.teams() << " teams, " << runs << " runs";
    }
  }
}

TEST_P(simulations, agree_with_the_cores_on_runs_beyond_32_bits_and_over_several_launches) {
  const on scope(gpu());
  season_plan plan = demo_plan();
  plan.most_points = 10'000'000;  // so that a launch holds few runs
  const index_range runs{(1ULL << 32) - 500, (1ULL << 32) + 500};
  EXPECT_EQ(gpu_side(plan, UINT64_MAX)(runs), (cpu_side{&plan, UINT64_MAX}(runs)));
}

TEST(simulation, has_a_kernel_that_compiles_for_every_back_end) {
  season_plan plan = demo_plan();
  for (const std::uint32_t rule : {0U, 1U}) {
    plan.shape.is_head_to_head = rule;
    if (check_portable(gpu_side(plan, 1).season_kernel()).empty())
      GTEST_SKIP() << "neither NVRTC nor an OpenCL device is at hand";
  }
}

}  // namespace
}  // namespace yoke::apps::football
