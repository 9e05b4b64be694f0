// The arguments of the commands that are about this machine.
#include "machine.hpp"

#include <memory>

#include "cli/options.hpp"

namespace yoke::apps {

void add_machine_commands(CLI::App& program, action& chosen) {
  const auto json = std::make_shared<bool>();
  const auto add = [&](CLI::App& parent, const std::string& name, const std::string& help, auto* command,
                       const std::vector<std::string>& examples) -> CLI::App& {
    CLI::App& added = *parent.add_subcommand(name, help)->callback([=, &chosen] {
      if (!chosen) chosen = [=] { return outcome{command(*json)}; };  // an inner command comes first
    });
    add_json_option(added, *json);
    set_examples(added, examples);
    return added;
  };
  add(program, "devices", "List the processors, and say why a back end is absent", describe_devices,
      {"devices", "devices --json"});
  add(program, "doctor", "Try each processor, and say how to mend what is missing", examine_machine,
      {"doctor"});
  CLI::App& models = add(program, "models", "List the cost models that have been learnt and saved",
                         describe_models, {"models", "models clear"});
  add(models, "clear", "Forget them all", forget_models, {"models clear"});
}

}  // namespace yoke::apps
