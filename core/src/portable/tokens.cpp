// The tokeniser. It uses no locale.
#include "portable/tokens.hpp"

#include <algorithm>
#include <cstddef>

namespace yoke::detail {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_letter(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::size_t number_length(std::string_view text) {
  const auto continues = [&](std::size_t at) {
    const char c = text[at];
    const bool after_exponent = std::string_view("eEpP").find(text[at - 1]) != std::string_view::npos;
    return is_word_letter(c) || c == '.' || c == '\'' || (after_exponent && (c == '+' || c == '-'));
  };
  std::size_t length = 1;
  while (length < text.size() && continues(length)) ++length;
  return length;
}

std::size_t quoted_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text.front() && text[at] != '\n') at += text[at] == '\\' ? 2U : 1U;
  return at + 1;
}

token first_token(std::string_view text) {
  using enum token::sort;
  const char first = text.front();
  if (blanks.find(first) != std::string_view::npos)
    return {blank, text.substr(0, text.find_first_not_of(blanks))};
  if (text.starts_with("//")) return {blank, text.substr(0, text.find('\n'))};
  if (text.starts_with("/*")) return {blank, text.substr(0, std::min(text.find("*/", 2), text.size()) + 2)};
  if (is_digit(first) || (first == '.' && text.size() > 1 && is_digit(text[1])))
    return {number, text.substr(0, number_length(text))};
  if (is_word_letter(first)) return {word, {text.begin(), std::ranges::find_if_not(text, is_word_letter)}};
  if (first == '"' || first == '\'') return {other, text.substr(0, quoted_length(text))};
  return {other, text.substr(0, text.starts_with("::") ? 2 : 1)};
}

}  // namespace

void replace_all(std::string& text, std::string_view old, std::string_view next) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + next.size()))
    text.replace(at, old.size(), next);
}

std::vector<token> tokens_of(std::string_view text) {
  std::vector<token> tokens;
  while (!text.empty()) text.remove_prefix(tokens.emplace_back(first_token(text)).text.size());
  return tokens;
}

}  // namespace yoke::detail
