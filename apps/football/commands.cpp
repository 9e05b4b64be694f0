// The steps of each football command.
#include "football/commands.hpp"

#include <cstdio>

#include <fmt/format.h>

#include "common/progress.hpp"
#include "football/demo_league.hpp"
#include "football/output.hpp"

namespace yoke::apps::football {
namespace {

results history_for(const request& asked) {
  return asked.files.empty() ? demo_league() : read_results(asked.files, asked.reading);
}

void remark_on(const season& current, const ratings& strengths) {
  if (current.inferred != 0) {
    fmt::print(stderr, "yoke: {}: playing {} more {} that a double round robin would have\n", current.name,
               current.inferred, current.inferred == 1 ? "match" : "matches");
  }
  if (current.remaining.empty()) {
    fmt::print(stderr, "yoke: {}: every match has been played; --as-of goes back to an earlier day\n",
               current.name);
  }
  for (const team_record& team : current.teams) {
    if (!strengths.teams.contains(team.name)) {
      fmt::print(stderr, "yoke: {} has no result yet, and counts as an average team\n", team.name);
    }
  }
}

}  // namespace

std::string fit_command(const request& asked, bool json) {
  const fitted found = fit(history_for(asked), asked.fit);
  return json ? as_json(found) : as_text(found);
}

std::string season_command(const request& asked, bool json) {
  const results history = history_for(asked);
  const season current = season_as_of(history, asked.fit.as_of);
  const fitted strengths = fit(history, asked.fit);
  const season_plan plan = plan_season(current, strengths);
  remark_on(current, strengths);

  profile usage;
  const tally sum = [&] {
    const progress_line progress("playing seasons", [&] {
      return static_cast<double>(usage.items()) / static_cast<double>(asked.runs);
    });
    return simulate(plan, asked.runs, asked.seed, asked.threads, usage);
  }();
  const projection projected{.season = current.name,
                             .runs = asked.runs,
                             .played = current.played,
                             .remaining = current.remaining.size(),
                             .teams = outlooks(current, sum, asked.runs),
                             .devices = usage.devices()};
  return json ? as_json(projected) : as_text(projected);
}

}  // namespace yoke::apps::football
