// Tidying, folding and decoding text.
#include "common/text.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include <iconv.h>
#include <utf8proc.h>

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

std::string folded(std::string_view text, accents marks) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (is_ascii(result)) return result;
  const int options = UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE |
                      (marks == accents::dropped ? UTF8PROC_STRIPMARK : 0);
  std::uint8_t* normal = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const std::uint8_t*>(text.data()), std::ssize(text),
                                 &normal, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, decltype(&std::free)> owner(normal, std::free);
  return size < 0 ? result : tidy(std::string(normal, normal + size));
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
}

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, folded(cell)) != 0;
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
