// Looking through a kernel's words for whatever has the type `double`.
#include "analysis/doubles.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include "analysis/declarations.hpp"
#include "analysis/preprocessor.hpp"
#include "portable/library.hpp"

namespace yoke::detail {
namespace {

bool is_real_literal(std::string_view word) {
  const bool is_hexadecimal = word.starts_with("0x") || word.starts_with("0X");
  return is_literal_number(word) &&
         word.find_first_of(is_hexadecimal ? "pP" : ".eE") != std::string_view::npos;
}

std::optional<number_type> number_named(std::string_view word) {
  if (is_one_of(word, {"unsigned", "signed"}) || (word.ends_with("_t") && word.find("int") <= 1))
    return number_type_of<int>;
  const std::optional<declared_type> type = built_in_type(word, backend::opencl);
  return type && !type->layout.numbers.empty() ? std::optional(type->layout.numbers[0]) : std::nullopt;
}

bool names_a_double(std::string_view word) {
  const bool is_a_constant =
      word.starts_with("DBL_") || word == "HUGE_VAL" ||
      is_one_of(word, {"M_E", "M_LOG2E", "M_LOG10E", "M_LN2", "M_LN10", "M_PI", "M_PI_2", "M_PI_4", "M_1_PI",
                       "M_2_PI", "M_2_SQRTPI", "M_SQRT2", "M_SQRT1_2"});
  return is_a_constant || number_named(word) == number_type_of<double>;
}

// A literal that is at once made a `float` is no reason to leave a device out.
bool is_double_literal_at(word_span words, std::size_t at) {
  if (!is_real_literal(words[at]) || words[at].find_last_of("fFhH") == words[at].size() - 1) return false;
  const bool is_cast = word_at(words, at - 1) == ")" && word_at(words, at - 2) == "float";
  const bool initialises =
      word_at(words, at - 1) == "=" && word_at(words, at - 3) == "float" && word_at(words, at + 1) == ";";
  return !is_cast && !initialises;
}

// The names that are declared with an integer type, and nowhere with `float`.
std::set<std::string_view> integer_names(word_span words) {
  std::set<std::string_view> integers{"global_id", "global_size", "local_id",
                                      "group_id",  "group_size",  "group_count"};
  std::set<std::string_view> reals;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::optional<number_type> type = number_named(words[at]);
    if (!type) continue;
    std::size_t name = at + 1;
    while (is_one_of(word_at(words, name), {"*", "const", ","})) ++name;
    (type->kind == number_type::family::floating ? reals : integers)
        .insert({words[at], word_at(words, name)});
  }
  std::erase_if(integers, [&](std::string_view name) { return reals.contains(name); });
  return integers;
}

bool is_integer_expression(word_span words, const std::set<std::string_view>& integers) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (is_one_of(word_at(words, at + 1), {".", "->"})) continue;
    if (is_real_literal(words[at]) || (is_name(words[at]) && !integers.contains(words[at]))) return false;
    const bool is_call = words[at] == "(" && is_name(word_at(words, at - 1));
    if (words[at] == "[" || is_call) at = partner_of(words, at);
  }
  return true;
}

}  // namespace

bool computes_in_double(const source_code& source) {
  const word_list words =
      preprocess(source.text, {.backend = backend::opencl, .has_double = false}, false).words;
  const std::set<std::string_view> integers = integer_names(words);
  const auto is_integer = [&](word_span argument) { return is_integer_expression(argument, integers); };
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool widens = source.is_dialect() && widens_integers(words[at]) && word_at(words, at + 1) == "(";
    if (names_a_double(words[at]) || is_double_literal_at(words, at) ||
        (widens && std::ranges::any_of(split_at(inside(words, at + 1), ","), is_integer)))
      return true;
  }
  return false;
}

}  // namespace yoke::detail
