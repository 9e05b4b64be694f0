// One match's chances, exact and simulated, and the scoring of forecasts.
#include <cmath>

#include "common/data_error.hpp"
#include "football/backtest.hpp"
#include "football/match/match.hpp"
#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace yoke::apps::football {

// NOLINTNEXTLINE(misc-use-anonymous-namespace): for ADL
static bool operator==(const replay_totals& a, const replay_totals& b) {
  return a.home_wins == b.home_wins && a.draws == b.draws && a.home_goals == b.home_goals &&
         a.away_goals == b.away_goals;
}

namespace {

using namespace std::chrono_literals;
using support::throws_with;

ratings three_teams(double rho = -0.15) {
  return {.intercept = 0.1,
          .home_advantage = 0.3,
          .rho = rho,
          .teams = {{"A", {0.9, 0.4}}, {"B", {-0.2, 0.3}}, {"C", {-0.7, -1.5}}}};
}

std::vector<pairing> three_matches() { return {{"A", "C"}, {"B", "A"}, {"B", "C", true}}; }

TEST(match_chances, have_the_closed_forms_of_two_poisson_distributions) {
  const match_chances found = chances_of(three_teams(0), {"B", "A"});
  const double home = std::exp(-0.2);
  const double away = std::exp(0.7);
  const double all = home + away;
  EXPECT_NEAR(found.expected.home_goals, home, 1e-12);
  EXPECT_NEAR(found.expected.away_goals, away, 1e-12);
  EXPECT_NEAR(found.results[draw], std::exp(-all) * std::cyl_bessel_i(0, 2 * std::sqrt(home * away)), 1e-11);
  EXPECT_NEAR(found.over_2_5, 1 - std::exp(-all) * (1 + all + all * all / 2), 1e-11);
  EXPECT_NEAR(found.both_score, (1 - std::exp(-home)) * (1 - std::exp(-away)), 1e-11);
  EXPECT_EQ(found.likeliest[0].result, (score{0, 2}));
  EXPECT_EQ(found.likeliest[1].result, (score{0, 1}));
}

TEST(match_chances, are_proper_however_lopsided_the_match_and_however_large_rho) {
  for (const double rho : {-1.0, -0.15, 1.0}) {
    for (const pairing& teams : three_matches()) {
      const auto [home, level, away] = chances_of(three_teams(rho), teams).results;
      EXPECT_GT(std::min({home, level, away}), 0);
      EXPECT_NEAR(home + level + away, 1, 1e-11);
    }
  }
  EXPECT_THAT([] { return chances_of({.intercept = 5}, {"A", "B"}); },
              throws_with<data_error>("A against B", "too many"));
}

TEST(replay, agrees_with_the_exact_chances) {
  constexpr std::uint64_t runs = 1'000'003;
  profile usage;
  const std::vector<replay_totals> all = replay(three_matches(), three_teams(), {runs}, usage);
  EXPECT_EQ(usage.items(), (runs + 3) / 4);
  for (std::size_t i = 0; i < 3; ++i) {
    const match_chances exact = chances_of(three_teams(), three_matches()[i]);
    for (const auto& [total, mean] : {std::pair{all.at(i).home_wins, exact.results[home_win]},
                                      {all[i].draws, exact.results[draw]},
                                      {all[i].home_goals, exact.expected.home_goals},
                                      {all[i].away_goals, exact.expected.away_goals}}) {
      EXPECT_NEAR(static_cast<double>(total) / runs, mean, 5 * std::sqrt(mean / runs) + 2e-6) << i;
    }
  }
}

TEST(replay, plays_exactly_the_runs_asked_for_and_each_match_with_its_own_luck) {
  const ratings goalless{.intercept = -50};
  profile usage;
  for (const std::uint64_t runs : {1U, 2U, 3U, 5U, 65'536U, 65'537U, 200'001U})
    EXPECT_EQ(replay(three_matches(), goalless, {runs}, usage), std::vector(3, replay_totals{.draws = runs}));
  const std::vector<replay_totals> same =
      replay(std::vector(514, pairing{"A", "B"}), three_teams(), {1000}, usage);
  ASSERT_EQ(same.size(), 514);
  EXPECT_NE(same[0], same[1]);
  EXPECT_NE(same[0], same[512]);
}

YOKE_UNDER_EVERY_PLACEMENT(replays);

TEST_P(replays, give_the_totals_of_seq) {
  for (const std::uint64_t runs : {7U, 300'001U}) {
    profile usage;
    const std::vector<replay_totals> ours = replay(three_matches(), three_teams(), {runs, 5}, usage);
    const on scope("seq");
    EXPECT_EQ(ours, replay(three_matches(), three_teams(), {runs, 5}, usage));
  }
}

TEST(backtest, knows_only_what_was_played_before_the_monday) {
  results league = demo_league();
  const day monday = 2025y / 10 / 6;
  for (const int days : {-1, 0, 6, 7})
    league.matches.push_back({monday + std::chrono::days(days), "Newcomers", "Amberford", score{9, 0}});
  std::ranges::sort(league.matches);
  const std::vector<past_forecast> all =
      forecast_the_past(league, {}, monday, monday + std::chrono::days(6), 2);
  ASSERT_EQ(all.size(), 12);
  const fitted known = fit(league, {.as_of = monday});
  for (const past_forecast& each : all)
    EXPECT_EQ(each.model, chances_of(known, {each.played.home, each.played.away}).results);

  const day sunday = monday - std::chrono::days(1);
  const fitted earlier = fit(league, {.as_of = monday - std::chrono::weeks(1)});
  EXPECT_FALSE(earlier.teams.contains("Newcomers"));
  EXPECT_NEAR(forecast_the_past(league, {}, sunday, sunday, 1).at(0).model[home_win],
              chances_of(earlier, {"any average team", "Amberford"}).results[home_win], 1e-15);
  EXPECT_THAT([&] { return forecast_the_past(league, {}, 2020y / 1 / 1, {}, 1); },
              throws_with<data_error>("before Monday 2025-08-11"));
  EXPECT_THAT([&] { return forecast_the_past(league, {}, 2030y / 1 / 1, {}, 1); },
              throws_with<data_error>("from 2030-01-01 on"));
}

TEST(backtest, scores_a_near_miss_as_better_than_a_far_one) {
  const result_chances forecast{0.5, 0.3, 0.2};
  EXPECT_NEAR(error_of(forecast, {1, 0}).ranked_probability_score, (0.25 + 0.04) / 2, 1e-15);
  EXPECT_NEAR(error_of(forecast, {0, 1}).ranked_probability_score, (0.25 + 0.64) / 2, 1e-15);
  EXPECT_NEAR(error_of(forecast, {1, 1}).log_loss, -std::log(0.3), 1e-15);
}

}  // namespace
}  // namespace yoke::apps::football
