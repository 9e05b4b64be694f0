// A shader in either language as GLSL for the driver, with how its names are bound.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/detail/shader.hpp>
#include <yoke/core/error.hpp>

#include "shaders/globals.hpp"

namespace yoke::detail::opengl {

/// The uniform that Yoke adds, which holds the textures' side.
constexpr const char* side_uniform = "yoke_side";

struct fragment {
  /// The user's text, with a `#version` in front if `added_lines` is 1. Its messages are the ones shown.
  std::string plain;
  std::size_t added_lines = 0;

  /// Where its `#version` ends, and the body of a `main` that zeroes the outputs and calls the entry.
  std::size_t version_end = 0;
  std::string main_body;
  std::string vertex;

  std::map<std::string, std::size_t> input_of;          ///< By sampler; the first one for an array.
  std::map<std::string, std::size_t> output_of;         ///< By `out` variable.
  std::map<std::string, std::string> own_name_of;       ///< By uniform, for one that a translation renamed.
  std::map<std::string, std::size_t> declared_lengths;  ///< By constant, for arrays.
  std::set<std::string> with_defaults;                  ///< Uniforms that need no constant.
  std::set<std::string> undeclared;                     ///< Constants that no uniform is declared for.
  std::set<std::size_t> written;                        ///< Outputs.

  bool has_rectangles = false;  ///< Its samplers take coordinates in texels.
  bool has_loops = false;
  bool discards = false;

  /// Both wait until the text has compiled, since a syntax error explains more.
  std::optional<std::string> mismatch;
  std::vector<std::string> warnings;

  void refuse(std::string cause) {
    if (!mismatch) mismatch = std::move(cause);
  }

  /// A driver lists every member of a structure that is used, and HLSL's constants become one structure.
  [[nodiscard]] bool is_read(std::string_view uniform) const;

  /// The text to link. With `probes_loops`, a texel whose loops were cut short gets the depth 0, and any
  /// other 1.
  [[nodiscard]] std::string whole(bool probes_loops) const;
};

[[nodiscard]] fragment fragment_from_glsl(const shader_source& source);

/// For both languages: `text` with its entry, its inputs from the vertex stage and its outputs.
[[nodiscard]] fragment fragment_around(std::string_view text, std::string_view entry, std::size_t outputs);

/// For both languages: numbers the samplers, and compares them and the uniforms with the model.
void bind_globals(const std::vector<global>& samplers, const std::vector<global>& uniforms,
                  const shader_source& source, fragment& made);

/// Throws `placement_error`, which says what to install.
void require_hlsl_tools();

/// Throws `compile_error`, or as `require_hlsl_tools` does.
[[nodiscard]] fragment fragment_from_hlsl(const shader_source& source);

/// With effect syntax and default values rewritten, on the same lines. Throws `argument_error`.
[[nodiscard]] std::string without_effect_syntax(std::string_view hlsl,
                                                const std::vector<shader_constant>& constants);

/// With its macros expanded, and the arithmetic that glslang would get wrong rewritten. Lines are not kept.
[[nodiscard]] std::string with_mended_arithmetic(std::string_view hlsl);

/// A compiler's `log`, and then the `line` of `text`, counted from 1, if there is one.
[[nodiscard]] compile_error does_not_compile(std::string_view log, std::string_view text, std::size_t line);

[[nodiscard]] signature_mismatch does_not_suit(std::string_view cause);

}  // namespace yoke::detail::opengl
