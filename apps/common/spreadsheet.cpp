// Telling which text a spreadsheet would convert, and escaping it.
#include "common/spreadsheet.hpp"

#include <ctime>

#include <csv.h>
#include <fmt/format.h>

#include "common/text.hpp"

namespace yoke::apps {
namespace {

bool is_month(const std::string& word) {
  std::tm unused{};
  return strptime(word.c_str(), "%B", &unused) == word.c_str() + word.size() || is_one_of(word, {"sept"});
}

bool would_be_converted(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view in_numbers = "0123456789.,:/+-%$() ";
  constexpr std::size_t digits_that_survive = 11;
  if (text.find_first_of("=+-@") == 0 || is_one_of(text, {"true", "false"})) return true;
  if (text.find_first_of(digits) == std::string_view::npos) return false;
  if (text.find_first_not_of(digits) == std::string_view::npos)
    return text.size() > (text.front() == '0' ? 1 : digits_that_survive);
  const std::size_t first = text.find_first_not_of(in_numbers);
  if (first == std::string_view::npos) return true;
  const std::string word(text.substr(first, text.find_last_not_of(in_numbers) + 1 - first));
  return is_month(word) || is_one_of(word, {"€", "£"}) || (first != 0 && is_one_of(word, {"e", "am", "pm"}));
}

}  // namespace

std::string csv_text(std::string_view text) {
  std::string cell = fmt::format("{}{}", would_be_converted(text) ? "'" : "", text);
  if (cell.find_first_of(",;|\t\"\r\n") == std::string::npos) return cell;
  std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
  csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
  return quoted;
}

std::string_view without_apostrophe(std::string_view cell) {
  return cell.starts_with('\'') && would_be_converted(cell.substr(1)) ? cell.substr(1) : cell;
}

std::string for_a_spreadsheet(const std::string& csv) {
  return is_ascii(csv) ? csv : fmt::format("\uFEFF{}", csv);
}

}  // namespace yoke::apps
