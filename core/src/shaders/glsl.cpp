// Reading a GLSL shader's interface, and writing the `main` and the vertex shader that go with it.
#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "portable/tokens.hpp"
#include "shaders/fragment.hpp"

namespace yoke::detail::opengl {
namespace {

// The default is 110, in which only some drivers convert an int to a float or take `1.0f`.
constexpr int assumed_version = 120;

struct version_line {
  int number = assumed_version;
  std::size_t end = 0;  // 0 if there is none
};

version_line version_of(std::string_view text) {
  std::vector<token> all = tokens_of(text);
  std::erase_if(all, [](const token& each) { return each.kind == token::sort::blank; });
  version_line found;
  if (all.size() < 3 || all[0].text != "#" || all[1].text != "version") return found;
  const std::string_view number = all[2].text;
  std::from_chars(number.begin(), number.end(), found.number);
  const token& last =
      all.size() > 3 && is_one_of(all[3].text, {"core", "compatibility", "es"}) ? all[3] : all[2];
  found.end = static_cast<std::size_t>(last.text.end() - text.begin());
  return found;
}

bool is_sampler(const global& each) {
  return each.is("uniform") && (each.type.starts_with("sampler") || each.type.find("sampler") == 1);
}

bool defines(const std::vector<global>& globals, std::string_view function) {
  return std::ranges::any_of(globals,
                             [&](const global& each) { return each.type == "()" && each.name == function; });
}

// What each output is called, by its number; and whether only the compiler knows which are written.
struct output_names {
  std::map<std::size_t, std::string> written;
  bool is_open = false;
};

output_names declared_outputs(const std::vector<global>& globals, fragment& made) {
  output_names found;
  std::size_t next = 0;
  for (const global& each : globals) {
    if (!each.is("out")) continue;
    if (each.type != "vec4") made.refuse(fmt::format("the output {} must be four floats", each.name));
    if (each.elements == 0) made.refuse(fmt::format("give the length of {} as a plain number", each.name));
    next = made.output_of[each.name] = each.location.value_or(next);
    for (std::size_t i = 0; i < std::min<std::size_t>(each.elements, 64); ++i)
      found.written[next++] = each.is_array ? fmt::format("{}[{}]", each.name, i) : each.name;
  }
  return found;
}

output_names built_in_outputs(word_span words, std::size_t outputs, fragment& made) {
  if (contains(words, "gl_FragColor")) {
    if (outputs != 1)
      made.refuse(fmt::format("NumOutput is {}, so write gl_FragData[i], not gl_FragColor", outputs));
    return {{{0, "gl_FragColor"}}};
  }
  output_names found;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] != "gl_FragData") continue;
    if (const std::optional<std::int64_t> index = value_of(inside(words, at + 1))) {
      found.written[static_cast<std::size_t>(*index)] = fmt::format("gl_FragData[{}]", *index);
    } else {
      found.is_open = true;
    }
  }
  for (std::size_t i = 0; found.is_open && i < outputs; ++i)
    found.written[i] = fmt::format("gl_FragData[{}]", i);
  return found;
}

// OpenGL leaves what a shader does not write undefined, so every output is zeroed first.
void add_outputs(word_span words, const std::vector<global>& globals, std::size_t outputs, fragment& made) {
  output_names found = declared_outputs(globals, made);
  if (found.written.empty()) found = built_in_outputs(words, outputs, made);
  if (found.written.empty()) {
    made.refuse("it writes no output");
    return;
  }
  if (const std::size_t last = found.written.rbegin()->first; last >= outputs)
    made.refuse(fmt::format("it writes output {}, counted from 0, and NumOutput is {}", last, outputs));
  for (std::size_t i = 0; i < outputs; ++i) {
    if (const auto own = found.written.find(i); own != found.written.end()) {
      made.main_body += fmt::format("  {} = vec4(0.0);\n", own->second);
      made.written.insert(i);
    } else {
      made.warnings.push_back(fmt::format("it never writes output {}, counted from 0", i));
    }
  }
}

