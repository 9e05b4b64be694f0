// What the copies of a flow-model share, and the steps between its description and its results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/detail/shader.hpp>
#include <yoke/skeletons/flow_model/flow_model.hpp>

namespace yoke::detail {

struct flow_state {
  flow_description description;
  std::vector<std::optional<kernel>> kernels;  ///< For each program, unless it is in a shading language.
  std::vector<std::shared_ptr<const shader>>
      shaders;  ///< For each in GLSL or HLSL, if the streams are floats.
  lattice shape;
  std::vector<std::byte> constants;  ///< One after another, each aligned as its own numbers are.
};

/// What is wrong with a description. The message begins with the element's name.
class flow_fault : public argument_error {
 public:
  flow_fault(std::string_view element, std::string_view cause);
};

/// Whether its language is one for kernels.
[[nodiscard]] bool is_kernel(const flow_program& program);
[[nodiscard]] bool has_kernel(const flow_description& model);

/// Null unless it is in GLSL or HLSL and the streams are floats.
[[nodiscard]] std::shared_ptr<const shader> shader_of(const flow_description& model,
                                                      const flow_program& program);
[[nodiscard]] std::optional<shading_language> shading_language_of(const flow_program& program);

/// Each throws `flow_fault`.
void check_languages(const std::vector<flow_program>& programs);
[[nodiscard]] flow_state prepare_flow(flow_description description);

/// Throws `argument_error`. Returns the length of every stream.
std::size_t check_streams(const flow_description& model, std::span<const flow_input> inputs,
                          std::size_t outputs, flow_type type);

struct flow_place {
  const kernel* program;  ///< Null if a shader runs.
  device where;
  const shader* fragment = nullptr;
};

/// A kernel that fits the placement, or else a shader.
[[nodiscard]] flow_place place_of(const flow_state& model);

/// Throws `argument_error` unless the program's parameters suit the streams and the constants.
void check_parameters(const flow_description& model, flow_place place, std::size_t length);

struct flow_job {
  std::span<const flow_input> inputs;
  std::size_t length = 0;
  std::uint64_t iterations = 0;
  std::span<const flow_swap> swaps;
};

/// With no iterations it only checks that the kernel can be launched so.
std::vector<flow_stream> run_flow(const flow_state& model, flow_place place, const flow_job& job);

/// Throws `argument_error` unless the streams are squares of texels.
std::vector<flow_stream> run_shader(const flow_description& model, const shader& program,
                                    const flow_job& job);

/// Throws `file_error`.
[[nodiscard]] flow_description read_flow_xml(std::string_view xml, const std::string& origin);
[[nodiscard]] std::string write_flow_xml(const flow_description& model);

[[nodiscard]] inline flow_input view_of(const flow_stream& stream) {
  return std::visit([](const auto& values) { return as_flow_input(values); }, stream);
}

[[nodiscard]] inline std::size_t element_size(flow_type type) {
  return view_of(make_flow_stream(type, 1)).bytes.size();
}

}  // namespace yoke::detail
