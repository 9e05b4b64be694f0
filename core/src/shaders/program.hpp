// A shader that is linked in one context, with its uniforms.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "shaders/api.hpp"
#include "shaders/fragment.hpp"

namespace yoke::detail::opengl {

struct uniform_type;

/// A uniform that a constant sets.
struct uniform_slot {
  GLint location = -1;
  GLsizei elements = 1;
  const uniform_type* type = nullptr;
  std::size_t constant = 0;
};

/// Gives each sampler its input, and finds each other uniform's constant. Throws `argument_error`.
[[nodiscard]] std::vector<uniform_slot> bind_uniforms(GLuint program, const fragment& text,
                                                      const shader_source& source);

/// Throws `argument_error` for a whole number that its uniform cannot hold.
void set_uniform(const uniform_slot& slot, const shader_constant& constant);

class linked_program {
 public:
  /// Throws `compile_error` or `argument_error`.
  linked_program(const fragment& text, const shader_source& source, bool driver_cuts_loops);

  /// `source` may differ from the constructor's in its side and its constants' values.
  void use(const shader_source& source) const;

  [[nodiscard]] bool probes_loops() const noexcept { return probes_loops_; }

  bool has_drawn = false;

 private:
  object program_;
  bool probes_loops_;
  std::vector<uniform_slot> uniforms_;
  GLint side_ = -1;
};

}  // namespace yoke::detail::opengl
