// The random league, its plain loop, and the check of any tally against the exact expectation.
#include "plain_season.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>

namespace yoke::bench {
namespace {

using namespace apps::football;

constexpr std::size_t teams = 20;

}  // namespace

random_league::random_league() : exact_points_(teams) {
  std::mt19937_64 random(std::random_device{}());
  std::uniform_real_distribution rating(-0.4, 0.4);  // about the spread of the Premier League
  ratings strengths{.intercept = 0.1, .home_advantage = 0.28};
  season whole;
  for (std::size_t team = 0; team < teams; ++team) {
    strengths.teams[whole.teams.emplace_back(team_record{std::to_string(team)}).name] = {rating(random),
                                                                                         rating(random)};
  }
  for (std::size_t cell = 0; cell < teams * teams; ++cell) {
    const fixture each{cell / teams, cell % teams};
    if (each.home == each.away) continue;
    whole.remaining.push_back(each);
    pairing& means = pairings_.emplace_back(pairing{each.home, each.away, 0, 0});
    for (const auto& [chance, result] :
         possible_scores(strengths, {whole.teams[each.home].name, whole.teams[each.away].name})) {
      means.home_goals += chance * result.home;
      means.away_goals += chance * result.away;
      exact_points_[each.home] += chance * points_for(result.home, result.away);
      exact_points_[each.away] += chance * points_for(result.away, result.home);
    }
  }
  plan_ = plan_season(whole, strengths);
  whole.rules.is_head_to_head = true;
  head_to_head_ = plan_season(whole, strengths);
}

// At its best: the distributions are built once, and the engine gives a whole double in one call.
tally random_league::play_plainly(std::uint64_t runs) const {
  std::mt19937_64 random(1);
  std::vector<std::poisson_distribution<int>> goals;
  for (const pairing& each : pairings_) {
    goals.emplace_back(each.home_goals);
    goals.emplace_back(each.away_goals);
  }
  tally sum = tally::of_no_runs(teams);
  for (std::uint64_t run = 0; run < runs; ++run) {
    std::array<std::tuple<int, int, int, std::uint64_t, std::size_t>, teams> table;
    for (std::size_t team = 0; team < teams; ++team) table[team] = {0, 0, 0, random(), team};
    const auto enter = [&](std::size_t team, int scored, int conceded) {
      std::get<0>(table[team]) += points_for(scored, conceded);
      std::get<1>(table[team]) += scored - conceded;
      std::get<2>(table[team]) += scored;
    };
    for (std::size_t i = 0; i < pairings_.size(); ++i) {
      const score result{goals[2 * i](random), goals[2 * i + 1](random)};
      enter(pairings_[i].home, result.home, result.away);
      enter(pairings_[i].away, result.away, result.home);
    }
    std::ranges::sort(table, std::greater());
    for (std::size_t place = 0; place < teams; ++place) {
      const auto row = sum.row(std::get<4>(table[place]));
      row[place] += 1;
      row.back() += static_cast<std::uint64_t>(std::get<0>(table[place]));
    }
  }
  return sum;
}

void random_league::check(const tally& sum, std::uint64_t runs) const {
  constexpr double most_deviation = 9;     // of a season's points
  constexpr double uncovered_bias = 2e-4;  // from the scores that are too unlikely to be drawn
  const double tolerance = 6 * most_deviation / std::sqrt(static_cast<double>(runs)) + uncovered_bias;
  for (std::size_t team = 0; team < teams; ++team) {
    const auto places = sum.places(team);
    const double mean = static_cast<double>(sum.points(team)) / static_cast<double>(runs);
    if (std::reduce(places.begin(), places.end()) != runs ||
        std::abs(mean - exact_points_[team]) > tolerance) {
      throw std::runtime_error("a simulated season is wrong\n");
    }
  }
}

}  // namespace yoke::bench
