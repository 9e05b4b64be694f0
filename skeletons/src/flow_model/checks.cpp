// From a description to its kernels, grid and constants; and whether streams fit it.
#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/detail/ascii.hpp>

#include "flow_model/state.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t most_streams = 60;  // of each kind; OpenCL takes 128 pointers at least
constexpr std::size_t longest_stream = std::size_t{1} << 40;
constexpr std::size_t most_threads = std::size_t{1} << 40;

void check_count(std::string_view element, std::size_t count, std::size_t least, std::size_t most) {
  if (count < least || count > most)
    throw flow_fault(element, fmt::format("{} is not from {} to {}", count, least, most));
}

const value_layout& layout_of_stream(flow_type type) {
  return *std::visit([]<class T>(const std::vector<T>&) { return layout_of_type<T>(); },
                     make_flow_stream(type));
}

// Whether each of the data's numbers is what the pointer's type, repeated, has in its place. A structure
// may name several of a stream's numbers, or several constants. Returns the first type that is not.
std::optional<flow_type> first_misread(const kernel_parameter& pointer, std::span<const flow_input> data) {
  const std::vector<number_type>& taken = pointer.type.numbers;
  std::size_t place = 0;
  for (const flow_input& each : data) {
    for (std::size_t i = 0; i < std::min(each.length, taken.size()); ++i) {
      const number_type own = taken[(place + i) % taken.size()];
      if (!can_point_to({.type = {own.bytes, {own}}}, layout_of_stream(each.type))) return each.type;
    }
    place += each.length;
  }
  return std::nullopt;
}

enum class flow_role : std::uint8_t { input, constants, output };

// What is wrong, or nothing. An input that may only perhaps be written passes, since the kernel gets a copy.
std::string fault_of(const kernel_parameter& taken, flow_role use, std::size_t pointers,
                     const flow_description& model, std::size_t length) {
  if (!taken.pointers) return {};
  if (taken.is_local || *taken.pointers != pointers)
    return pointers == 1 ? "must be a pointer to global memory" : "must be a table of pointers";
  const bool is_for_constants = use == flow_role::constants;
  std::vector<flow_input> data(1);
  data[0].type = model.type;
  data[0].length = taken.type.numbers.size();
  if (is_for_constants) {
    data.clear();
    std::size_t count = 0;
    for (const flow_constant& each : model.constants) count += data.emplace_back(view_of(each.values)).length;
    if (count != 0 && count < std::max<std::size_t>(taken.least_elements, 1) * taken.type.numbers.size())
      return fmt::format("holds more than the {} numbers of ConstValues", count);
  } else if (pointers == 1 && length < taken.least_elements * taken.type.numbers.size()) {
    return fmt::format("holds more than the {} numbers of a stream", length);
  }
  const bool reads_constants_as_bytes = is_for_constants && data.size() > 1 && taken.type.size == 1;
  if (const auto misread = first_misread(taken, data); misread && !reads_constants_as_bytes) {
    return fmt::format("points to {}, but {} gives {}; nothing is converted", name_of_elements(taken.type),
                       is_for_constants ? "ConstTypes" : "DataType", name_of(*misread));
  }
  if (use == flow_role::output) return taken.is_const ? "is for an output, but points to const" : "";
  return taken.writes == writing::surely ? "is only to be read, but the kernel writes to it" : "";
}

// XML has one kind of line end, so a text with another would not load back equal.
std::string with_plain_line_ends(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  std::erase(text, '\r');
  return text;
}

std::vector<std::optional<kernel>> kernels_of(const std::vector<flow_program>& programs) {
  check_languages(programs);
  std::vector<std::optional<kernel>> kernels(programs.size());
  for (std::size_t i = 0; i < programs.size(); ++i) {
    try {
      if (is_kernel(programs[i])) kernels[i].emplace(programs[i].text, programs[i].function);
    } catch (const compile_error& cause) {
      throw flow_fault("ShaderProgram and FunctionName", cause.what());
    }
  }
  return kernels;
}

lattice shape_of(const flow_description& model) {
  if (model.threads.empty() && model.blocks.empty() && !has_kernel(model)) return {};
  lattice shape{.dimensions = static_cast<std::uint32_t>(model.threads.size())};
  check_count("Dimension", model.threads.size(), 1, shape.groups.size());
  if (model.blocks.size() != model.threads.size())
    throw flow_fault("Blocks", "it needs as many numbers as Threads has");
  std::size_t threads = 1;
  for (std::size_t i = 0; i < model.threads.size(); ++i) {
    check_count("Threads", model.threads[i], 1, most_threads / threads);
    threads *= model.threads[i];
    if (model.blocks[i] == 0 || model.threads[i] % model.blocks[i] != 0) {
      throw flow_fault(
          "Blocks",
          fmt::format("it gives the work-items of one group, and {} does not divide the {} of Threads",
                      model.blocks[i], model.threads[i]));
    }
    shape.group_size.at(i) = model.blocks[i];
    shape.groups.at(i) = model.threads[i] / model.blocks[i];
    if (i != 0 && shape.groups.at(i) > most_groups_across)
      throw flow_fault("Threads", fmt::format("beyond the first dimension there may be {} groups at most",
                                              most_groups_across));
  }
  return shape;
}

