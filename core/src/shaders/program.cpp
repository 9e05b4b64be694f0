// Compiling and linking, and the driver's messages with the lines of the user's text.
#include "shaders/program.hpp"

#include <charconv>
#include <ranges>

#include <fmt/format.h>

namespace yoke::detail::opengl {
namespace {

std::string log_of(GLuint name, PFNGLGETSHADERIVPROC get, PFNGLGETSHADERINFOLOGPROC get_log) {
  GLint length = 0;
  get(name, GL_INFO_LOG_LENGTH, &length);
  std::string log(static_cast<std::size_t>(length) + 1, '\0');
  get_log(name, length + 1, &length, log.data());
  log.resize(static_cast<std::size_t>(length));
  return log;
}

// Mesa writes `0:12(3): error`, NVIDIA `0(12) : error` and others `ERROR: 0:12:`. `#line` would be simpler,
// but drivers disagree by one on what it means.
compile_error refusal_by_driver(std::string_view log, std::string_view text, std::size_t added_lines) {
  std::string renumbered;
  std::size_t first_error = 0;
  for (const auto each : std::views::split(log, '\n')) {
    std::string line(each.begin(), each.end());
    const std::size_t zero =
        line.starts_with("ERROR: ") || line.starts_with("WARNING: ") ? line.find(' ') + 1 : 0;
    if (const std::string opening = line.substr(zero, 2); opening == "0:" || opening == "0(") {
      const char* const digits = line.data() + zero + 2;
      std::size_t number = 0;
      const char* const end = std::from_chars(digits, line.data() + line.size(), number).ptr;
      if (number > added_lines) {
        number -= added_lines;
        line.replace(zero + 2, static_cast<std::size_t>(end - digits), std::to_string(number));
      }
      const bool is_warning = line.starts_with("WARNING") || line.find(": warning") != std::string::npos;
      if (first_error == 0 && !is_warning) first_error = number;
    }
    renumbered += line + '\n';
  }
  return does_not_compile(renumbered, text, first_error);
}

// `shown` is the text that the messages' lines are quoted from, after `added_lines` of `text`.
object compiled(GLenum stage, const std::string& text, std::string_view shown = {},
                std::size_t added_lines = 0) {
  object made(gl().create_shader(stage), gl().delete_shader);
  const char* const start = text.c_str();
  gl().shader_source(made.name(), 1, &start, nullptr);
  gl().compile_shader(made.name());
  GLint is_compiled = GL_FALSE;
  gl().get_shader(made.name(), GL_COMPILE_STATUS, &is_compiled);
  if (is_compiled != GL_FALSE) return made;
  throw refusal_by_driver(log_of(made.name(), gl().get_shader, gl().get_shader_log),
                          shown.empty() ? text : shown, added_lines);
}

}  // namespace

linked_program::linked_program(const fragment& text, const shader_source& source, bool driver_cuts_loops)
    : program_(gl().create_program(), gl().delete_program),
      probes_loops_(driver_cuts_loops && text.has_loops) {
  if (source.language == shading_language::glsl)
    compiled(GL_FRAGMENT_SHADER, text.plain, source.text,
             source.text.find("#line") == std::string::npos ? text.added_lines : 0);
  if (text.mismatch) throw does_not_suit(*text.mismatch);

  const GLuint name = program_.name();
  gl().attach_shader(name, compiled(GL_FRAGMENT_SHADER, text.whole(probes_loops_)).name());
  gl().attach_shader(name, compiled(GL_VERTEX_SHADER, text.vertex).name());
  for (const auto& [variable, output] : text.output_of)
    gl().bind_frag_data_location(name, static_cast<GLuint>(output), variable.c_str());
  gl().link_program(name);
  GLint is_linked = GL_FALSE;
  gl().get_program(name, GL_LINK_STATUS, &is_linked);
  if (is_linked == GL_FALSE)
    throw refusal_by_driver(log_of(name, gl().get_program, gl().get_program_log), "", 0);

  gl().use_program(name);
  uniforms_ = bind_uniforms(name, text, source);
  side_ = gl().get_uniform_location(name, side_uniform);
  check_errors("the program");
}

void linked_program::use(const shader_source& source) const {
  gl().use_program(program_.name());
  gl().uniform_float(side_, static_cast<float>(source.side));
  for (const uniform_slot& each : uniforms_) set_uniform(each, source.constants[each.constant]);
}

}  // namespace yoke::detail::opengl
