// The spellings of statuses, scores, flags, odds and missing values.
#include "football/reading/cells.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include "common/headers.hpp"
#include "common/text.hpp"

namespace yoke::apps::football {
namespace {

constexpr int most_goals = 99;
constexpr std::size_t longest_score = 1000;  // in bytes; a regular expression recurses once for each

// Spreadsheets may save a whole number as `2.0`, `2,00` or `2E+00`.
std::optional<int> goals_from(std::string text) {
  std::ranges::replace(text, ',', '.');
  const double goals = number_from<double>(text).value_or(-1);
  if (goals >= 0 && goals <= most_goals && goals == std::floor(goals)) return static_cast<int>(goals);
  return std::nullopt;
}

// Brackets hold the score at half time or of a shoot-out, or a comment.
std::string without_brackets(std::string_view cell) {
  static const std::regex brackets(R"([(\[][^)\]]*[)\]])");
  if (cell.size() > longest_score) return "";
  if (cell.find_first_of("([") == std::string_view::npos) return std::string(cell);
  return tidy(std::regex_replace(std::string(cell), brackets, " "));
}

std::regex status_words(const char* words) {
  return std::regex(fmt::format("(status|match|game)?({})", words));
}

}  // namespace

bool is_placeholder(std::string_view cell) {
  return is_one_of(cell, {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "tba", "tbc", "tbd",
                          "v", "vs", "-:-"}) ||
         (cell.find_first_not_of("0123456789 .-") != std::string_view::npos && is_called_off(cell));
}

bool is_called_off(std::string_view cell) {
  static const std::regex words = status_words(
      "[0-9]{0,4}(postponed|abandoned|suspended|interrupted|void|annulled)|"
      "pp?d?|pst|postp|abd|susp|canc|cancell?ed|rescheduled");
  return std::regex_match(key_of(cell), words);
}

std::optional<bool> is_finished(std::string_view status) {
  static const std::regex ended = status_words(
      "completed?|played|ended|closed|done|result|ft|fulltime|awarded|awd|walkover|wo|forfeit|true|yes|y|1|"
      "(finished|final|ft)?(after)?(a?et|extratime|ap|pens?|penalties)?");
  static const std::regex to_come = status_words(
      "sched(uled)?|incomplete|(un|not)(finished|played|started)|ns|upcoming|pending|fixture|timed|tb[acd]|"
      "live|inplay|inprogress|paused|ht|halftime|[12]h|false|no|n|0");
  const std::string key = key_of(status);
  if (key.empty()) return std::nullopt;
  if (std::regex_match(key, ended)) return true;
  return std::regex_match(key, to_come) || is_called_off(status) ? std::optional(false) : std::nullopt;
}

std::optional<score> parse_goals(std::string_view home, std::string_view away) {
  if (is_placeholder(home) && is_placeholder(away)) return std::nullopt;
  const auto goals_of = [](std::string_view side, std::string_view cell) {
    if (const std::optional<int> goals = goals_from(without_brackets(cell))) return *goals;
    throw cell_error(fmt::format("bad score: the {} goals are {}, not a whole number from 0 to {}", side,
                                 in_quotes(cell), most_goals));
  };
  return score{goals_of("home", home), goals_of("away", away)};
}

std::optional<score> parse_score(std::string_view cell) {
  if (is_placeholder(cell)) return std::nullopt;
  const auto bad = [&](std::string_view why) {
    return cell_error(fmt::format("bad score: {} {}", in_quotes(cell), why));
  };
  const std::string text = without_brackets(cell);
  if (const std::size_t colon = text.find(':');
      colon != std::string::npos && tidy(text.substr(colon + 1)).size() == 2)
    throw bad("may be a time of day; leave an unplayed match's cell empty, and write a score like 2-1");

  static const std::regex two_goals(R"((\d+(?:[.,]0+)?) ?(?:-|–|—|−|:) ?(\d+(?:[.,]0+)?))");
  static const std::regex shoot_out(R"([^a-z](p|pk|pso|pens?|penalties|[in]\.?e)\b)", std::regex::icase);
  static const std::regex aside(R"([(\[][^)\]]*\d[^)\]]*[)\]])");  // brackets with a number of their own
  std::vector<score> scores;
  for (std::sregex_iterator each(text.begin(), text.end(), two_goals), end; each != end; ++each)
    scores.push_back(parse_goals(each->str(1), each->str(2)).value_or(score()));
  const auto drawn = std::ranges::find(scores, draw, &score::kind);
  if (!scores.empty() && std::regex_search(std::regex_replace(std::string(cell), aside, ""), shoot_out)) {
    if (drawn != scores.end()) return *drawn;
    throw bad("does not tell the match from its shoot-out; write it like 1-1 (4-3)");
  }
  const std::string words = key_of(std::regex_replace(text, two_goals, ""));
  if (scores.size() == 1 && text[0] != '-' && is_one_of(words, {"", "aet", "et", "nv", "ft"}))
    return scores[0];
  throw bad(
      "is not like 2-1; leave it empty if the match was not played, and if a spreadsheet has made it a "
      "date or a time, import that column as text");
}

bool parse_neutral(std::string_view cell) {
  if (is_one_of(cell, {"true", "t", "yes", "y", "1", "x"})) return true;
  if (is_one_of(cell, {"false", "f", "no", "n", "0"}) || is_placeholder(cell)) return false;
  throw cell_error(fmt::format("the neutral column holds {}, not true or false", in_quotes(cell)));
}

std::optional<result_chances> parse_odds(const std::array<std::string_view, 3>& cells) {
  constexpr double longest_odds = 10'000;
  result_chances chances{};
  std::ranges::transform(cells, chances.begin(), [&](std::string_view cell) {
    std::string text(cell);
    std::ranges::replace(text, ',', '.');
    const std::optional<double> odds = is_placeholder(cell) ? 0 : number_from<double>(text);
    if (odds == 0) return 0.0;
    if (odds && *odds >= 1 && *odds <= longest_odds) return 1 / *odds;
    throw cell_error(fmt::format("bad odds: {} is not a decimal from 1 to {:g}, such as 2.75",
                                 in_quotes(cell), longest_odds));
  });
  if (std::ranges::min(chances) == 0) return std::nullopt;
  const double book = chances[home_win] + chances[draw] + chances[away_win];
  for (double& each : chances) each /= book;
  return chances;
}

}  // namespace yoke::apps::football
