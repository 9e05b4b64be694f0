// From the rows of files to matches.
#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>
#include <unordered_map>

#include "common/text.hpp"
#include "football/reading/cells.hpp"
#include "football/reading/rows.hpp"

namespace yoke::apps::football {
namespace {

struct row_date : date_meanings {
  std::string text;
  std::size_t line = 0;
  bool is_kept = true;
};

row_date date_in(const match_row& row, std::optional<date_order> chosen, bool is_needed) {
  row_date own{parse_date(row[role::date]), in_quotes(row[role::date]), row.line, row.is_wanted};
  if (chosen == date_order::year_first && own.year_first) own.day_first = own.month_first = own.year_first;
  if (own.day_first || own.month_first || (!is_needed && is_placeholder(row[role::date]))) return own;
  throw cell_error(fmt::format("bad date: {} is not a day such as 2018-01-31 or 31/01/2018", own.text));
}

// It is settled once a file, by the dates that can be read only one way.
bool has_month_first(const std::string& path, const std::vector<row_date>& dates,
                     std::optional<date_order> chosen) {
  const auto first = [&](auto test) { return std::ranges::find_if(dates, test); };
  const auto by_day = first([](const row_date& own) { return own.day_first && !own.month_first; });
  const auto by_month = first([](const row_date& own) { return own.month_first && !own.day_first; });
  const auto open = first([](const row_date& own) { return own.day_first != own.month_first; });
  if (const auto [one, other] = std::minmax(by_day, by_month); other != dates.end()) {
    throw data_error(path, other->line,
                     fmt::format("bad date: {} has its day and month the other way round from {} on line {}",
                                 other->text, one->text, one->line));
  }
  if (by_day != by_month) return by_month < by_day;
  if (open == dates.end() || (chosen && chosen != date_order::year_first))
    return chosen == date_order::month_first;
  throw data_error(path, open->line,
                   fmt::format("the date {} may have the day or the month first, and no other settles it; "
                               "give --date-order dmy or mdy",
                               open->text));
}

// Read the other way, dates like 17-08-11 spread one season over thirty years.
bool seems_year_first(const std::vector<row_date>& dates, std::optional<day> row_date::* meaning) {
  std::set<day> as_read;
  std::set<day> year_first;
  for (const row_date& own : dates) {
    if (!(own.*meaning)) continue;
    if (!own.year_first) return false;
    as_read.insert((own.*meaning).value_or(day()));
    year_first.insert(*own.year_first);
  }
  const auto span_of = [](const std::set<day>& all) { return *all.rbegin() - *all.begin(); };
  return !as_read.empty() && span_of(as_read) > std::chrono::years(2) + 2 * span_of(year_first);
}

// Many files give 0-0 for a match that is still to come, so the status decides.
std::optional<score> result_in(const match_row& row) {
  const std::string_view status = row[role::status];
  const std::optional<bool> finished = is_finished(status);
  if (finished == false) return std::nullopt;
  const auto result = row.has(role::score) ? parse_score(row[role::score])
                                           : parse_goals(row[role::home_goals], row[role::away_goals]);
  if (!is_placeholder(status) && result.has_value() != finished.has_value()) {
    throw cell_error(
        fmt::format("the status is {}, {}; --columns status= lets the scores decide", in_quotes(status),
                    result ? "not one such as finished, scheduled or postponed" : "but there is no score"));
  }
  const auto denies_it = [](const std::string& cell) {
    constexpr std::size_t shortest = 8;  // a code such as `P` or `no` may be about anything
    return cell.size() >= shortest && is_finished(cell) == false;
  };
  if (result != score{0, 0}) return result;
  const auto denial = std::ranges::find_if(row.may_hold_status, denies_it);
  if (denial == row.may_hold_status.end()) return result;
  throw cell_error(fmt::format(
      "the score is 0-0, but a cell says {}; give --columns status=NAME, or status= if it was played",
      in_quotes(*denial)));
}

class results_reader {
 public:
  void read(const std::string& path, const reading_options& options) {
    std::size_t next = all.matches.size();
    std::vector<row_date> dates;
    std::set<score> with_status;
    std::set<score> without_status;
    read_rows(path, options, purpose::results, [&](const match_row& row) {
      const auto result = row.is_wanted ? all.matches.emplace_back(match_in(row, path)).result : std::nullopt;
      if (!row.is_wanted) other_divisions.insert(in_quotes(row.division));
      if (result) (row[role::status].empty() ? without_status : with_status).insert(*result);
      dates.push_back(date_in(row, options.order, result.has_value()));
    });
    if (!with_status.empty() && without_status == std::set{score{0, 0}})
      throw data_error(path, "only rows of 0-0 have no status; mark them as finished or scheduled");
    const auto meaning =
        has_month_first(path, dates, options.order) ? &row_date::month_first : &row_date::day_first;
    for (const row_date& each : dates | std::views::filter(&row_date::is_kept))
      all.matches[next++].date = each.*meaning;
    if (!options.order && seems_year_first(dates, meaning))
      throw data_error(path,
                       "the dates seem to have the year first; give --date-order ymd, or else dmy or mdy");
  }

