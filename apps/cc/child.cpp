// Starting a child, and waiting for it.
#include "cc/child.hpp"

#include <cerrno>
#include <csignal>
#include <fstream>
#include <sstream>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/data_error.hpp"

namespace yoke::apps::cc {

// This program blocks SIGINT, and Ctrl-C must end its children too.
bool run_child(std::vector<std::string> words, const std::optional<std::string>& log) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& each : words) arguments.push_back(each.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (log) {
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log->c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  }
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t settings;
  posix_spawnattr_init(&settings);
  posix_spawnattr_setsigmask(&settings, &none);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0], &files, &settings, arguments.data(), environ);
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw data_error("cannot run " + words[0], std::generic_category().message(failure));

  int status = -1;
  while (waitpid(child, &status, 0) == -1 && errno == EINTR) continue;
  return status == 0;
}

std::filesystem::path this_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

temporary_folder::temporary_folder() {
  std::string name = std::filesystem::temp_directory_path() / "yoke-cc-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw data_error(name, std::generic_category().message(errno));
  path_ = name;
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string text_of_file(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

}  // namespace yoke::apps::cc
