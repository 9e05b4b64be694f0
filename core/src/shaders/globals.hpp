// What a shader declares outside its functions. A driver tells neither the order nor the unused ones.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/words.hpp"

namespace yoke::detail::opengl {

struct global {
  word_list qualifiers;
  std::string type;  ///< `technique` for one of HLSL's, and `()` for a function.
  std::string name;
  bool is_array = false;
  std::size_t elements = 1;  ///< 0 if only a compiler can tell.
  bool has_value = false;
  bool is_in_block = false;             ///< In a `cbuffer`.
  std::optional<std::size_t> location;  ///< From GLSL's `layout`.
  std::size_t first = 0;  ///< The words of its whole statement, with `last`. A function's begins at its `(`.
  std::size_t last = 0;

  [[nodiscard]] bool is(std::string_view qualifier) const noexcept { return contains(qualifiers, qualifier); }
};

/// The `s` of `s.a` or `s[1]`.
[[nodiscard]] inline std::string variable_of(const std::string& uniform) {
  return uniform.substr(0, uniform.find_first_of(".["));
}

/// With its macros expanded, for that version of GLSL.
[[nodiscard]] word_list words_of_shader(std::string_view text, int version = 0);

/// In the order of the text, which need not compile. Members of HLSL's `cbuffer`s count too.
[[nodiscard]] std::vector<global> globals_in(word_span words);

}  // namespace yoke::detail::opengl
