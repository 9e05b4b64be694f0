// Playing out a season many times, on the cores and GPUs of the current placement.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <yoke/profiler/profile.hpp>

#include "football/season/plan.hpp"
#include "football/season/tally.hpp"

namespace yoke::apps::football {

/// Run `i` draws from random stream `i` of the seed, so the tally does not depend on who played which run.
[[nodiscard]] tally simulate(const season_plan& plan, std::uint64_t runs, std::uint64_t seed,
                             std::size_t threads, profile& usage);

struct team_outlook {
  team_record so_far;
  double expected_points = 0;
  std::vector<std::uint64_t> positions;  ///< How many runs it ended first, second, ...
};

/// Best first: by expected points, then by how often a team finishes high.
[[nodiscard]] std::vector<team_outlook> outlooks(const season& current, const tally& sum, std::uint64_t runs);

}  // namespace yoke::apps::football
