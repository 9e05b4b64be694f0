// Reading a cell with either decimal mark, and choosing between the two.
#include <algorithm>
#include <cmath>
#include <regex>

#include "aco/reading/formats.hpp"
#include "common/data_error.hpp"
#include "common/text.hpp"

namespace yoke::apps::aco {
namespace {

// Groups are of three, after one that does not begin with 0. A space or an apostrophe may part them too.
std::regex number_with(char decimal_mark, char group_mark) {
  return std::regex(
      fmt::format("(?:\\+|(-|\u2212))?(\\d*|[1-9]\\d{{0,2}}([{1} ']|\u202F|\u2019)\\d{{3}}(?:\\3\\d{{3}})*)"
                  "(?:[{0}](\\d*))?([eE][-+]?\\d+)?",
                  decimal_mark, group_mark));
}

std::optional<amount> amount_with(char decimal_mark, std::string_view cell) {
  static const std::regex with_point = number_with('.', ',');
  static const std::regex with_comma = number_with(',', '.');
  constexpr std::size_t longest = 400;
  if (const auto plain = number_from<std::int64_t>(cell)) return *plain;
  std::cmatch parts;
  if (cell.size() > longest ||
      !std::regex_match(cell.begin(), cell.end(), parts, decimal_mark == '.' ? with_point : with_comma))
    return std::nullopt;
  std::string whole = parts[2];
  std::erase_if(whole, [](char letter) { return letter < '0' || letter > '9'; });
  return number_from<amount>(
      fmt::format("{}{}.{}{}", parts[1].matched ? "-" : "", whole, parts.str(4), parts.str(5)));
}

}  // namespace

bool is_amount(std::string_view cell) { return amount_with('.', cell) || amount_with(',', cell); }

void number_style::learn_from(std::string_view cell) {
  const std::optional<amount> by_point = amount_with('.', cell);
  const std::optional<amount> by_comma = amount_with(',', cell);
  has_decimal_points_ = has_decimal_points_ || (by_point && !by_comma);
  has_decimal_commas_ = has_decimal_commas_ || (by_comma && !by_point);
  if (by_point && by_point == by_comma) largest_whole_ = std::max(largest_whole_, std::abs(*by_point));
}

amount number_style::read(std::string_view what, std::string_view cell, char separator) const {
  if (cell.empty()) throw cell_error(fmt::format("{} is missing", what));
  const std::optional<amount> by_point = amount_with('.', cell);
  const std::optional<amount> by_comma = amount_with(',', cell);
  if (!by_point && !by_comma) {
    const bool is_like_a_date =
        cell.find_first_of("0123456789") == 0 && cell.find_first_of("/:-.") != std::string_view::npos;
    throw cell_error(
        fmt::format("{} is {}, not a number{}", what, in_quotes(cell),
                    is_like_a_date ? "; give dates and times as plain numbers, counted from the start" : ""));
  }
  if (!by_point || !by_comma || by_point == by_comma) return by_point.value_or(by_comma.value_or(0));
  if (has_decimal_points_ != has_decimal_commas_) return has_decimal_points_ ? *by_point : *by_comma;

  // Spreadsheets separate by semicolons where the comma is the decimal mark, but people also type thousands
  // there. So a fraction must not end in 0, and must be nearer by ratio to the rest. A tab tells nothing.
  const bool suits_the_rest =
      !cell.ends_with('0') && largest_whole_ * largest_whole_ <= *by_point * *by_comma;
  if (!has_decimal_points_ && separator == ',' && cell.find('.') != std::string_view::npos) return *by_point;
  if (!has_decimal_points_ && separator == ';' && cell.find(',') != std::string_view::npos && suits_the_rest)
    return *by_comma;
  throw cell_error(
      fmt::format("{} is {}, which may mean {} or {}; use no thousands separator, and give one number "
                  "other than three decimals",
                  what, in_quotes(cell), static_cast<double>(*by_point), static_cast<double>(*by_comma)));
}

}  // namespace yoke::apps::aco
