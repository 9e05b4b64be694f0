// The arguments of `yoke flow`.
#include <memory>

#include "cli/options.hpp"
#include "flow/commands.hpp"

namespace yoke::apps {
namespace {

struct flow_arguments {
  flow::request asked;
  running_options running;
};

void add_swap_option(CLI::App& command, flow::request& asked) {
  const auto add_pairs = [&asked](const std::vector<std::string>& pairs) {
    for (const std::string_view pair : pairs) {
      const std::size_t colon = pair.find(':');
      const auto output = number_from<std::size_t>(pair.substr(0, colon));
      const auto input = number_from<std::size_t>(pair.substr(colon + 1));
      if (colon == std::string_view::npos || !output || !input)
        throw CLI::ValidationError("--swap", fmt::format("{} is not like 0:1", in_quotes(pair)));
      asked.swaps.emplace_back(*output, *input);
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--swap", add_pairs, "An output that is the next iteration's input; each counts from 0")
      ->delimiter(',')
      ->type_name("OUT:IN");
}

outcome run_model(const flow_arguments& given) {
  command_files files{given.asked.inputs};
  for (const std::string& path : given.asked.outputs)
    files.outputs.push_back({path, flow::kind_of_output(path)});
  files.inputs.push_back(given.asked.model);
  return run_as_asked(given.running, files,
                      [&] { return outcome{flow::run_command(given.asked, given.running.json)}; });
}

}  // namespace

void add_flow_commands(CLI::App& program, action& chosen) {
  const auto given = std::make_shared<flow_arguments>();
  flow::request& asked = given->asked;
  CLI::App& group = *program.add_subcommand(
      "flow", "Run a flow-model: a kernel or shader and its streams, described in XML");
  group.require_subcommand(0, 1);

  CLI::App& run = *group.add_subcommand("run", "Run it on files of numbers")->callback([=, &chosen] {
    chosen = [=] { return run_model(*given); };
  });
  CLI::App& check =
      *group.add_subcommand("check", "Validate it, and compile it for everything at hand")
           ->callback([=, &chosen] {
             chosen = [=] { return outcome{flow::check_command(given->asked, given->running.json)}; };
           });
  for (CLI::App* each : {&run, &check})
    each->add_option("MODEL", asked.model, "An XML file. It is code: trust it as you would a program")
        ->required();

  run.add_option("--input", asked.inputs, "Each a .npy file, or text with one number a line")
      ->type_name("FILE");
  run.add_option("--output,--out", asked.outputs, "Likewise, by their extensions")
      ->type_name("FILE")
      ->required();
  add_count(run, "--iterations", asked.iterations, 1e15, "How many times to launch it [1]");
  add_swap_option(run, asked);
  run.add_flag("--decimal-comma", asked.style.has_decimal_commas, "Text has 0,5 for 0.5");
  add_encoding_option(run, asked.style.encoding);
  add_running_options(run, given->running);
  add_json_option(check, given->running.json);

  const std::string once = "flow run product.xml --input a.npy b.npy --output c.npy";
  set_examples(group, {"flow check product.xml", once});
  set_examples(check, {"flow check product.xml"});
  set_examples(
      run, {once, "flow run filter.xml --input x.txt y0.txt --output y.txt --iterations 1000 --swap 0:1"});
}

}  // namespace yoke::apps
