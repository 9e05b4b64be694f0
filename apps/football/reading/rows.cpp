// The headers that publishers use, and matching a file's columns against them.
#include "football/reading/rows.hpp"

#include <algorithm>
#include <ranges>
#include <regex>

#include "common/data_error.hpp"
#include "common/headers.hpp"
#include "common/text.hpp"

namespace yoke::apps::football {
namespace {

struct column {
  std::string_view word;             // in `--columns`
  std::vector<std::string> headers;  // the likeliest first; none if the column is of no use
  std::string others;                // a regular expression for the keys of further headers
  bool is_chosen = false;
  std::optional<std::size_t> place;  // in the latest header
};

struct column_list : std::array<column, role_count> {
  column& operator[](role wanted) { return at(static_cast<std::size_t>(wanted)); }
};

column_list usual_columns() {
  const std::string of_season = "(start|begin|end|ing|year|yr|of|league|name|label|id){0,3}";
  return {
      {{{"date", {"Date", "Match Date", "Date UTC", "UTC Date", "Date Time", "Kick Off"}},
        {"home", {"Home Team", "Home Team Name", "Home", "Team 1", "HT"}},
        {"away", {"Away Team", "Away Team Name", "Away", "Team 2", "Visitor", "AT"}},
        {"home_goals",
         {"FTHG", "HG", "Home Goals", "Home Score", "Home Team Goals", "Home Team Score", "Score 1",
          "HGoal"}},
        {"away_goals",
         {"FTAG", "AG", "Away Goals", "Away Score", "Away Team Goals", "Away Team Score", "Score 2",
          "VGoal"}},
        {"score", {"FT", "Score", "Full Time", "Result"}},
        {"season", {"Season", "Saison", "Start Year", "End Year"}, of_season + "seasons?" + of_season},
        {"neutral", {"Neutral", "Neutral Venue", "Neutral Ground"}},
        {"status",
         {"Status", "Match State", "Game State"},
         "(match|game|fixture|event|result)?status(short|long|name|type|text|desc|description)?|"
         "(is)?(finished|completed|played)"},
        {"league",
         {"League", "League Name", "Competition Name"},
         "(comp|competition|tournament|league)(name|code|id)?"},
        {"division", {"Div", "Division", "Tier"}, "(league)?(div|division|tier|level)(name|code|id|no)?"},
        {"stage", {"Stage", "Stage Name", "Phase"}, "(league|competition|season)?(stage|phase|round)(name)?"},
        {"home_odds", {"B365H"}},
        {"draw_odds", {"B365D"}},
        {"away_odds", {"B365A"}},
        {"", {"B365CH"}},
        {"", {"B365CD"}},
        {"", {"B365CA"}}}}};
}

// A chosen header replaces the usual ones; in a file of fixtures it only comes before them.
void choose(column_list& all, const std::string& choice, purpose use) {
  const std::size_t equals = std::min(choice.find('='), choice.size());
  auto* own = std::ranges::find(all, key_of(choice.substr(0, equals)),
                                [](const column& each) { return key_of(each.word); });
  const std::string header = tidy(choice.substr(std::min(equals + 1, choice.size())));
  if (equals == choice.size() || own > &all[role::away_odds] ||
      (header.empty() && own <= &all[role::score])) {
    std::vector<std::string_view> words;
    for (const column& each : std::span(all.data(), &all[role::closing_home_odds]))
      words.push_back(each.word);
    throw std::invalid_argument(fmt::format("--columns: {} is not ROLE=NAME, where ROLE is one of {}",
                                            in_quotes(choice), fmt::join(words, ", ")));
  }
  if (use == purpose::results || header.empty()) *own = {.word = own->word, .is_chosen = !header.empty()};
  if (!header.empty()) own->headers.insert(own->headers.begin(), header);
}

column_list columns_for(const reading_options& options, purpose use) {
  column_list all = usual_columns();
  for (const std::string& choice : options.columns) choose(all, choice, use);
  const bool has_own_odds = all[role::home_odds].is_chosen;  // which another bookmaker's must not fill in
  if (all[role::draw_odds].is_chosen != has_own_odds || all[role::away_odds].is_chosen != has_own_odds)
    throw std::invalid_argument("--columns: name all of home_odds, draw_odds and away_odds, or none");
  constexpr std::array of_fixtures{role::home, role::away, role::neutral, role::league, role::division};
  for (std::size_t at = 0; at < role_count; ++at) {
    const auto own = static_cast<role>(at);
    const bool is_read = use == purpose::fixtures ? std::ranges::count(of_fixtures, own) != 0
                                                  : own < role::home_odds || options.with_odds;
    if (!is_read || (has_own_odds && own > role::away_odds)) all[own] = {};
  }
  return all;
}

std::optional<std::size_t> place_in(const row& header, const column& wanted) {
  const std::optional<std::size_t> place = column_named(wanted.headers, header);
  const std::regex others(wanted.others);
  for (std::size_t at = 0; at < header.cells.size() && !place && !wanted.others.empty(); ++at) {
    if (std::regex_match(key_of(header[at]), others)) return at;
  }
  return place;
}

void find_places(column_list& all, const row& header) {
  // Two columns of goals come before one of scores, since a `Result` beside them usually holds H, D or A.
  const auto has = [&](role own) { return all[own].is_chosen || has_column_named(all[own].headers, header); };
  const bool by_goals =
      !all[role::score].is_chosen && (has(role::home_goals) || has(role::away_goals) || !has(role::score));
  row unchosen = header;  // so that a chosen column gets no second role
  for (const column& each : all | std::views::filter(&column::is_chosen)) {
    if (const auto place = column_named(each.headers, header)) unchosen.cells[*place].clear();
  }
  std::vector<std::string> missing;
  std::vector<std::string_view> roles;
  for (column& each : all) {
    const bool is_goals = &each == &all[role::home_goals] || &each == &all[role::away_goals];
    each.place.reset();
    if (each.headers.empty() || (by_goals ? &each == &all[role::score] : is_goals)) continue;
    each.place = place_in(each.is_chosen ? header : unchosen, each);
    if (each.place || (&each > &all[role::score] && !each.is_chosen)) continue;
    missing.push_back(each.headers.front());
    roles.push_back(each.word);
  }
  if (missing.empty()) return;
  throw cell_error(fmt::format("no column is called {}; name yours with --columns {}=NAME",
                               fmt::join(missing, " or "), fmt::join(roles, "=NAME,")));
}

void find_division(match_row& own, const std::optional<std::string>& wanted) {
  const std::string_view league = own[role::league];
  const std::string_view division = own[role::division];
  own.division = fmt::format("{}{}{}", league, league.empty() || division.empty() ? "" : " / ", division);
  if (!wanted || !(own.has(role::league) || own.has(role::division))) return;
  if (own.division.empty()) throw cell_error("the division is missing");
  own.is_wanted = is_one_of(tidy(*wanted), {folded(own.division), folded(league), folded(division)});
}

}  // namespace

void read_rows(const std::string& path, const reading_options& options, purpose use,
               const std::function<void(const match_row&)>& take) {
  column_list columns = columns_for(options, use);
  const std::size_t fewest = use == purpose::fixtures ? 2 : 4;
  const auto header_score = [&](const row& candidate) {
    const auto is_named = [&](const column& each) { return has_column_named(each.headers, candidate); };
    return std::min(static_cast<std::size_t>(std::ranges::count_if(columns, is_named)), fewest);
  };
  bool is_empty = true;
  const auto take_row = [&](const row& values) {
    match_row own{values.line};
    for (std::size_t at = 0; at < role_count; ++at) {
      if (const std::optional<std::size_t> place = columns.at(at).place) own.cells.at(at) = values[*place];
    }
    // Joined files have further headers. None has a digit where the dates are, which is quick to see.
    const bool has_date = own[role::date].find_first_of("0123456789") != std::string_view::npos;
    const bool is_header = !own.has(role::home) || (!has_date && header_score(values) == fewest);
    if (is_header) find_places(columns, values);
    constexpr std::array essentials{role::home, role::away, role::home_goals, role::away_goals, role::score};
    const bool is_remark = std::ranges::all_of(essentials, [&](role each) { return own[each].empty(); });
    if (is_header || is_remark) return;
    if (own[role::home].empty() || own[role::away].empty())
      throw cell_error(fmt::format("the {} team is missing", own[role::home].empty() ? "home" : "away"));
    if (!own.has(role::status) && !columns[role::status].headers.empty()) own.may_hold_status = values.cells;
    find_division(own, options.division);
    take(own);
    is_empty = false;
  };
  read_table(path, options.encoding, {header_score, take_row});
  if (is_empty) throw data_error(path, "the file holds no match");
}

}  // namespace yoke::apps::football
