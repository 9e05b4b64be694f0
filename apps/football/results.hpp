// Matches, played or not, as all the football commands see them.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace yoke::apps::football {

using day = std::chrono::sys_days;

/// In a season, or for a forecast of every pair.
constexpr std::size_t most_teams = 512;

enum result_kind : std::uint8_t { home_win, draw, away_win };

/// By `result_kind`.
using result_chances = std::array<double, 3>;

struct score {
  int home = 0;
  int away = 0;

  [[nodiscard]] result_kind kind() const noexcept {
    return home > away ? home_win : home == away ? draw : away_win;
  }

  friend auto operator<=>(const score&, const score&) = default;
};

struct pairing {
  std::string home;
  std::string away;
  bool is_neutral = false;
};

struct match {
  std::optional<day> date;  ///< A match that has a result has a date.
  std::string home;
  std::string away;
  std::optional<score> result;
  bool is_neutral = false;
  std::size_t season = 0;                   ///< An index into `results::seasons`.
  std::optional<result_chances> bookmaker;  ///< Its odds inverted, and scaled to add up to 1.
  bool is_called_off = false;               ///< Postponed or the like, so another row may take its place.
  std::string division;
  std::string stage;

  /// Whether it counts as played before that day, or at all if there is none.
  [[nodiscard]] bool is_played(std::optional<day> as_of) const { return result && (!as_of || date < as_of); }

  friend auto operator<=>(const match&, const match&) = default;
};

struct results {
  std::vector<match> matches;        ///< Sorted, so that nothing depends on the order of rows or files.
  std::vector<std::string> seasons;  ///< For messages: a file, with the value of its `Season` column if any.
};

/// For simulations.
struct run_options {
  std::uint64_t runs = 0;
  std::uint64_t seed = 1;
  std::size_t threads = 0;
};

/// Twenty teams and all 380 matches, of which the first half have results. It is the same on every machine.
[[nodiscard]] results demo_league();

[[nodiscard]] std::string iso_date(day date);

}  // namespace yoke::apps::football
