// From a description to its kernels, grid and constants; and whether streams fit it.
#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/detail/log.hpp>

#include "flow_model/state.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t most_streams = 60;  // of each kind; OpenCL takes 128 pointers at least
constexpr std::size_t longest_stream = std::size_t{1} << 40;
constexpr std::size_t most_groups_across =
    65'535;  // CUDA's limit beyond the first dimension, kept everywhere
constexpr std::size_t most_threads = std::size_t{1} << 40;

void check_count(std::string_view element, std::size_t count, std::size_t least, std::size_t most) {
  if (count < least || count > most)
    throw flow_fault(element, fmt::format("{} is not from {} to {}", count, least, most));
}

bool holds_numbers_of(const kernel_parameter& pointer, flow_type type) {
  const auto numbers_of = []<class T>(const std::vector<T>&) { return number_type_of<T>; };
  return pointer.numbers.size == 0 || pointer.numbers == std::visit(numbers_of, make_flow_stream(type));
}

// A wrong number of them is left to the launch, which has the compiler's word for it.
void check_parameters(const kernel& program, const flow_description& model) {
  const std::vector<kernel_parameter>& all = parameters_of(program);
  const bool takes_tables = !is_for(program, backend::opencl);
  const bool has_constants = takes_tables || !model.constants.empty();
  if (all.size() != (takes_tables ? 3 : model.inputs + model.outputs + (has_constants ? 1 : 0))) return;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string which = fmt::format("parameter {} of {}", i + 1, program.name());
    if (all[i].is_local || (all[i].kind != argument_kind::array && all[i].numbers.size != 0))
      throw flow_fault("ShaderProgram", which + " must be a pointer to global memory");
    const bool is_for_constants = has_constants && i == (takes_tables ? 1 : model.inputs);
    const auto suits = [&](const flow_constant& each) {
      return holds_numbers_of(all[i], view_of(each.values).type);
    };
    if (is_for_constants ? !std::ranges::all_of(model.constants, suits)
                         : !holds_numbers_of(all[i], model.type))
      log_warning(fmt::format("flow_model: {} points to another type than {} gives, and nothing is converted",
                              which, is_for_constants ? "ConstTypes" : "DataType"));
  }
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
      if (is_runnable(programs[i])) kernels[i].emplace(programs[i].text, programs[i].function);
    } catch (const compile_error& cause) {
      throw flow_fault("ShaderProgram and FunctionName", cause.what());
    }
  }
  return kernels;
}

lattice shape_of(const flow_description& model) {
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

bool is_runnable(const flow_program& program) {
  const auto same_letter = [](unsigned char own, char capital) { return std::toupper(own) == capital; };
  return std::ranges::any_of(std::array<std::string_view, 4>{"YOKE", "OPENCL", "CUDA", "PTX"},
                             [&](std::string_view word) {
                               return !std::ranges::search(program.language, word, same_letter).empty();
                             });
}

void check_languages(const std::vector<flow_program>& programs) {
  if (programs.empty()) throw flow_fault("ShaderProgram", "it is missing");
  if (std::ranges::none_of(programs, is_runnable)) {
    throw flow_fault(
        "LangType",
        fmt::format("{} cannot be run: Yoke has no GLSL, HLSL or other shading language, so add a Program in "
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
      {}, kernels_of(description.programs), shape_of(description), bytes_of(description.constants)};
  for (const std::optional<kernel>& each : made.kernels) {
    if (each) check_parameters(*each, description);
  }
  made.description = std::move(description);
  return made;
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
