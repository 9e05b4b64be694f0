// The football commands' results: for people, as JSON and for a spreadsheet. docs/football.md lists the
// fields.
#pragma once

#include "common/json.hpp"
#include "football/backtest.hpp"
#include "football/match/match.hpp"
#include "football/season/simulate.hpp"

namespace yoke::apps::football {

/// Takes a row of a table, as an object whose fields are the columns.
using row_sink = std::function<void(json_value)>;

[[nodiscard]] std::string as_text(const fitted& found);
[[nodiscard]] json_value as_json(const fitted& found);
void list_rows(const fitted& found, const row_sink& add);

struct projection {
  season current;
  std::uint64_t runs = 0;
  std::size_t top = 0;  ///< Places, at most the number of teams.
  std::size_t relegated = 0;
  std::vector<team_outlook> teams;
  usage_by_rank devices;
};

[[nodiscard]] std::string as_text(const projection& projected);
[[nodiscard]] json_value as_json(const projection& projected);
void list_rows(const projection& projected, const row_sink& add);
[[nodiscard]] std::string as_svg(const projection& projected);

struct forecasts {
  std::vector<pairing> matches;
  std::vector<match_chances> chances;
  std::uint64_t runs = 0;  ///< If there were none, the rest is empty.
  std::vector<replay_totals> replays;
  std::vector<device_usage> devices;
};

[[nodiscard]] std::string as_text(const forecasts& all);
[[nodiscard]] json_value as_json(const forecasts& all);
void list_rows(const forecasts& all, const row_sink& add);

[[nodiscard]] std::string as_text(const std::vector<past_forecast>& all);
[[nodiscard]] json_value as_json(const std::vector<past_forecast>& all);
void list_rows(const std::vector<past_forecast>& all, const row_sink& add);

}  // namespace yoke::apps::football
