// Tidying, folding and decoding text.
#include "common/text.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <memory>

#include <iconv.h>

#include "common/data_error.hpp"

namespace yoke::apps {

std::string tidy(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00A0";
  std::string result;
  bool after_blank = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_wide_blank = text.substr(at).starts_with(no_break_space);
    if (is_wide_blank || std::isspace(static_cast<unsigned char>(text[at])) != 0) {
      at += is_wide_blank ? 1 : 0;
      after_blank = !result.empty();
      continue;
    }
    if (after_blank) result += ' ';
    after_blank = false;
    result += text[at];
  }
  return result;
}

std::string_view take_line(std::string_view& text) {
  std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
  if (text.substr(end - 1).starts_with("\r\n")) ++end;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end);
  return line;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, lower_case(cell)) != 0;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

decoded decode(std::string bytes, const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw std::invalid_argument(
        fmt::format("unknown encoding {}; `iconv -l` lists them", in_quotes(encoding)));
  }
  const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);

  constexpr std::size_t most_bytes_a_letter = 4;
  std::string utf8(bytes.size() * most_bytes_a_letter, '\0');
  char* from = bytes.data();
  char* to = utf8.data();
  std::size_t unread = bytes.size();
  std::size_t room = utf8.size();
  iconv(converter.get(), &from, &unread, &to, &room);
  utf8.resize(utf8.size() - room);
  return {std::move(utf8), unread == 0};
}

void check_name(std::string_view what, std::string_view name) {
  if (!decode(std::string(name), "UTF-8").is_whole) {
    throw cell_error(fmt::format("{} {} is not UTF-8; give the file's --encoding, such as windows-1252", what,
                                 in_quotes(name)));
  }
  if (std::ranges::any_of(name, [](unsigned char letter) { return std::iscntrl(letter) != 0; }))
    throw cell_error(fmt::format("{} {} holds a control character", what, in_quotes(name)));
}

}  // namespace yoke::apps
