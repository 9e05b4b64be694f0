// Running a model on files, and checking one.
#include "flow/commands.hpp"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <stdexcept>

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

// Either may be meant, so it is only said. A work-item often does a pixel of four elements.
void remark_on_threads(const flow_description& model, std::size_t length) {
  const auto product_of = [](const std::vector<std::size_t>& sizes) {
    return std::reduce(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies());
  };
  const std::size_t threads = product_of(model.threads);
  const bool are_many = threads >= length + product_of(model.blocks);
  if (are_many || 4 * threads < length)
    remark("Threads makes {} for streams of {}, so the kernel {}", counted(threads, "work-item"),
           counted(length, "element"), are_many ? "must keep within them" : "must do several in each");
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
  const flow_type type = model.description().type;
  std::vector<flow_stream> inputs;
  std::vector<std::size_t> shape;
  for (const std::string& path : asked.inputs) {
    shaped_stream read =
        is_npy(path) ? read_npy(path, type) : shaped_stream{read_numbers(path, type, asked.style)};
    if (shape.empty()) shape = read.shape;
    inputs.push_back(std::move(read.values));
  }

  const std::size_t length = inputs.empty() ? model.description().size : length_of(inputs.front());
  const std::size_t size = model.description().size;
  if (length == size || length == 4 * size * size) remark_on_threads(model.description(), length);
  std::vector<flow_stream> outputs;
  try {
    outputs = model(inputs);
  } catch (const argument_error& fault) {
    throw data_error(fmt::format("{}, with the inputs [{}]", asked.model, fmt::join(asked.inputs, ", ")),
                     fault.what());
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    write_file(asked.outputs[i],
               is_npy(asked.outputs[i]) ? as_npy(outputs[i], shape) : as_numbers(outputs[i], asked.style));
    tag_as_output(asked.outputs[i]);
  }

  const std::string where = model.target().name();
  if (json)
    return json_text({{"device", where},
                      {"iterations", asked.iterations},
                      {"elements", length},
                      {"written", asked.outputs}});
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
    text += fmt::format("{} ({}): {}\n", own.function, own.language,
                        accepted[i].empty() ? "not checked, since nothing here takes it"
                                            : fmt::format("compiles for {}", fmt::join(accepted[i], ", ")));
  }
  return json ? json_text(fields) : text;
}

}  // namespace yoke::apps::flow
