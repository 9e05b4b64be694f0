// A recursive filter over textures, written directly in OpenGL.
#pragma once

#include <cstddef>

#include "peers/filters.hpp"

namespace yoke::bench::peers {

/// y = a x + b (y_before, one texel to the left), clamped at the edge.
constexpr const char* filter_shader = R"(#version 120
  uniform sampler2D x;
  uniform sampler2D y_before;
  uniform vec3 k;  // a, b, and a texel's width
  void main() {
    vec2 at = gl_TexCoord[0].xy;
    gl_FragData[0] = k.x * texture2D(x, at) + k.y * texture2D(y_before, at - vec2(k.z, 0.0));
  })";

/// On the first card, or in software. It makes a context current on this thread, for the rest of the process.
[[nodiscard]] filter_loop filter_in_opengl(bool is_on_a_card, std::size_t side);

}  // namespace yoke::bench::peers
