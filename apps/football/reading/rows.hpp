// The rows of a file of matches, with their cells by what they hold.
#pragma once

#include <span>

#include "football/reading/read.hpp"

namespace yoke::apps::football {

// clang-format off
enum class role : std::uint8_t {
  date, home, away, home_goals, away_goals, score, season, neutral, status, league, division, stage,
  home_odds, draw_odds, away_odds, closing_home_odds, closing_draw_odds, closing_away_odds
};
// clang-format on
constexpr std::size_t role_count = 18;

struct match_row {
  std::size_t line = 0;
  /// Nothing where the file has no such column.
  std::array<std::optional<std::string_view>, role_count> cells;
  std::span<const std::string> may_hold_status;  ///< The whole row, if no header has told where that is.
  std::string division;   ///< With its league in front, if the file has a column for each.
  bool is_wanted = true;  ///< By `reading_options::division`.

  [[nodiscard]] bool has(role wanted) const { return cells.at(static_cast<std::size_t>(wanted)).has_value(); }
  [[nodiscard]] std::string_view operator[](role wanted) const {
    return cells.at(static_cast<std::size_t>(wanted)).value_or("");
  }
};

enum class purpose : std::uint8_t { results, fixtures };

/// Gives `take` each row that names two teams. A `cell_error` from it gets the file and the line.
void read_rows(const std::string& path, const reading_options& options, purpose use,
               const std::function<void(const match_row&)>& take);

}  // namespace yoke::apps::football
