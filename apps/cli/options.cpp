// The options that several commands have, and acting on them.
#include "cli/options.hpp"

#include <algorithm>
#include <filesystem>

#include <yoke/core/placement.hpp>
#include <yoke/profiler/recording.hpp>

namespace yoke::apps {

void set_examples(CLI::App& command, const std::vector<std::string>& examples) {
  std::string footer = "Examples:";
  for (const std::string& each : examples) footer += "\n  yoke " + each;
  command.footer(footer);
  for (CLI::App* group :
       command.get_subcommands([](const CLI::App* each) { return each->get_name().empty(); }))
    group->footer("");
}

std::optional<double> not_negative(const std::string& text) {
  const std::optional<double> number = number_from<double>(text);
  return number && std::isfinite(*number) && *number >= 0 ? number : std::nullopt;
}

CLI::Option* add_seed_option(CLI::App& command, std::uint64_t& seed, const std::string& help) {
  return add_parsed(command, "--seed", seed, number_from<std::uint64_t>, "a whole number from 0 to 2^64 - 1",
                    help)
      ->type_name("N");
}

void add_output_option(CLI::App& command, const std::string& flag, std::optional<std::string>& file,
                       const std::vector<std::string>& extensions, const std::string& help) {
  const auto fitting = [=](const std::string& name) {
    const std::string own = folded(std::filesystem::path(name).extension().string());
    return own.empty() || std::ranges::count(extensions, own) != 0 ? std::optional(name) : std::nullopt;
  };
  add_parsed(command, flag, file, fitting, fmt::format("a name for a {} file", extensions.front()), help)
      ->type_name("FILE" + extensions.front());
}

void add_encoding_option(CLI::App& command, std::string& encoding) {
  command.add_option("--encoding", encoding, "Of the files [utf-8]")->type_name("NAME");
}

void add_json_option(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print JSON"); }

void add_running_options(CLI::App& command, running_options& given) {
  command
      .add_option("--devices", given.devices,
                  "auto, or seq, cpu, cuda:N, opencl:N with commas [YOKE_DEVICES, or auto]")
      ->type_name("LIST");
  add_output_option(command, "--trace", given.trace, {".json", ".trace"},
                    "Write what each processor did, for Perfetto");
  add_output_option(command, "--report", given.report, {".html", ".htm"},
                    "Write a page that shows who did the work");
  add_json_option(command, given.json);
}

void add_running_options(CLI::App& command, running_options& given, std::size_t& threads) {
  add_count(command, "--threads", threads, 1024, "The most CPU threads [one a core]");
  add_running_options(command, given);
}

outcome run_as_asked(const running_options& given, command_files files, const action& work) {
  std::optional<on> placement;
  if (given.devices) placement.emplace(*given.devices);
  static_cast<void>(this_device());  // so that a wrong YOKE_DEVICES is refused before any work
  files.outputs.push_back({given.trace, {"a trace", R"(\{"displayTimeUnit":"ms","traceEvents":\[)"}});
  files.outputs.push_back({given.report, {"a report", "<!DOCTYPE html>[^]*<title>Yoke report</title>"}});
  check_outputs(files);
  if (!given.trace && !given.report) return work();

  const recording whole;
  outcome done = work();
  if (given.trace) whole.write_trace(*given.trace);
  if (given.report) whole.write_report(*given.report);
  return done;
}

}  // namespace yoke::apps
