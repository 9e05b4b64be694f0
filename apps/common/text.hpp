// Text as people type it: padded, in any letter case, in any encoding.
#pragma once

#include <charconv>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace yoke::apps {

/// Without blanks at the ends, and with one space for each run of them. A no-break space is a blank too.
[[nodiscard]] std::string tidy(std::string_view text);

/// Removes the first line from a text that is not empty, and returns it with its end, of any system.
std::string_view take_line(std::string_view& text);

enum class accents : bool { kept, dropped };

/// For comparing: in lower case and Unicode's form NFKC. Of text that is not UTF-8, only A to Z are changed.
[[nodiscard]] std::string folded(std::string_view text, accents marks = accents::kept);

[[nodiscard]] bool is_ascii(std::string_view text);

/// In any letter case. The words are `folded` already.
[[nodiscard]] bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words);

/// A cell in quotes for a message: on one line, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// "1 job", or "2 jobs".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

struct decoded {
  std::string utf8;  ///< Up to the first byte that is not valid.
  bool is_whole = false;
};

/// Throws `std::invalid_argument` for an encoding that iconv does not know.
[[nodiscard]] decoded decode(std::string bytes, const std::string& encoding);

/// Throws `cell_error`, which begins with `what`, unless the name is UTF-8 with no control character.
void check_name(std::string_view what, std::string_view name);

/// Nothing unless the whole text is one number of that type.
template <class Number>
[[nodiscard]] std::optional<Number> number_from(std::string_view text) {
  Number value{};
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  if (failure != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

}  // namespace yoke::apps
