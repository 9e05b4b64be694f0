// A season in the form in which it is played: flat arrays of integers, the same for cores and GPUs.
#pragma once

#include <span>

#include "football/model/ratings.hpp"
#include "football/season/rules.hpp"
#include "football/season/season.hpp"

namespace yoke::apps::football {

/// Matches' scores as alias tables (Walker, 1977), from which one random word draws one in constant time.
/// They lie one after another, all as wide as the widest. rules.hpp has the columns' format.
struct alias_tables {
  std::uint32_t column_bits = 1;
  std::vector<std::uint64_t> columns;
  std::vector<score> highest;  ///< The most goals that each match's sides can draw.
};

/// Each has the fewest scores that cover all but 10⁻⁶ of the probability. Throws `data_error` for too many.
[[nodiscard]] alias_tables alias_tables_of(std::span<const pairing> matches, const ratings& strengths);

struct season_plan {
  season_shape shape{};
  std::uint32_t most_points = 0;  ///< That any standing can end with.

  /// Each team's, before the remaining matches. Its points hold a bonus, which keeps them from being negative
  /// and keeps each group of a split above the next.
  std::vector<std::uint32_t> standings;

  /// Each fixture's home team in the low half and away team in the high. Fixtures are padded to whole blocks
  /// with ones that a spare team, one past the last, plays against itself.
  std::vector<std::uint32_t> sides;

  std::vector<std::uint64_t> columns;  ///< Each fixture's alias table, one after another.
  std::vector<pair_record> pairs;      ///< A row for each team, and a column for each opponent.

  [[nodiscard]] std::size_t teams() const noexcept { return standings.size(); }
};

/// Throws `data_error` if a match expects too many goals, or the season is too large to be held in this form.
[[nodiscard]] season_plan plan_season(const season& current, const ratings& strengths);

/// What runs add up to. A team's row counts its finishes in each place, and then sums its standings' points.
struct tally {
  [[nodiscard]] static tally of_no_runs(std::size_t teams) {
    return {teams, std::vector<std::uint64_t>(teams * (teams + 1))};
  }

  [[nodiscard]] std::span<std::uint64_t> row(std::size_t team) {
    return {&counts[team * (teams + 1)], teams + 1};
  }
  [[nodiscard]] std::span<const std::uint64_t> places(std::size_t team) const {
    return {&counts[team * (teams + 1)], teams};
  }
  [[nodiscard]] std::uint64_t points(std::size_t team) const { return counts[team * (teams + 1) + teams]; }

  friend tally operator+(tally sum, const tally& more) {
    for (std::size_t i = 0; i < sum.counts.size(); ++i) sum.counts[i] += more.counts[i];
    return sum;
  }
  friend bool operator==(const tally&, const tally&) = default;

  std::size_t teams = 0;
  std::vector<std::uint64_t> counts;
};

}  // namespace yoke::apps::football
