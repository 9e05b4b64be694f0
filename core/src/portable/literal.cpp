// Numbers and their types in device source.
#include "portable/literal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "portable/tokens.hpp"

namespace yoke::detail {
namespace {

// OpenCL C has no digit separators, and its `ll` may mean 128 bits.
std::string portable_number(std::string_view text) {
  std::string number(text);
  std::erase(number, '\'');
  const std::size_t doubled = std::min(number.find("ll"), number.find("LL"));
  if (doubled != std::string::npos) number.erase(doubled, 1);
  return number;
}

}  // namespace

std::string type_name(scalar_type type) {
  using enum scalar_type::family;
  if (type.kind == boolean) return "bool";
  if (type.kind == floating) return type.bytes == sizeof(float) ? "float" : "double";
  return fmt::format("{}int{}_t", type.kind == unsigned_integer ? "u" : "", type.bytes * CHAR_BIT);
}

std::string type_name(const type_spelling& type) {  // NOLINT(misc-no-recursion)
  if (type.number.bytes != 0) return type_name(type.number);
  if (type.inner == nullptr) return std::string(type.before);
  const std::string inner = type_name(*type.inner);
  return inner.empty() ? inner : fmt::format("{}{}{}", type.before, inner, type.after);
}

std::string alias_of(const type_spelling& type) {
  return fmt::format("yoke_class_{:x}", std::hash<std::string_view>()(type.in_cpp));
}

std::string line_mark_of(const definition& defined) {
  return defined.file.empty() ? "" : fmt::format("\n#line {} {:?}\n", defined.line, defined.file);
}

std::string with_the_hosts_types(std::string_view text, const definition& from) {
  const std::string mark = from.kind == definition::form::unit ? "" : line_mark_of(from);
  const std::vector<token> tokens = tokens_of(text);
  const auto text_at = [&](std::size_t at) { return at < tokens.size() ? tokens[at].text : ""; };
  std::string result;
  int parentheses = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto [kind, word] = tokens[at];
    if (word == "long" && text_at(at + 2) == "long" && tokens[at + 1].kind == token::sort::blank) continue;
    if (word == "char" && !from.has_signed_char && !text_at(at - 2).ends_with("signed"))
      result += "unsigned ";
    result += kind == token::sort::number ? portable_number(word) : word;
    parentheses += static_cast<int>(word == "(") - static_cast<int>(word == ")");
    if (word == ";" && parentheses == 0) result += mark;
  }
  return result;
}

std::string literal_of(const definition& constant) {
  if (constant.type.kind != scalar_type::family::floating) {
    return fmt::format("({}){:#x}ul", type_name(constant.type), constant.integer);
  }
  // NVIDIA's OpenCL does not take NAN and INFINITY as constants.
  if (std::isnan(constant.real)) return "(0.0f / 0.0f)";
  if (std::isinf(constant.real)) return constant.real < 0 ? "(-1.0f / 0.0f)" : "(1.0f / 0.0f)";
  // fmt writes hexadecimal through printf, and so with the locale's decimal comma.
  std::array<char, 32> digits{};
  std::to_chars(digits.begin(), digits.end(), std::abs(constant.real), std::chars_format::hex);
  return fmt::format("{}0x{}{}", std::signbit(constant.real) ? "-" : "", digits.data(),
                     constant.type.bytes == sizeof(float) ? "f" : "");
}

}  // namespace yoke::detail
