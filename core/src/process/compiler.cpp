// Finding a program, starting it, and collecting what it wrote.
#include "process/compiler.hpp"

#include <sstream>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include <yoke/core/detail/environment.hpp>
#include <yoke/core/error.hpp>

namespace yoke::detail {

std::optional<std::filesystem::path> find_program(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    std::istringstream folders(environment("PATH").value_or("/usr/bin:/bin"));
    for (std::string folder; std::getline(folders, folder, ':');) {
      std::filesystem::path program = std::filesystem::path(folder) / name;
      if (program.is_absolute() && ::access(program.c_str(), X_OK) == 0) return program;
    }
  }
  return std::nullopt;
}

std::string identity_of(const std::filesystem::path& program) {
  std::error_code gone;
  const std::filesystem::path file = std::filesystem::canonical(program, gone);
  return fmt::format("{} of {} bytes from {}", file.string(), file_size(file, gone),
                     last_write_time(file, gone).time_since_epoch().count());
}

// What it wrote tells whether it succeeded, since its status may be lost. One that fails may delete that.
std::string run_compiler(const temporary_folder& folder, std::vector<std::string> command,
                         std::string_view text, std::string_view refusal) {
  const std::string output = folder.write("output", "");
  const std::string log = folder.file("log");
  command.insert(command.end(), {folder.write("input", text), "-o", output});
  run_child(std::move(command), log);
  std::string made = std::filesystem::exists(output) ? read_file(output) : "";
  if (made.empty()) throw compile_error(fmt::format("{}:\n{}", refusal, read_file(log)));
  return made;
}

}  // namespace yoke::detail
