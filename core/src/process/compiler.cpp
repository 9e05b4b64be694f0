// Finding a program, starting it, and collecting what it wrote.
#include "process/compiler.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <yoke/core/detail/environment.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/file.hpp>

namespace yoke::detail {
namespace {

std::string contents_of(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

// Its status is not asked for, since a program that ignores SIGCHLD, or reaps every child, loses that.
void run_to_its_end(std::vector<std::string> command, const std::filesystem::path& log) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& each : command) arguments.push_back(each.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  sigset_t of_children;
  sigemptyset(&of_children);
  sigaddset(&of_children, SIGCHLD);
  posix_spawnattr_t settings;
  posix_spawnattr_init(&settings);
  posix_spawnattr_setsigdefault(&settings, &of_children);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int failure = posix_spawn(&child, arguments[0], &files, &settings, arguments.data(), environ);
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0)
    throw file_error(fmt::format("{}: {}", command[0], std::generic_category().message(failure)));
  while (waitpid(child, nullptr, 0) == -1 && errno == EINTR) continue;
}

}  // namespace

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

work_folder::work_folder() {
  std::string name = environment("TMPDIR").value_or("/tmp") + "/yoke-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw file_error(fmt::format("{}: {}; set TMPDIR", name, std::generic_category().message(errno)));
  path_ = name;
}

work_folder::~work_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string work_folder::write(std::string_view name, std::string_view bytes) const {
  std::string file = path_ / name;
  write_file(file, bytes);
  return file;
}

std::string work_folder::compile(std::vector<std::string> command, std::string_view text,
                                 std::string_view refusal) const {
  const std::string output = write("output", "");
  command.insert(command.end(), {write("input", text), "-o", output});
  run_to_its_end(std::move(command), path_ / "log");
  std::string made = contents_of(output);
  if (made.empty()) throw compile_error(fmt::format("{}:\n{}", refusal, contents_of(path_ / "log")));
  return made;
}

}  // namespace yoke::detail