// The quad's corners are those of the textures. A shader with no gl_TexCoord may name one input of its own.
std::string vertex_shader(word_span words, const std::vector<global>& globals, int version, fragment& made) {
  std::string text = version >= 150 ? fmt::format("#version {} compatibility\n", version) : "#version 130\n";
  std::string own_input;
  for (const global& each : globals) {
    if ((!each.is("in") && !each.is("varying")) || each.name.starts_with("gl_")) continue;
    if (std::ranges::count(words, each.name) == 1) continue;
    if (!own_input.empty() || each.type != "vec2" || each.is_array || each.is("flat")) {
      made.refuse(fmt::format(
          "nothing gives the input {} a value; read gl_TexCoord[0], gl_FragCoord or one vec2 of your own",
          each.name));
      break;
    }
    if (each.location)
      text += fmt::format("#extension GL_ARB_separate_shader_objects : enable\nlayout(location = {}) ",
                          *each.location);
    text += fmt::format("{}out vec2 {};\n", each.is("noperspective") ? "noperspective " : "", each.name);
    own_input = fmt::format("  {} = yoke_at.xy;\n", each.name);
  }
  text += fmt::format(
      "uniform float {};\nvoid main() {{\n  vec2 yoke_corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
      "  gl_Position = vec4(2.0 * yoke_corner - 1.0, 0.0, 1.0);\n  vec4 yoke_at = vec4(yoke_corner * {}, "
      "0.0, 1.0);\n{}",
      side_uniform, made.has_rectangles ? side_uniform : "1.0", own_input);
  for (int i = 0; i < (contains(words, "gl_TexCoord") ? 8 : 0); ++i)
    text += fmt::format("  gl_TexCoord[{}] = yoke_at;\n", i);
  return text + "}\n";
}

}  // namespace

fragment fragment_around(std::string_view text, std::string_view entry, std::size_t outputs) {
  const version_line version = version_of(text);
  const word_list words = words_of_shader(text, version.number);
  const std::vector<global> globals = globals_in(words);

  fragment made;
  const std::string head = version.end != 0 ? std::string(text.substr(0, version.end))
                                            : fmt::format("#version {}\n", version.number);
  made.plain = head + std::string(text.substr(version.end));
  made.added_lines = version.end != 0 ? 0 : 1;
  made.version_end = head.size();
  made.has_loops = contains(words, "for") || contains(words, "while");
  made.discards = contains(words, "discard");
  made.has_rectangles = std::ranges::any_of(
      globals, [](const global& each) { return is_sampler(each) && each.type.ends_with("Rect"); });

  if (version.number == 100 || (version.number >= 300 && version.number <= 320))
    made.refuse("it is for OpenGL ES, whose precision is not that of floats; give a desktop #version");
  for (const char* each : {"gl_Color", "gl_SecondaryColor", "gl_FogFragCoord"}) {
    if (contains(words, each)) made.refuse(fmt::format("nothing gives the input {} a value", each));
  }
  if (std::ranges::any_of(globals,
                          [](const global& each) { return each.type == "buffer" || each.is("buffer"); }))
    made.refuse("nothing gives a storage buffer its values; read a sampler or a uniform");
  const bool has_main = defines(globals, "main");
  if (!has_main && (entry.empty() || !defines(globals, entry)))
    made.refuse(entry.empty() || entry == "main" ? "it has no function main"
                                                 : fmt::format("it has no function main or {}", entry));
  add_outputs(words, globals, outputs, made);
  made.main_body += fmt::format("  {}();\n", has_main ? "yoke_main" : entry);
  made.vertex = vertex_shader(words, globals, version.number, made);
  return made;
}

fragment fragment_from_glsl(const shader_source& source) {
  fragment made = fragment_around(source.text, source.entry, source.outputs);
  std::vector<global> samplers;
  std::vector<global> uniforms;
  for (const global& each : globals_in(words_of_shader(source.text, version_of(source.text).number))) {
    if (!each.is("uniform")) continue;
    (is_sampler(each) ? samplers : uniforms).push_back(each);
    if (each.has_value) made.with_defaults.insert(each.name);
  }
  bind_globals(samplers, uniforms, source, made);
  return made;
}

}  // namespace yoke::detail::opengl
