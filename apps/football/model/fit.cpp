// The likelihood and its gradient, maximised by L-BFGS.
#include "football/model/fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include <lbfgs.h>

#include "common/data_error.hpp"
#include "football/model/groups.hpp"

namespace yoke::apps::football {
namespace {

// The parameters are these three, then each team's attack and defence. The third is atanh(rho), since a few
// early results can otherwise be explained ever better by an ever larger rho.
constexpr std::size_t intercept = 0;
constexpr std::size_t home_advantage = 1;
constexpr std::size_t correlation = 2;
constexpr std::size_t attack(std::size_t team) { return 3 + 2 * team; }
constexpr std::size_t defence(std::size_t team) { return attack(team) + 1; }

struct observation {
  std::size_t home = 0;
  std::size_t away = 0;
  score result;
  double at_home = 1;  // 0 on neutral ground
  double weight = 1;
};

struct problem {
  std::map<std::string, std::size_t> teams;
  std::vector<observation> matches;
  double total_weight = 0;
  day today;
  bool dixon_coles = false;
  double shrink = 0;

  // The search's variables are the parameters over these, so that each has about the same curvature: teams'
  // weights can differ by many orders of magnitude.
  std::vector<double> scales;
};

std::vector<double> scales_of(const problem& posed) {
  std::vector<double> scales(attack(posed.teams.size()), 2 * posed.shrink);
  for (const observation& each : posed.matches) {
    for (const std::size_t at :
         {attack(each.home), defence(each.home), attack(each.away), defence(each.away)})
      scales[at] += each.weight;
  }
  scales[intercept] = scales[home_advantage] = scales[correlation] = posed.total_weight;
  for (double& scale : scales) scale = 1 / std::sqrt(std::max(scale / posed.total_weight, 1e-12));
  return scales;
}

problem pose(const results& history, const fit_options& options) {
  std::optional<day> today = options.as_of;
  for (const match& each : history.matches) {
    if (!options.as_of && each.result) today = std::max(today, each.date);
  }
  problem posed{.dixon_coles = options.dixon_coles, .shrink = options.shrink};
  const auto number_of = [&](const std::string& team) {
    return posed.teams.emplace(team, posed.teams.size()).first->second;
  };
  for (const match& each : history.matches) {
    if (!each.is_played(options.as_of) || !each.result || !each.date || !today) continue;
    const double weight = std::exp(-options.decay * static_cast<double>((*today - *each.date).count()));
    posed.matches.push_back(
        {number_of(each.home), number_of(each.away), *each.result, each.is_neutral ? 0.0 : 1.0, weight});
    posed.total_weight += weight;
    posed.today = *today;
  }
  if (posed.matches.empty()) {
    throw data_error(history.seasons.front(),
                     options.as_of ? fmt::format("no match has a result before {}", iso_date(*options.as_of))
                                   : "no match has a result");
  }
  if (posed.total_weight < 1e-100) throw data_error("every match has lost its weight; lower --decay");
  posed.scales = scales_of(posed);
  return posed;
}

// Below this, the logarithm of Dixon and Coles's correction goes on as its tangent. A match of almost no
// weight would otherwise be a wall at 0, against which the search stalls.
constexpr double least_correction = 1e-3;

double log_factorial(int goals) {
  int sign = 0;
  return lgamma_r(goals + 1, &sign);  // std::lgamma writes a global
}

// The log-likelihood without the factorials, whose gradient is added to `slope`.
double log_likelihood(const problem& posed, std::span<const double> at, std::span<double> slope) {
  const double rho = posed.dixon_coles ? std::tanh(at[correlation]) : 0;
  double sum = 0;
  for (const auto& [home, away, result, at_home, weight] : posed.matches) {
    const double log_home =
        at[intercept] + at_home * at[home_advantage] + at[attack(home)] - at[defence(away)];
    const double log_away = at[intercept] + at[attack(away)] - at[defence(home)];
    const double home_goals = std::exp(log_home);
    const double away_goals = std::exp(log_away);
    const double low = posed.dixon_coles ? low_score_slope(result, home_goals, away_goals) : 0;
    const double correction = std::max(1 + rho * low, least_correction);
    const double log_correction = std::log(correction) + (1 + rho * low - correction) / least_correction;
    sum +=
        weight * (result.home * log_home - home_goals + result.away * log_away - away_goals + log_correction);

    // `low` has a side's expected goals as a factor exactly where that side did not score.
    const double by_correction = rho * low / correction;
    const double by_home = weight * (result.home - home_goals + (result.home == 0 ? by_correction : 0));
    const double by_away = weight * (result.away - away_goals + (result.away == 0 ? by_correction : 0));
    slope[intercept] += by_home + by_away;
    slope[home_advantage] += at_home * by_home;
    slope[correlation] += weight * low / correction * (1 - rho * rho);
    slope[attack(home)] += by_home;
    slope[defence(away)] -= by_home;
    slope[attack(away)] += by_away;
    slope[defence(home)] -= by_away;
  }
  return sum;
}

// What L-BFGS minimises, and its gradient. `self` is the problem.
double objective(void* self, const double* variables, double* slope, int /*size*/, double /*step*/) {
  const problem& posed = *static_cast<const problem*>(self);
  std::vector<double> at = posed.scales;
  for (std::size_t i = 0; i < at.size(); ++i) at[i] *= variables[i];
  std::fill_n(slope, at.size(), 0);
  double sum = log_likelihood(posed, at, {slope, at.size()});
  for (std::size_t rating = attack(0); rating < at.size(); ++rating) {
    sum -= posed.shrink * at[rating] * at[rating];
    slope[rating] -= 2 * posed.shrink * at[rating];
  }
  for (std::size_t i = 0; i < at.size(); ++i) slope[i] *= -posed.scales[i] / posed.total_weight;
  return std::isfinite(sum) ? -sum / posed.total_weight : std::numeric_limits<double>::infinity();
}

std::vector<double> maximise(problem& posed) {
  lbfgs_parameter_t settings;
  lbfgs_parameter_init(&settings);
  settings.m = 20;
  settings.epsilon = 1e-9;
  settings.max_iterations = 5000;
  settings.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;  // it can step back from an infinite value
  settings.max_linesearch = 60;
  std::vector<double> at(posed.scales.size());
  lbfgs(static_cast<int>(at.size()), at.data(), nullptr, objective, nullptr, &posed, &settings);

  // The search often ends on rounding, which it reports as a failure, so the slope is what counts.
  std::vector<double> slope(at.size());
  const double value = objective(&posed, at.data(), slope.data(), 0, 0);
  if (!std::isfinite(value) || std::inner_product(slope.begin(), slope.end(), slope.begin(), 0.0) > 1e-8)
    throw data_error("these results do not determine the ratings; raise --shrink");
  std::ranges::transform(at, posed.scales, at.begin(), std::multiplies());
  return at;
}

}  // namespace

fitted fit(const results& history, const fit_options& options) {
  problem posed = pose(history, options);
  const std::vector<double> at = maximise(posed);

  team_rating mean;
  for (std::size_t team = 0; team < posed.teams.size(); ++team) {
    mean.attack += at[attack(team)] / static_cast<double>(posed.teams.size());
    mean.defence += at[defence(team)] / static_cast<double>(posed.teams.size());
  }
  const ratings common{at[intercept] + mean.attack - mean.defence, at[home_advantage],
                       std::tanh(at[correlation])};
  const std::vector<std::size_t> groups = groups_of(posed.teams.size(), posed.matches);
  fitted found{common, posed.matches.size(), std::ranges::max(groups), posed.total_weight, posed.today};
  for (const auto& [name, team] : posed.teams)
    found.teams[name] = {at[attack(team)] - mean.attack, at[defence(team)] - mean.defence, groups[team]};

  std::vector<double> unused_slope(at.size());
  found.log_likelihood = log_likelihood(posed, at, unused_slope);
  for (const observation& each : posed.matches)
    found.log_likelihood -= each.weight * (log_factorial(each.result.home) + log_factorial(each.result.away));
  return found;
}

}  // namespace yoke::apps::football
