// Dates, scores, flags and odds in tidied cells. A cell that cannot be read throws `cell_error`.
#pragma once

#include <string_view>

#include "common/data_error.hpp"
#include "football/results.hpp"

namespace yoke::apps::football {

/// Whether a cell is empty or says that it is not known yet, as `NA`, `TBD` or `postponed` do.
[[nodiscard]] bool is_placeholder(std::string_view cell);

/// Whether a status, or what stands in place of a score, is `postponed`, `abandoned` or the like.
[[nodiscard]] bool is_called_off(std::string_view cell);

/// Whether a status says that the match has been played to its end. Nothing for a word that is not known.
[[nodiscard]] std::optional<bool> is_finished(std::string_view status);

/// From two cells of goals. Nothing for a match that is not yet played.
[[nodiscard]] std::optional<score> parse_goals(std::string_view home, std::string_view away);

/// From one cell, such as `2-1`, `2:1 (1:0)` or `(4) 1–1 (3)`. Nothing for a match that is not yet played.
[[nodiscard]] std::optional<score> parse_score(std::string_view cell);

[[nodiscard]] bool parse_neutral(std::string_view cell);

/// From decimal odds. Nothing unless all three are given.
[[nodiscard]] std::optional<result_chances> parse_odds(const std::array<std::string_view, 3>& cells);

/// What a text means in a file of either order. `2018-01-13` is the same in both; `13/01/2018` has only a day
/// first; `01/02/2018` has two meanings; and what is no date has neither.
struct date_meanings {
  std::optional<day> day_first;
  std::optional<day> month_first;
  std::optional<day> year_first;  ///< If it may be like `17-08-11`, which only the user can confirm.
};

/// Takes numbers and English month names with any punctuation. A weekday before and a time or a remark after
/// are ignored. Years of two digits are from 1950 to 2049.
[[nodiscard]] date_meanings parse_date(std::string_view text);

/// Only `YYYY-MM-DD`.
[[nodiscard]] std::optional<day> parse_iso_date(const std::string& text);

}  // namespace yoke::apps::football
