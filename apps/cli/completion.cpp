// `yoke completion`: the shells' scripts, and the words that they offer, which come from the parser itself.
#include <memory>
#include <sstream>

#include <yoke/core/device.hpp>

#include "cli/options.hpp"

namespace yoke::apps {
namespace {

using offers = std::vector<std::string>;

constexpr const char* bash_script =
#include "completion.bash.inc"
    ;
constexpr const char* fish_script =
#include "completion.fish.inc"
    ;
constexpr const char* zsh_script =
#include "completion.zsh.inc"
    ;

// An option group is a subcommand with no name.
std::vector<const CLI::Option*> options_of(const CLI::App& command) {
  std::vector<const CLI::Option*> all = command.get_options();
  for (const CLI::App* group : command.get_subcommands({})) {
    if (group->get_name().empty()) std::ranges::copy(group->get_options(), std::back_inserter(all));
  }
  return all;
}

// The placement words that may follow those already in the list.
offers placements_after(const std::string& begun) {
  const std::string before = begun.substr(0, begun.rfind(',') + 1);
  offers all = before.empty() ? offers{"auto", "seq"} : offers();
  for (const device each : devices()) all.push_back(before + each.name());
  return all;
}

offers values_of(const CLI::Option& option, const std::string& begun) {
  if (option.check_lname("devices")) return placements_after(begun);
  const std::string choices = option.get_type_name();
  return choices.find('|') != std::string::npos ? CLI::detail::split(choices, '|') : offers();
}

offers offers_in(const CLI::App& command, const std::string& previous, const std::string& begun) {
  offers all;
  for (const CLI::Option* option : options_of(command)) {
    if (option->get_group().empty()) continue;  // hidden
    if (option->get_expected_min() > 0 && previous.starts_with("--") && option->check_name(previous))
      return values_of(*option, begun);
    if (option->get_lnames().empty()) {
      std::ranges::copy(values_of(*option, begun), std::back_inserter(all));
    } else if (begun.starts_with('-')) {
      all.push_back("--" + option->get_lnames().front());
    }
  }
  for (const CLI::App* inner : command.get_subcommands({})) {
    if (!inner->get_name().empty()) all.push_back(inner->get_name());
  }
  return all;
}

// One on each line, for the word at which `line` ends.
std::string completions(const CLI::App& program, const std::string& line) {
  const std::size_t start = line.rfind(' ') + 1;
  const std::string begun = line.substr(start);
  const CLI::App* command = &program;
  std::string previous;
  for (std::istringstream words(line.substr(0, start)); words >> previous;) {
    const auto named =
        command->get_subcommands([&](const CLI::App* each) { return each->get_name() == previous; });
    if (!named.empty()) command = named.front();
  }
  std::string text;
  for (const std::string& each : offers_in(*command, previous, begun)) {
    if (each.starts_with(begun)) text += each + '\n';
  }
  return text;
}

}  // namespace

void add_completion_command(CLI::App& program, action& chosen) {
  const auto script = std::make_shared<std::string>();
  const auto line = std::make_shared<std::string>();
  CLI::App& command =
      *program.add_subcommand("completion", "Print the script by which a shell completes these commands");
  const auto scripts =
      one_of<std::string>({{"bash", bash_script}, {"fish", fish_script}, {"zsh", zsh_script}});
  add_parsed(command, "SHELL", *script, scripts, "bash, fish or zsh", "The shell")
      ->type_name("bash|fish|zsh");
  command.add_option("--line", *line, "What the scripts ask: the words that may end this line")->group("");
  command.callback([=, &program, &chosen] {
    if (script->empty() == line->empty()) throw CLI::ValidationError("give a shell: bash, fish or zsh");
    chosen = [=, &program] { return outcome{line->empty() ? *script : completions(program, *line)}; };
  });
  set_examples(command,
               {"completion bash >> ~/.bashrc", "completion fish > ~/.config/fish/completions/yoke.fish"});
}

}  // namespace yoke::apps
