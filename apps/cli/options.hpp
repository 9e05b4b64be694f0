// What the commands' arguments have in common.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "common/outcome.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"

namespace yoke::apps {

/// Does a command's work.
using action = std::function<outcome()>;

/// Each adds its commands. The one that is given sets `chosen`.
void add_football_commands(CLI::App& program, action& chosen);
void add_aco_command(CLI::App& program, action& chosen);
void add_image_commands(CLI::App& program, action& chosen);
void add_flow_commands(CLI::App& program, action& chosen);
void add_machine_commands(CLI::App& program, action& chosen);
void add_completion_command(CLI::App& program, action& chosen);

/// Adds only the help. The work is what `cc_action` gives for the program's arguments, if they call for it.
void add_cc_command(CLI::App& program);
[[nodiscard]] action cc_action(const std::vector<std::string>& words);

/// Ends the command's help with those arguments, each on a line after `yoke`.
void set_examples(CLI::App& command, const std::vector<std::string>& examples);

/// Adds an option whose text `parse` turns into a value, or into nothing if it is not `expected`.
template <class Target, class Parse>
CLI::Option* add_parsed(CLI::App& command, const std::string& flag, Target& target, const Parse& parse,
                        const std::string& expected, const std::string& help) {
  const auto store = [=, &target](const std::string& text) {
    const auto value = parse(text);
    if (!value) throw CLI::ValidationError(flag, fmt::format("{} is not {}", in_quotes(text), expected));
    target = *value;  // NOLINT(bugprone-optional-value-conversion): only some targets are optional
  };
  return command.add_option_function<std::string>(flag, store, help);
}

/// A whole number in digits, or with a power of ten as in 1e9.
template <class Target>
CLI::Option* add_count(CLI::App& command, const std::string& flag, Target& target, double most,
                       const std::string& help, double least = 1) {
  const auto parse = [=](const std::string& text) -> std::optional<std::uint64_t> {
    const std::optional<double> number = number_from<double>(text);
    if (!number || *number != std::floor(*number) || *number < least || *number > most) return std::nullopt;
    return static_cast<std::uint64_t>(*number);
  };
  return add_parsed(command, flag, target, parse,
                    fmt::format("a whole number from {:g} to {:g}", least, most), help)
      ->type_name("N");
}

[[nodiscard]] std::optional<double> not_negative(const std::string& text);

template <class Value>
auto one_of(std::map<std::string, Value> choices) {
  return [choices = std::move(choices)](const std::string& text) -> std::optional<Value> {
    const auto found = choices.find(folded(text));
    return found != choices.end() ? std::optional(found->second) : std::nullopt;
  };
}

CLI::Option* add_seed_option(CLI::App& command, std::uint64_t& seed,
                             const std::string& help = "One seed gives the same result on any devices [1]");

/// Refuses a name with another extension. That is usually an input, taken for a value that was forgotten.
void add_output_option(CLI::App& command, const std::string& flag, std::optional<std::string>& file,
                       const std::vector<std::string>& extensions, const std::string& help);

void add_encoding_option(CLI::App& command, std::string& encoding);

struct running_options {
  std::optional<std::string> devices;
  std::optional<std::string> trace;
  std::optional<std::string> report;
  bool json = false;
};

void add_json_option(CLI::App& command, bool& json);
void add_running_options(CLI::App& command, running_options& given);
void add_running_options(CLI::App& command, running_options& given, std::size_t& threads);

/// Checks the outputs, runs `work` under the placement, and records it if that was asked for.
[[nodiscard]] outcome run_as_asked(const running_options& given, command_files files, const action& work);

}  // namespace yoke::apps
