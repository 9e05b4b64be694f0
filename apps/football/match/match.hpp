// The matches that `yoke football match` is asked about, and playing them many times over.
#pragma once

#include <span>

#include <yoke/core/portable.hpp>
#include <yoke/profiler/profile.hpp>

#include "football/reading/read.hpp"

namespace yoke::apps::football {

/// A file of fixtures, or one pair, or else every pair.
struct pairing_choice {
  std::optional<std::string> fixtures;
  std::optional<std::string> home;
  std::optional<std::string> away;
  bool is_neutral = false;  ///< For all of them.
};

/// With the teams' names as `strengths` spells them. Throws `data_error` for an unknown team, and for a pair
/// from groups that never meet, unless every pair was asked for: then such pairs are left out.
[[nodiscard]] std::vector<pairing> pairings_for(const pairing_choice& chosen, const ratings& strengths,
                                                const reading_options& reading);

constexpr double most_replays = 1e12;

/// Over all the runs of one match.
YOKE_STRUCT(replay_totals, uint64_t home_wins; uint64_t draws; uint64_t home_goals; uint64_t away_goals;);

/// On the cores and GPUs of the current placement. Match `i` draws from random stream `i` of the seed, so the
/// totals do not depend on who played which run.
[[nodiscard]] std::vector<replay_totals> replay(std::span<const pairing> matches, const ratings& strengths,
                                                const run_options& options, profile& usage);

}  // namespace yoke::apps::football
