// The fit maximises the likelihood that the model defines, and gives proper probabilities.
#include "football/model/fit.hpp"

#include <cmath>

#include "common/data_error.hpp"
#include "plain_model.hpp"
#include "support/helpers.hpp"

namespace yoke::apps::football {
namespace {

using namespace std::chrono_literals;

// From the probabilities of whole scores, which the fit itself never computes.
double likelihood(const results& league, const ratings& at, const fit_options& options) {
  double sum = 0;
  for (const match& each : league.matches) {
    if (!each.is_played(options.as_of)) continue;
    const double weight =
        std::exp(-options.decay * static_cast<double>((*options.as_of - *each.date).count()));
    sum += weight * std::log(probability_of(*each.result, at.odds({each.home, each.away, each.is_neutral})));
  }
  return sum;
}

double penalised(const results& league, const ratings& at, const fit_options& options) {
  double sum = likelihood(league, at, options);
  for (const auto& [name, team] : at.teams)
    sum -= options.shrink * (team.attack * team.attack + team.defence * team.defence);
  return sum;
}

TEST(fit, cannot_be_bettered_by_moving_any_parameter) {
  results league = demo_league();
  for (std::size_t i = 0; i < league.matches.size(); i += 5) league.matches[i].is_neutral = true;
  for (const double shrink : {0.0, 2.0}) {
    const fit_options options{.decay = 0.005, .shrink = shrink, .as_of = day(2025y / 12 / 13)};
    fitted found = fit(league, options);
    EXPECT_EQ(found.matches, 170) << "the matches of that day are not yet played";
    EXPECT_NEAR(found.log_likelihood, likelihood(league, found, options), 1e-9);

    std::vector parameters{&found.intercept, &found.home_advantage, &found.rho};
    team_rating total;
    for (auto& [name, team] : found.teams) {
      parameters.insert(parameters.end(), {&team.attack, &team.defence});
      total = {total.attack + team.attack, total.defence + team.defence};
    }
    EXPECT_NEAR(std::abs(total.attack) + std::abs(total.defence), 0, 1e-12);
    const double best = penalised(league, found, options);
    for (double* parameter : parameters) {
      for (const double step : {-1e-4, 1e-4}) {
        *parameter += step;
        EXPECT_LT(penalised(league, found, options), best);
        *parameter -= step;
      }
    }
  }
}

TEST(fit, by_poisson_has_the_closed_form_for_two_teams) {
  const day date(2020y / 1 / 1);
  const results pair{{{date, "A", "B", score{4, 1}}, {date, "B", "A", score{4, 1}}}, {"pair"}};
  const fitted found = fit(pair, {.dixon_coles = false, .shrink = 0});
  EXPECT_NEAR(found.home_advantage, std::log(4), 1e-6);
  EXPECT_NEAR(found.intercept, 0, 1e-6);
  EXPECT_EQ(found.rho, 0);
}

TEST(fit, gives_proper_probabilities_from_the_first_round_on) {
  const results league = demo_league();
  for (int rounds = 1; rounds <= 4; ++rounds) {
    const fitted found = fit(league, {.as_of = *league.matches.front().date + std::chrono::weeks(rounds)});
    for (const match& each : league.matches) {
      const score_odds odds = found.odds({each.home, rounds == 1 ? "a newcomer" : each.away});
      double total = 0;
      for (int cell = 0; cell < 40 * 40; ++cell)
        total += std::abs(probability_of({cell / 40, cell % 40}, odds));
      ASSERT_NEAR(total, 1, 1e-9) << rounds << " rounds";
    }
  }
}

TEST(fit, stays_finite_without_shrinkage_for_a_team_that_never_scores) {
  results league = demo_league();
  for (match& each : league.matches) {
    if (each.result && each.home == "Saltmarch") each.result->home = 0;
    if (each.result && each.away == "Saltmarch") each.result->away = 0;
  }
  const fitted found = fit(league, {.shrink = 0});
  EXPECT_TRUE(std::isfinite(found.teams.at("Saltmarch").attack));
  EXPECT_GT(probability_of({0, 2}, found.odds({"Saltmarch", "Amberford"})), 0.1);
}

TEST(fit, needs_a_result) {
  EXPECT_THAT([] { static_cast<void>(fit(demo_league(), {.as_of = day(2025y / 8 / 16)})); },
              support::throws_with<data_error>("no match has a result before 2025-08-16"));
}

}  // namespace
}  // namespace yoke::apps::football
