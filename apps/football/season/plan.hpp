// A season in the form in which it is played: flat arrays of integers, the same for cores and GPUs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "football/model/ratings.hpp"
#include "football/season/rules.hpp"
#include "football/season/season.hpp"

namespace yoke::apps::football {

struct season_plan {
  season_shape shape{};
  std::uint32_t most_points = 0;         ///< That any team can end with.
  std::vector<std::uint32_t> standings;  ///< Each team's, before the remaining matches.

  /// Each fixture's home team in the low half and away team in the high. Fixtures are padded to whole blocks
  /// with ones that a spare team, one past the last, plays against itself.
  std::vector<std::uint32_t> sides;

  std::vector<std::uint64_t> columns;  ///< Each fixture's alias table, one after another.

  [[nodiscard]] std::size_t teams() const noexcept { return standings.size(); }
};

/// Throws `data_error` if a match expects too many goals, or the season is too large to be held in this form.
[[nodiscard]] season_plan plan_season(const season& current, const ratings& strengths);

}  // namespace yoke::apps::football
