// Rewriting the arithmetic of HLSL that glslang computes wrongly.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "portable/tokens.hpp"
#include "shaders/fragment.hpp"

namespace yoke::detail::opengl {
namespace {

// glslang folds constants' remainders and roundings wrongly, which a factor that is no constant prevents.
constexpr std::string_view helpers = R"(
  static int yoke_one = 1;
  float4 yoke_lit(float l, float h, float m) { return float4(1, max(l, 0), min(l, h) < 0 ? 0 : pow(h, m), 1); }
)";
constexpr auto mended_intrinsics = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"fmod", "(x, y) fmod((x) * yoke_one, y)"},
    {"round", "(x) round((x) * yoke_one)"},
    {"ldexp", "(x, y) ((x) * exp2(y))"},
    {"lit", "(l, h, m) yoke_lit(l, h, m)"},
});

word_list with_mended_intrinsics(std::string_view hlsl) {
  const std::vector<global> own = globals_in(words_of_shader(hlsl));
  std::string text(helpers);
  for (const auto& [name, definition] : mended_intrinsics) {
    if (std::ranges::count(own, name, &global::name) == 0)
      text += fmt::format("#define {}{}\n", name, definition);
  }
  return words_of_shader(text.append(hlsl));
}

// Array lengths, cases and the whole constants that they may use have to stay constant.
void mend_remainders(word_list& words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] == "[") {
      at = partner_of(words, at);
    } else if (words[at] == "case" ||
               (words[at] == "const" && is_one_of(word_at(words, at + 1), {"int", "uint"}))) {
      while (at < words.size() && !is_one_of(words[at], {":", ";", "{"})) ++at;
    } else if (words[at] == "%") {
      words[at] = "* yoke_one %";
    }
  }
}

// The `a.b[i]` that ends before `end`. Nothing if it could have a side effect.
word_span target_before(word_span words, std::size_t end) {
  std::size_t first = end - 1;
  while (word_at(words, first) == "]" || word_at(words, first - 1) == ".")
    first = words[first] == "]" ? std::min(partner_of(words, first), first) - 1 : first - 2;
  if (!is_name(word_at(words, first))) return {};
  const word_span target = words.subspan(first, end - first);
  const auto has_effect = [](const std::string& word) {
    return is_one_of(word, {"++", "--"}) || word.find('=') != std::string::npos;
  };
  const auto is_call = [](const std::string& word, const std::string& next) {
    return is_name(word) && next == "(";
  };
  return std::ranges::any_of(target, has_effect) ||
                 std::ranges::adjacent_find(target, is_call) != target.end()
             ? word_span()
             : target;
}

// In `i *= 0.5`, glslang converts the 0.5 to the type of `i` first, so it becomes `i = i * (0.5)`.
void mend_assignments(word_list& words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!is_one_of(words[at], {"+=", "-=", "*=", "/=", "%="})) continue;
    const word_span target = target_before(words, at);
    if (target.empty()) continue;
    std::size_t end = at;
    for (int choices = 0; end < words.size() && !is_one_of(words[end], {";", ",", ")", "]"}); ++end) {
      if (words[end] == "?") ++choices;
      if (words[end] == ":" && --choices < 0) break;
      if (is_one_of(words[end], {"(", "["})) end = partner_of(words, end);
    }
    words[at] = fmt::format("= {} {}", fmt::join(target, " "), words[at].front());
    words.insert(words.begin() + static_cast<std::ptrdiff_t>(std::min(end, words.size())), ")");
    words.insert(words.begin() + static_cast<std::ptrdiff_t>(at + 1), "(");
  }
}

bool is_matrix_type(std::string_view word) {
  return (word.starts_with("float") || word.starts_with("half")) && word.size() > 6 &&
         is_literal_number(word.substr(word.size() - 3)) && word[word.size() - 2] == 'x';
}

// A wrong product of two constant matrices would be folded, and so go unseen in the SPIR-V.
void keep_matrices_variable(word_list& words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!is_matrix_type(words[at])) continue;
    if (word_at(words, at - 1) == "const") words[at - 1].clear();
    if (word_at(words, at + 1) != "(" || partner_of(words, at + 1) == words.size()) continue;
    words[at].insert(0, "(yoke_one * ");
    words.insert(words.begin() + static_cast<std::ptrdiff_t>(partner_of(words, at + 1) + 1),
                 " )");  // no bracket to `partner_of`
  }
}

}  // namespace

std::string with_mended_arithmetic(std::string_view hlsl) {
  word_list words = with_mended_intrinsics(hlsl);
  mend_remainders(words);
  mend_assignments(words);
  keep_matrices_variable(words);
  std::string text;
  for (const std::string& each : words) text += each + (each == ";" ? '\n' : ' ');
  replace_all(text, " # INF", "#INF");
  return text;
}

}  // namespace yoke::detail::opengl
