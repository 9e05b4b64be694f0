// Direct3D 9's effect syntax, which glslang does not read, and default values, which it drops.
#include <algorithm>

#include <fmt/format.h>

#include <yoke/core/detail/ascii.hpp>

#include "portable/tokens.hpp"
#include "shaders/fragment.hpp"

namespace yoke::detail::opengl {
namespace {

// A text whose words can be changed while its directives, comments and line ends stay.
class editable_text {
 public:
  explicit editable_text(std::string_view text) {
    bool is_directive = false;
    for (const auto& [kind, own] : tokens_of(text)) {
      if (kind != token::sort::blank) {
        is_directive = is_directive || own == "#";
        if (!is_directive) {
          words_.emplace_back(own);
          places_.push_back(pieces_.size());
        }
      } else if (!own.starts_with("/*") && own.find('\n') != std::string_view::npos) {
        is_directive = is_directive && pieces_.back() == "\\";
      }
      pieces_.emplace_back(own);
    }
  }

  [[nodiscard]] const word_list& words() const noexcept { return words_; }
  [[nodiscard]] std::string& at(std::size_t word) { return pieces_[places_[word]]; }
  [[nodiscard]] std::string text() const { return fmt::to_string(fmt::join(pieces_, "")); }

  void erase(std::size_t first, std::size_t last) {
    for (; first <= last && first < words_.size(); ++first) at(first).clear();
  }

  void erase_qualifier(const global& own, std::string_view qualifier) {
    for (std::size_t i = own.first; i < own.first + own.qualifiers.size(); ++i) {
      if (words_[i] == qualifier) at(i).clear();
    }
  }

 private:
  std::vector<std::string> pieces_;
  word_list words_;
  std::vector<std::size_t> places_;
};

void check_sampler_state(word_span statement, const global& sampler) {
  for (std::size_t at = 2; at < statement.size(); ++at) {
    const std::string state = ascii_lower_case(statement[at - 2]);
    const bool matters = is_one_of(state, {"addressu", "addressv", "filter", "magfilter", "minfilter"});
    if (!matters || statement[at - 1] != "=" ||
        is_one_of(ascii_lower_case(statement[at]), {"clamp", "point", "none", "min_mag_mip_point"}))
      continue;
    throw does_not_suit(fmt::format("{} asks for {} = {}, but every sampler is POINT and CLAMP", sampler.name,
                                    statement[at - 2], statement[at]));
  }
}

}  // namespace

std::string without_effect_syntax(std::string_view hlsl, const std::vector<shader_constant>& constants) {
  editable_text text(hlsl);
  const word_span words = text.words();
  const std::vector<global> globals = globals_in(words);
  const auto is_given = [&](const global& own) {
    return std::ranges::any_of(
        constants, [&](const shader_constant& each) { return variable_of(each.name) == own.name; });
  };
  const bool has_direct3d_9_reads =
      std::ranges::any_of(words, [](auto& word) { return is_one_of(word, {"tex2D", "tex2Dlod"}); });
  for (const global& each : globals) {
    if (each.type == "()" || each.is("static")) continue;
    const word_span statement = words.subspan(each.first, std::min(each.last, words.size()) - each.first);
    const auto needs_a_constant = [&](const global& other) {
      return other.type != "()" && other.first == each.first && (is_given(other) || !other.has_value);
    };
    if (is_one_of(each.type, {"texture", "texture2D", "Texture", "technique"}) ||
        (each.type == "Texture2D" && has_direct3d_9_reads)) {
      text.erase(each.first, each.last);
    } else if (ascii_lower_case(each.type).starts_with("sampler")) {
      check_sampler_state(statement, each);
      const auto state =
          std::ranges::find_if(statement, [](auto& word) { return is_one_of(word, {"=", "{", "<"}); });
      text.erase(each.first + static_cast<std::size_t>(state - statement.begin()), each.last - 1);
    } else if (std::ranges::any_of(globals, needs_a_constant)) {
      text.erase_qualifier(each, "const");  // in HLSL it is still a uniform
    } else if (!each.is_in_block && !text.at(each.first).starts_with("static ")) {
      text.erase_qualifier(each, "uniform");
      text.erase_qualifier(each, "extern");
      text.at(each.first).insert(0, "static ");
    }
  }
  return text.text();
}

}  // namespace yoke::detail::opengl
