// `yoke cc`, whose arguments are a C compiler's.
#include "cc/command.hpp"
#include "cli/options.hpp"

namespace yoke::apps {

void add_cc_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand(
      "cc", "Build a C program that uses <skeleton.h>, for every placement. It takes the arguments of cc");
  set_examples(command, {"cc prog.c -O2 -o prog", "cc -c -Iinclude -DSIZE=100 part.c"});
}

// CLI11 would take `-lm` for two flags, and `-Iinclude` for eight.
action cc_action(const std::vector<std::string>& words) {
  if (words.empty() || words.front() != "cc") return {};
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") != 0) return {};
  return [words] { return compile_c({words.begin() + 1, words.end()}); };
}

}  // namespace yoke::apps
