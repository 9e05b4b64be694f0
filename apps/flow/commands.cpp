// Running a model on files, and checking one.
#include "flow/commands.hpp"

#include <algorithm>
#include <filesystem>
#include <numeric>

#include <yoke/yoke.hpp>

#include "common/data_error.hpp"
#include "common/json.hpp"
#include "common/remark.hpp"
#include "common/text.hpp"

namespace yoke::apps::flow {
namespace {

bool is_npy(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  if (is_one_of(extension, {".npz"}))
    throw data_error(path, "a stream is one array: use numpy.save, and the name .npy");
  return is_one_of(extension, {".npy"});
}

std::size_t length_of(const flow_stream& stream) {
  return std::visit([](const auto& values) { return values.size(); }, stream);
}

bool is_shader(const flow_program& program) {
  return is_one_of(program.language, {"shaderlang_glsl", "shaderlang_hlsl"});
}

std::size_t product_of(const std::vector<std::size_t>& sizes) {
  return std::reduce(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies());
}

// Outputs start as zeros. Work-items that do too few elements each leave the last, and at least so many.
bool may_be_unfinished(const flow_stream& output, std::size_t threads) {
  const auto has_gap = [=](const auto& all) {
    return all.back() == 0 &&
           static_cast<std::size_t>(std::ranges::count(all, 0)) > (all.size() - 1) % threads;
  };
  return threads < length_of(output) && std::visit(has_gap, output);
}

void check_file_count(const request& asked, std::string_view flag, std::size_t given,
                      std::string_view element, std::size_t wanted) {
  if (given != wanted)
    throw std::invalid_argument(fmt::format("{} gives {}, and {} of {} is {}", flag, counted(given, "file"),
                                            element, asked.model, wanted));
}

flow_model model_for(const request& asked) {
  flow_model model = flow_model::load(asked.model).iterations(asked.iterations);
  check_file_count(asked, "--input", asked.inputs.size(), "NumInput", model.description().inputs);
  check_file_count(asked, "--output", asked.outputs.size(), "NumOutput", model.description().outputs);
  try {
    for (const auto& [output, input] : asked.swaps) model = model.swap(output, input);
  } catch (const argument_error& misuse) {
    throw std::invalid_argument(fmt::format("--swap: {}", misuse.what()));
  }
  return model;
}

}  // namespace

output_kind kind_of_output(const std::string& path) {
  if (is_npy(path)) return {"an array", "\x93NUMPY", true};
  if (is_one_of(std::filesystem::path(path).extension().string(),
                {".xml", ".json", ".html", ".htm", ".svg", ".png", ".jpg", ".jpeg", ".xlsx", ".xls", ".ods"}))
    throw std::invalid_argument(
        fmt::format("--output {}: name a .npy file, or a text file such as .txt", path));
  return {"a list of numbers", "[-+.,0-9einfa\n]*$", true};
}

std::string run_command(const request& asked, bool json) {
  const flow_model model = model_for(asked);
  const flow_description& about = model.description();
  const bool has_grid = !about.threads.empty() && !std::ranges::all_of(about.programs, is_shader);
  if (!has_grid) static_cast<void>(model.target());  // a shader's limits come before its streams' lengths
  std::vector<flow_stream> inputs;
  std::vector<std::size_t> shape;
  for (const std::string& path : asked.inputs) {
    shaped_stream read = is_npy(path) ? read_npy(path, about.type, about.size)
                                      : shaped_stream{read_numbers(path, about.type, asked.style)};
    if (shape.empty()) shape = read.shape;
    inputs.push_back(std::move(read.values));
  }

  // Any number of work-items may be meant, so it gets a remark. One often does a pixel's four elements.
  std::size_t length = inputs.empty() ? about.size : length_of(inputs.front());
  const std::size_t threads = product_of(about.threads);
  const std::string grid = fmt::format("Threads makes {} for streams of {}", counted(threads, "work-item"),
                                       counted(length, "element"));
  if (has_grid && threads >= length + product_of(about.blocks) &&
      (length == about.size || length == 4 * about.size * about.size))
    remark("{}, so the kernel must keep within them", grid);
  std::vector<flow_stream> outputs;
  try {
    outputs = model(inputs);
  } catch (const argument_error& fault) {
    throw data_error(fmt::format("{}, with the inputs [{}]", asked.model, fmt::join(asked.inputs, ", ")),
                     fault.what());
  }
  length = length_of(outputs.front());
  // After a swap, what is left unwritten need not be 0.
  if (has_grid &&
      (4 * threads < length || (!asked.swaps.empty() && threads < length && 4 * threads != length)))
    remark("{}, so the kernel must do several in each", grid);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (has_grid && may_be_unfinished(outputs[i], threads))
      remark("{}, and {} ends in zeros that they may have left unwritten", grid, asked.outputs[i]);
    write_file(asked.outputs[i],
               is_npy(asked.outputs[i]) ? as_npy(outputs[i], shape) : as_numbers(outputs[i], asked.style));
    tag_as_output(asked.outputs[i]);
  }

  const std::string where = model.target().name();
  const json_value fields{
      {"device", where}, {"iterations", asked.iterations}, {"elements", length}, {"written", asked.outputs}};
  if (json) return json_text(fields);
  remark("{} on {}; wrote {} of {}", counted(asked.iterations, "iteration"), where,
         counted(outputs.size(), "stream"), counted(length, "element"));
  return "";
}

std::string check_command(const request& asked, bool json) {
  const flow_model model = flow_model::load(asked.model);
  const flow_description& about = model.description();
  const std::vector<std::vector<std::string>> accepted = model.check();
  if (std::ranges::all_of(accepted, &std::vector<std::string>::empty))
    static_cast<void>(model.target());  // which says what to install

  json_value fields;
  std::string text = fmt::format("{}: {} and {} of {}, with {}\n", asked.model,
                                 counted(about.inputs, "input"), counted(about.outputs, "output"),
                                 name_of(about.type), counted(about.constants.size(), "constant"));
  for (std::size_t i = 0; i < accepted.size(); ++i) {
    const flow_program& own = about.programs[i];
    fields["programs"].push_back(
        {{"name", own.function}, {"language", own.language}, {"compiled", accepted[i]}});
    text += fmt::format("{} ({}): {}\n", own.function.empty() ? "main" : own.function, own.language,
                        accepted[i].empty() ? "not checked, since nothing here takes it"
                                            : fmt::format("compiles for {}", fmt::join(accepted[i], ", ")));
  }
  return json ? json_text(fields) : text;
}

std::string try_shaders(std::string_view language) {
  const bool is_hlsl = language == "HLSL";
  const flow_model model(
      {.size = 3,
       .programs = {{is_hlsl ? "sampler2D x; float k; float4 main(float2 at : TEXCOORD0) : COLOR0 { return k "
                               "* tex2D(x, at); }"
                             : "uniform sampler2D x; uniform float k;\n"
                               "void main() { gl_FragData[0] = k * texture2D(x, gl_TexCoord[0].xy); }",
                     "main", fmt::format("SHADERLANG_{}", language)}},
       .constants = {{"k", std::vector{-2.F}}}});
  std::vector<float> numbers(36);
  std::iota(numbers.begin(), numbers.end(), 1.F);
  const on anywhere("auto");
  if (!std::ranges::equal(model.swap(0, 0).iterations(3)(numbers), numbers, {}, {},
                          [](float each) { return -8 * each; }))
    throw std::runtime_error("a shader gave wrong numbers");
  return "shaders run on " + model.target().name();
}

}  // namespace yoke::apps::flow
