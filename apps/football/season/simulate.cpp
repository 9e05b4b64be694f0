// The runs of a season in one process, and their tally as a table.
#include "football/season/simulate.hpp"

#include <algorithm>
#include <numeric>

#include "common/progress.hpp"
#include "football/season/sides.hpp"

namespace yoke::apps::football {

spread_tally simulate(const season_plan& plan, const run_options& options) {
  profile usage;
  const progress_line progress("playing seasons", [&] {
    return static_cast<double>(usage.items()) / static_cast<double>(options.runs);
  });
  const std::array all{index_range{0, options.runs}};
  return {run(hybrid_seasons(plan, options.seed, usage), all, {.threads = options.threads})[0],
          {usage.devices()}};
}

std::vector<team_outlook> outlooks(const season& current, const season_plan& plan, const tally& sum) {
  std::vector<team_outlook> table;
  for (std::size_t team = 0; team < current.teams.size(); ++team) {
    const team_record& so_far = current.teams[team];
    const std::vector<std::uint64_t> places(sum.places(team).begin(), sum.places(team).end());
    const auto runs = static_cast<std::int64_t>(std::reduce(places.begin(), places.end()));
    const std::int64_t bonus = std::int64_t{plan.standings[team] >> plan.shape.point_shift} - so_far.points;
    const std::int64_t points = static_cast<std::int64_t>(sum.points(team)) - bonus * runs;
    table.push_back({so_far, static_cast<double>(points) / static_cast<double>(runs), places});
  }
  std::ranges::sort(table, [](const team_outlook& a, const team_outlook& b) {
    return std::tie(a.so_far.group, b.expected_points, b.positions, a.so_far.name) <
           std::tie(b.so_far.group, a.expected_points, a.positions, b.so_far.name);
  });
  return table;
}

}  // namespace yoke::apps::football