std::vector<std::byte> bytes_of(const std::vector<flow_constant>& constants) {
  std::vector<std::byte> all;
  for (const flow_constant& each : constants) {
    if (each.name.find_first_of(", \t\r\n") != std::string::npos || each.name.empty())
      throw flow_fault("ConstNames", fmt::format("{:?} is not one word", each.name));
    const flow_input own = view_of(each.values);
    if (own.length == 0) throw flow_fault("ConstValues", fmt::format("{} has none", each.name));
    all.resize(round_up(all.size(), element_size(own.type)));
    all.insert(all.end(), own.bytes.begin(), own.bytes.end());
  }
  return all;
}

}  // namespace

flow_fault::flow_fault(std::string_view element, std::string_view cause)
    : argument_error(fmt::format("{}: {}", element, cause)) {}

bool has_kernel(const flow_description& model) { return std::ranges::any_of(model.programs, is_kernel); }

bool is_kernel(const flow_program& program) {
  const std::string language = ascii_lower_case(program.language);
  return std::ranges::any_of(std::array{"yoke", "opencl", "cuda", "ptx"},
                             [&](const char* word) { return language.find(word) != std::string::npos; });
}

void check_languages(const std::vector<flow_program>& programs) {
  if (programs.empty()) throw flow_fault("ShaderProgram", "it is missing");
  if (std::ranges::none_of(programs,
                           [](auto& each) { return is_kernel(each) || shading_language_of(each); })) {
    throw flow_fault("LangType",
                     fmt::format("{} cannot be run, so add a Program in SHADERLANG_GLSL, SHADERLANG_HLSL, "
                                 "SHADERLANG_OPENCL1.0, SHADERLANG_CUDA, SHADERLANG_PTX or SHADERLANG_YOKE",
                                 programs.front().language));
  }
}

flow_state prepare_flow(flow_description description) {
  check_count("NumData", description.size, 1, longest_stream);
  check_count("NumInput", description.inputs, 0, most_streams);
  check_count("NumOutput", description.outputs, 1, most_streams);
  for (flow_program& each : description.programs) {
    if (each.text.empty()) throw flow_fault("ShaderProgram", "it is empty");
    if (each.language.empty()) throw flow_fault("LangType", "it is empty");
    each.text = with_plain_line_ends(std::move(each.text));
  }
  flow_state made{
      {}, kernels_of(description.programs), {}, shape_of(description), bytes_of(description.constants)};
  if (description.type != flow_type::float32 && !has_kernel(description))
    throw flow_fault("DataType",
                     fmt::format("a shader's streams are FLOAT, and not {}", name_of(description.type)));
  for (const flow_program& each : description.programs) made.shaders.push_back(shader_of(description, each));
  made.description = std::move(description);
  return made;
}

void check_parameters(const flow_description& model, flow_place place, std::size_t length) {
  const bool takes_tables = !is_for(*place.program, backend::opencl);
  std::vector<flow_role> roles(takes_tables ? 1 : model.inputs, flow_role::input);
  if (takes_tables || !model.constants.empty()) roles.push_back(flow_role::constants);
  roles.resize(roles.size() + (takes_tables ? 1 : model.outputs), flow_role::output);

  const auto& all = parameters_of(*place.program, place.where);
  if (!all || all->size() != roles.size()) return;  // the launch has the compiler's word for their number
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const std::size_t pointers = takes_tables && roles[i] != flow_role::constants ? 2 : 1;
    if (const std::string fault = fault_of((*all)[i], roles[i], pointers, model, length); !fault.empty()) {
      throw signature_mismatch(fmt::format("flow_model: ShaderProgram: parameter {} of {} {} ({})", i + 1,
                                           place.program->name(), fault, (*all)[i].declaration));
    }
  }
}

std::size_t check_streams(const flow_description& model, std::span<const flow_input> inputs,
                          std::size_t outputs, flow_type type) {
  const auto require = [](bool holds, const auto& cause) {
    if (!holds) throw argument_error("flow_model: " + cause());
  };
  require(inputs.size() == model.inputs,
          [&] { return fmt::format("NumInput is {}, and it was given {}", model.inputs, inputs.size()); });
  require(outputs == model.outputs,
          [&] { return fmt::format("NumOutput is {}, so give it a vector of streams", model.outputs); });
  const auto check_type = [&](flow_type own) {
    require(own == model.type, [&] {
      return fmt::format("DataType is {}, and it was given {}", name_of(model.type), name_of(own));
    });
  };
  check_type(type);
  const double square = 4 * static_cast<double>(model.size) * static_cast<double>(model.size);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::size_t length = inputs[i].length;
    check_type(inputs[i].type);
    require(length == model.size || static_cast<double>(length) == square, [&] {
      return fmt::format("input {} has {} elements, and NumData asks for {}, or {:.0f} as a square of pixels",
                         i, length, model.size, square);
    });
    require(length == inputs[0].length, [&] {
      return fmt::format("input {} has {} elements, and input 0 has {}", i, length, inputs[0].length);
    });
  }
  return inputs.empty() ? model.size : inputs.front().length;
}

}  // namespace yoke::detail
