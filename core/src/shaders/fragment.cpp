// What shaders of both languages share: the text to link, the match with a model, and the errors.
#include "shaders/fragment.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

namespace yoke::detail::opengl {

bool fragment::is_read(std::string_view uniform) const {
  if (own_name_of.empty()) return true;
  const std::string_view member = uniform.substr(0, uniform.find_first_of(".[", uniform.find('.') + 1));
  for (std::size_t at = 0; (at = plain.find(member, at)) != std::string::npos;) {
    at += member.size();
    if (plain[at] < '0' || plain[at] > '9') return true;
  }
  return false;
}

// llvmpipe silently ends all of a texel's loops after 65,535 turns together, so one more loop tells. The
// compiler cannot unroll it, since it does not know that gl_FragCoord.w is 1. A discarded texel has no depth.
std::string fragment::whole(bool probes_loops) const {
  constexpr std::string_view probe =
      "#define YOKE_PROBE float yoke_turns = 0.0; while (yoke_turns < 1.5 * gl_FragCoord.w) ++yoke_turns;\n"
      "#define discard do { YOKE_PROBE if (yoke_turns > 1.5) discard; } while (false)\n";
  return fmt::format("{}\n#define main yoke_main\n{}{}\n#undef main\nvoid main() {{\n{}{}}}\n",
                     plain.substr(0, version_end), probes_loops ? probe : "", plain.substr(version_end),
                     main_body, probes_loops ? "  YOKE_PROBE gl_FragDepth = float(yoke_turns > 1.5);\n" : "");
}

void bind_globals(const std::vector<global>& samplers, const std::vector<global>& uniforms,
                  const shader_source& source, fragment& made) {
  std::size_t inputs = 0;
  std::vector<std::string_view> names;
  for (const global& each : samplers) {
    if (each.elements == 0) made.refuse(fmt::format("give the length of {} as a plain number", each.name));
    if (!made.input_of.emplace(each.name, inputs).second) continue;
    inputs += each.elements;
    names.push_back(each.name);
  }
  if (inputs < source.inputs) {
    made.refuse(fmt::format("NumInput is {}, and it declares samplers for {}{}{}", source.inputs, inputs,
                            names.empty() ? "" : ": ", fmt::join(names, ", ")));
  }
  for (const global& each : uniforms) {
    if (each.is_array && each.elements != 0) made.declared_lengths[each.name] = each.elements;
  }
  for (const shader_constant& each : source.constants) {
    const std::string name = variable_of(each.name);
    if (std::ranges::count(uniforms, name, &global::name) == 0) made.undeclared.insert(each.name);
    made.with_defaults.erase(name);  // or a constant that names a part of it wrongly would be ignored
    if (std::ranges::count(source.constants, each.name, &shader_constant::name) > 1)
      made.refuse(fmt::format("ConstNames has {} twice", each.name));
  }
}

compile_error does_not_compile(std::string_view log, std::string_view text, std::size_t line) {
  std::string message = fmt::format("flow_model: ShaderProgram does not compile:\n{}",
                                    log.substr(0, log.find_last_not_of(" \n") + 1));
  std::size_t number = 0;
  for (const auto each : std::views::split(text, '\n')) {
    if (++number == line)
      message +=
          fmt::format("\nline {} | {}", line, std::string_view(each.begin(), each.end()).substr(0, 200));
  }
  return compile_error{message};
}

signature_mismatch does_not_suit(std::string_view cause) {
  return signature_mismatch{fmt::format("flow_model: ShaderProgram: {}", cause)};
}

}  // namespace yoke::detail::opengl
