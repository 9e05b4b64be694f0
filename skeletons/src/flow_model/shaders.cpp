// A model's program as a fragment shader, and its streams as that shader's textures.
#include <algorithm>

#include <fmt/format.h>

#include <yoke/core/detail/ascii.hpp>

#include "flow_model/state.hpp"

namespace yoke::detail {
namespace {

shader_constant as_uniform(const flow_constant& own) {
  const auto convert = [&]<class T>(const std::vector<T>& values) {
    using enum shader_constant::sort;
    const auto kind = std::integral<T> ? integer : std::same_as<T, float> ? float32 : float64;
    return shader_constant{own.name, kind, std::vector<double>(values.begin(), values.end())};
  };
  return std::visit(convert, own.values);
}

}  // namespace

std::optional<shading_language> shading_language_of(const flow_program& program) {
  if (is_kernel(program)) return std::nullopt;
  const std::string language = ascii_lower_case(program.language);
  if (language.find("glsl") != std::string::npos) return shading_language::glsl;
  if (language.find("hlsl") != std::string::npos) return shading_language::hlsl;
  return std::nullopt;
}

std::shared_ptr<const shader> shader_of(const flow_description& model, const flow_program& program) {
  const std::optional<shading_language> language = shading_language_of(program);
  if (!language || model.type != flow_type::float32) return nullptr;
  shader_source source{*language, program.text, program.function, model.size, model.inputs, model.outputs};
  std::ranges::transform(model.constants, std::back_inserter(source.constants), as_uniform);
  return make_shader(std::move(source));
}

std::vector<flow_stream> run_shader(const flow_description& model, const shader& program,
                                    const flow_job& job) {
  const std::size_t length = 4 * model.size * model.size;  // placing it has checked the side
  if (!job.inputs.empty() && job.length != length) {
    throw argument_error(
        fmt::format("flow_model: input 0 has {0} elements, and a shader's stream has {1}, as {2} by {2} "
                    "texels of four floats",
                    job.length, length, model.size));
  }
  shader_job own{.iterations = job.iterations};
  for (const flow_input& each : job.inputs) own.inputs.push_back(each.bytes);
  for (const flow_swap each : job.swaps) own.swaps.emplace_back(each.output, each.input);
  std::vector<flow_stream> outputs(model.outputs);
  for (flow_stream& each : outputs)
    own.outputs.push_back(std::as_writable_bytes(std::span(each.emplace<std::vector<float>>(length))));
  program.run(current_context(), own);
  return outputs;
}

}  // namespace yoke::detail
