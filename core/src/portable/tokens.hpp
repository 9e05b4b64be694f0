// Cutting C-like text into tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::detail {

struct token {
  enum class sort : std::uint8_t { word, number, blank, other };  // a comment is blank, a string is other

  sort kind = sort::other;
  std::string_view text;
};

/// The tokens' texts add up to `text`. `::` is one token, and any other punctuation is one for each
/// character.
[[nodiscard]] std::vector<token> tokens_of(std::string_view text);

void replace_all(std::string& text, std::string_view old, std::string_view next);

}  // namespace yoke::detail
