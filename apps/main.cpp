// The `yoke` command: choosing a command, and the exit codes.
#include <cerrno>
#include <csignal>
#include <exception>
#include <stdexcept>
#include <system_error>

#include <yoke/core/error.hpp>

#include "cli/options.hpp"
#include "common/interrupt.hpp"
#include "common/remark.hpp"

namespace yoke::apps {
namespace {

constexpr int bad_data = 1;
constexpr int bad_usage = 2;

// Empty if no further command may follow those that were given.
std::string call_for_a_command(const CLI::App& program) {
  const CLI::App* last = &program;
  while (!last->get_subcommands().empty()) last = last->get_subcommands().front();
  std::vector<std::string> names;
  for (const CLI::App* each : last->get_subcommands(nullptr)) names.push_back(each->get_name());
  std::erase(names, "");  // option groups
  return names.empty() ? "" : fmt::format("give a command: {}", fmt::join(names, ", "));
}

outcome dispatch(int count, char** words) {
  if (const action compile = cc_action({words + std::min(count, 1), words + count})) return compile();

  CLI::App program("CPU cores and GPUs on one job.", "yoke");
  program.set_version_flag("--version", "yoke " YOKE_VERSION);
  set_examples(program, {"doctor", "football season --demo", "aco", "image blur photo.jpg --out soft.jpg"});

  action chosen;
  add_football_commands(program, chosen);
  add_aco_command(program, chosen);
  add_image_commands(program, chosen);
  add_flow_commands(program, chosen);
  add_cc_command(program);
  add_machine_commands(program, chosen);
  add_completion_command(program, chosen);
  program.require_subcommand(0, 1);

  try {
    program.parse(count, words);
  } catch (const CLI::CallForVersion& version) {
    return {fmt::format("{}\n", version.what())};
  } catch (const CLI::CallForHelp&) {
    return {program.help()};
  } catch (const CLI::ParseError& misuse) {
    const std::string call = call_for_a_command(program);
    throw std::invalid_argument(
        fmt::format("{}{}{} (see --help)", misuse.what(), call.empty() ? "" : "; ", call));
  }

  if (chosen) return chosen();
  throw std::invalid_argument(call_for_a_command(program) + " (see --help)");
}

}  // namespace
}  // namespace yoke::apps

int main(int count, char** words) {
  using namespace yoke::apps;
  try {
    end_on_interrupt();
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // so that the write fails, and its draft is removed
    const outcome done = dispatch(count, words);
    fmt::print("{}", done.printed);
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "standard output");
    return was_interrupted() ? interrupted_exit_code : done.is_complete ? 0 : bad_data;
  } catch (const std::exception& failure) {
    remark("{}", failure.what());
    const bool is_misuse = dynamic_cast<const yoke::placement_error*>(&failure) != nullptr ||
                           dynamic_cast<const std::invalid_argument*>(&failure) != nullptr;
    return is_misuse ? bad_usage : bad_data;
  }
}
