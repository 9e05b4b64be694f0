// Starting a child, and waiting for it.
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <yoke/core/detail/child_process.hpp>
#include <yoke/core/detail/environment.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/file.hpp>

namespace yoke::detail {

// The child blocks no signal, so that Ctrl-C ends it too, and it can wait for children of its own.
bool run_child(std::vector<std::string> words, const std::optional<std::string>& log) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& each : words) arguments.push_back(each.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (log) {
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log->c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  }
  posix_spawnattr_t settings;
  posix_spawnattr_init(&settings);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&settings, &signals);
  sigaddset(&signals, SIGCHLD);
  posix_spawnattr_setsigdefault(&settings, &signals);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0], &files, &settings, arguments.data(), environ);
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0)
    throw file_error(fmt::format("cannot run {}: {}", words[0], std::generic_category().message(failure)));

  int status = -1;
  while (waitpid(child, &status, 0) == -1 && errno == EINTR) continue;
  return status == 0;
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw file_error(fmt::format("{}: {}", path, std::generic_category().message(errno)));
  return (std::ostringstream() << file.rdbuf()).str();
}

temporary_folder::temporary_folder() {
  std::string name = environment("TMPDIR").value_or("/tmp") + "/yoke-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw file_error(fmt::format("{}: {}; set TMPDIR", name, std::generic_category().message(errno)));
  path_ = name;
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string temporary_folder::write(std::string_view name, std::string_view bytes) const {
  std::string path = file(name);
  write_file(path, bytes);
  return path;
}

}  // namespace yoke::detail