  // A team's shortest spelling so far, which has its accents composed and no full-width letters if any has.
  const std::string& team(std::string_view name) {
    const auto [found, is_new] = teams_.try_emplace(folded(name), name);
    if (is_new) check_name("the team", name);
    if (name.size() < found->second.size()) found->second = name;
    return found->second;
  }

  results all;
  std::set<std::string> other_divisions;

 private:
  std::size_t season(const std::string& path, std::string_view value) {
    const auto [found, is_new] =
        seasons_.try_emplace({value.empty() ? path : "", folded(value)}, all.seasons.size());
    if (is_new) {
      check_name("the season", value);
      all.seasons.push_back(value.empty() ? path : fmt::format("{}, season {}", path, value));
    }
    return found->second;
  }

  match match_in(const match_row& row, const std::string& path) {
    match own{.home = team(row[role::home]),
              .away = team(row[role::away]),
              .result = result_in(row),
              .is_neutral = parse_neutral(row[role::neutral]),
              .season = season(path, row[role::season]),
              .bookmaker = parse_odds({row[role::home_odds], row[role::draw_odds], row[role::away_odds]}),
              .division = row.division,
              .stage = std::string(row[role::stage])};
    if (folded(own.home) == folded(own.away))
      throw cell_error(fmt::format("{} plays itself", in_quotes(own.home)));
    if (row.has(role::season) && row[role::season].empty()) throw cell_error("the season is missing");
    if (!own.bookmaker)
      own.bookmaker = parse_odds(
          {row[role::closing_home_odds], row[role::closing_draw_odds], row[role::closing_away_odds]});
    const std::array marks{row[role::status], row[role::score], row[role::home_goals]};
    own.is_called_off = !own.result && std::ranges::any_of(marks, is_called_off);
    return own;
  }

  std::unordered_map<std::string, std::string> teams_;  // by their folded form
  std::map<std::pair<std::string, std::string>, std::size_t> seasons_;
};

}  // namespace

results read_results(const std::vector<std::string>& paths, const reading_options& options) {
  results_reader reader;
  for (const std::string& path : paths) reader.read(path, options);
  if (options.division && std::ranges::all_of(reader.all.matches, &std::string::empty, &match::division)) {
    throw std::invalid_argument(fmt::format(
        "--division: no row is of {}; the files name {}{}", in_quotes(*options.division),
        reader.other_divisions.empty() ? "no division" : "", fmt::join(reader.other_divisions, ", ")));
  }
  for (match& each : reader.all.matches)
    std::tie(each.home, each.away) = std::pair(reader.team(each.home), reader.team(each.away));
  std::ranges::sort(reader.all.matches);
  return std::move(reader.all);
}

void read_fixtures(const std::string& path, const reading_options& options,
                   const std::function<void(pairing)>& take) {
  read_rows(path, options, purpose::fixtures, [&](const match_row& row) {
    if (row.is_wanted)
      take({std::string(row[role::home]), std::string(row[role::away]), parse_neutral(row[role::neutral])});
  });
}

}  // namespace yoke::apps::football
