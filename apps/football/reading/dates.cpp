// Reading a date's three fields, in whichever order they can be.
#include <algorithm>
#include <cctype>
#include <ctime>

#include <fmt/format.h>

#include "common/text.hpp"
#include "football/reading/cells.hpp"

namespace yoke::apps::football {
namespace {

// The month or weekday that a whole word names. The program stays in the "C" locale, so names are English.
std::optional<std::tm> named(std::string_view word, const char* format) {
  const std::string whole = folded(word) == "sept" ? "sep" : std::string(word);
  std::tm parsed{};
  const char* end = strptime(whole.c_str(), format, &parsed);
  return end != nullptr && *end == '\0' ? std::optional(parsed) : std::nullopt;
}

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }
bool is_letter(char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; }

bool is_filler(std::string_view word) {
  return is_one_of(word, {"st", "nd", "rd", "th", "of"}) || named(word, "%a");
}

// By what stands around it. Where a short year could be, `15.00`, `15h30` and `10 pm` are times too.
bool is_an_hour(std::string_view before, std::string_view after, bool may_be_a_year) {
  if (after.starts_with(':')) return true;
  if (!may_be_a_year || !before.ends_with(' ')) return false;
  const std::string rest = folded(tidy(after));
  return (after.size() > 1 && after[0] == '.' && is_digit(after[1])) ||
         std::ranges::any_of(std::array{"h", "am", "pm", "uhr"},
                             [&](const char* word) { return rest.starts_with(word); });
}

// The first three runs of digits or letters, up to any time of day.
std::vector<std::string_view> fields_of(std::string_view text) {
  std::vector<std::string_view> fields;
  for (const auto* at = text.begin(); at != text.end() && fields.size() < 3;) {
    if (!is_digit(*at) && !is_letter(*at)) {
      ++at;
      continue;
    }
    const auto* end = std::find_if_not(at, text.end(), is_digit(*at) ? is_digit : is_letter);
    const std::string_view field(at, end);
    if (is_an_hour({text.begin(), at}, {end, text.end()}, fields.size() == 2 && field.size() <= 2)) break;
    if (fields.empty() && field.size() == 8 && is_digit(*at))
      return {field.substr(0, 4), field.substr(4, 2), field.substr(6)};
    if (is_digit(*at) || !is_filler(field)) fields.push_back(field);
    at = end;
  }
  return fields;
}

// Each of these three gives 0 for a text that is no such field.
unsigned small_number(std::string_view text) {
  return text.size() <= 2 ? number_from<unsigned>(text).value_or(0) : 0;
}

unsigned month_number(std::string_view text) {
  const std::optional<std::tm> name = is_letter(text.front()) ? named(text, "%b") : std::nullopt;
  return name ? static_cast<unsigned>(name->tm_mon) + 1 : small_number(text);
}

int year_number(std::string_view text) {
  const int year = number_from<int>(text).value_or(-1);
  if (text.size() == 2 && year >= 0) return year + (year < 50 ? 2000 : 1900);
  return text.size() == 4 && year >= 1800 ? year : 0;
}

std::optional<day> make_day(std::string_view year, std::string_view month, std::string_view day_of_month) {
  const auto date = std::chrono::year(year_number(year)) / std::chrono::month(month_number(month)) /
                    std::chrono::day(small_number(day_of_month));
  return date.ok() && year_number(year) != 0 ? std::optional<day>(date) : std::nullopt;
}

}  // namespace

date_meanings parse_date(std::string_view text) {
  const std::vector<std::string_view> fields = fields_of(text);
  if (fields.size() != 3) return {};
  const auto either_way = [](std::optional<day> date) { return date_meanings{date, date}; };
  if (is_letter(fields[0].front())) return either_way(make_day(fields[2], fields[0], fields[1]));
  if (fields[0].size() == 4) return either_way(make_day(fields[0], fields[1], fields[2]));
  const std::optional<day> day_first = make_day(fields[2], fields[1], fields[0]);
  return {day_first, is_letter(fields[1].front()) ? day_first : make_day(fields[2], fields[0], fields[1]),
          make_day(fields[0], fields[1], fields[2])};
}

std::optional<day> parse_iso_date(const std::string& text) {
  const std::optional<day> date = parse_date(text).day_first;
  return date && iso_date(*date) == text ? date : std::nullopt;
}

std::string iso_date(day date) {
  const std::chrono::year_month_day parts(date);
  return fmt::format("{}-{:02}-{:02}", int{parts.year()}, unsigned{parts.month()}, unsigned{parts.day()});
}

}  // namespace yoke::apps::football
