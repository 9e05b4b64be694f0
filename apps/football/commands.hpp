// The football commands. Each returns what goes to standard output.
#pragma once

#include "football/match/match.hpp"
#include "football/model/fit.hpp"
#include "football/season/season.hpp"

namespace yoke::apps::football {

struct request {
  std::vector<std::string> files;  ///< None for the made-up league.
  reading_options reading;
  fit_options fit;
  run_options simulation;  ///< With 0 runs if none were asked for.
  std::optional<std::string> out;

  // For `season`.
  league_rules rules;
  std::optional<std::size_t> top;
  std::optional<std::size_t> relegated;
  std::optional<std::string> plot;

  // For `match`.
  pairing_choice pairs;
  std::optional<std::string> ratings_file;

  // For `backtest`.
  day first;
  std::optional<day> last;
};

[[nodiscard]] std::string fit_command(const request& asked, bool json);
[[nodiscard]] std::string season_command(const request& asked, bool json);
[[nodiscard]] std::string match_command(const request& asked, bool json);
[[nodiscard]] std::string backtest_command(const request& asked, bool json);

// Warnings about input that can be used, but is probably not what was meant.
void remark_on(const results& history);
void remark_on(const fitted& found);
void remark_on(const season& current, const ratings& strengths);
void remark_on_newcomer(const std::string& team);

}  // namespace yoke::apps::football
