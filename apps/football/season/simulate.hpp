// Playing out a season many times, on the cores and GPUs of the current placement and of every rank.
#pragma once

#include "common/usage.hpp"
#include "football/season/plan.hpp"

namespace yoke::apps::football {

struct spread_tally {
  tally sum;
  usage_by_rank devices;
};

/// Run `i` draws from random stream `i` of the seed, so the tally does not depend on who played which run.
[[nodiscard]] spread_tally simulate(const season_plan& plan, const run_options& options);

/// The same, for rank 0 of any that `mpirun` has started.
[[nodiscard]] spread_tally simulate_on_all_ranks(const season_plan& plan, const run_options& options);

/// Whether this process is a rank other than 0.
[[nodiscard]] bool is_helping_rank();

/// For those ranks. It returns when rank 0 is done, or has ended without asking.
void play_for_the_first_rank(std::size_t threads);

struct team_outlook {
  team_record so_far;
  double expected_points = 0;
  std::vector<std::uint64_t> positions;  ///< How many runs it ended first, second, ...
};

/// Best first: by group, then by expected points, then by how often a team finishes high.
[[nodiscard]] std::vector<team_outlook> outlooks(const season& current, const season_plan& plan,
                                                 const tally& sum);

}  // namespace yoke::apps::football
