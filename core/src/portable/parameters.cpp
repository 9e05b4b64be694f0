// Reading a kernel's parameter list.
#include "portable/parameters.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "portable/tokens.hpp"

namespace yoke::detail {
namespace {

argument_kind kind_declared_by(std::span<const token> declaration) {
  static constexpr std::array integers{"char",    "uchar",    "short",   "ushort",   "int",     "uint",
                                       "long",    "ulong",    "int8_t",  "uint8_t",  "int16_t", "uint16_t",
                                       "int32_t", "uint32_t", "int64_t", "uint64_t", "size_t",  "unsigned"};
  const auto has = [&](std::string_view word) {
    return std::ranges::count(declaration, word, &token::text) != 0;
  };
  if (has("*") || has("[")) return argument_kind::array;
  if (has("float") || has("double")) return argument_kind::real;
  return std::ranges::any_of(integers, has) ? argument_kind::integer : argument_kind::other;
}

}  // namespace

std::vector<argument_kind> parameter_kinds(std::string_view text, std::string_view entry) {
  std::vector<token> tokens = tokens_of(text);
  std::erase_if(tokens, [](const token& each) { return each.kind == token::sort::blank; });
  auto at = std::ranges::search(tokens, std::array<std::string_view, 2>{entry, "("}, {}, &token::text).end();

  std::vector<argument_kind> kinds;
  while (at != tokens.end()) {
    const auto end = std::find_if(at, tokens.end(),
                                  [](const token& each) { return each.text == "," || each.text == ")"; });
    kinds.push_back(kind_declared_by({at, end}));
    at = end == tokens.end() || end->text == ")" ? tokens.end() : end + 1;
  }
  return kinds;
}

}  // namespace yoke::detail
