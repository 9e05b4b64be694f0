// Spawning a program, and collecting what it printed.
#include "support/process.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <system_error>
#include <utility>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace yoke::support {
namespace {

std::vector<std::string> copy_environment() {
  std::vector<std::string> settings;
  for (char** each = environ; *each != nullptr; ++each) settings.emplace_back(*each);
  return settings;
}

// Copied before `main`, because Khronos's OpenCL loader cuts its list of drivers short where it lies.
const std::vector<std::string> original_environment = copy_environment();

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& each : strings) pointers.push_back(each.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string contents_of(std::FILE* file) {
  std::ifstream again("/proc/self/fd/" + std::to_string(fileno(file)));
  return {std::istreambuf_iterator<char>(again), {}};
}

}  // namespace

std::string beside_this_program(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

process under_mpirun(std::size_t ranks, std::vector<std::string> words, std::vector<std::string> settings) {
  words.front() = beside_this_program(words.front());
  words.insert(words.begin(),
               {"/usr/bin/env", "mpirun", "-n", std::to_string(ranks), "--bind-to", "none", "--oversubscribe",
                "--allow-run-as-root", "--timeout", "200", "--stdin", "none"});
  settings.emplace_back(
      "HWLOC_COMPONENTS=-opencl");  // or mpirun would pass on a list of drivers that was cut short
  settings.emplace_back(
      "LSAN_OPTIONS=detect_leaks=0");  // Open MPI leaks from plug-ins, which have no name by then
  return process(std::move(words), std::move(settings));
}

process::process(std::vector<std::string> words, std::vector<std::string> settings, int terminal) {
  words.front() = beside_this_program(words.front());
  for (const std::string& inherited : original_environment) {
    const auto replaces = [name = inherited.substr(0, inherited.find('=') + 1)](const std::string& own) {
      return own.starts_with(name);
    };
    if (std::ranges::none_of(settings, replaces)) settings.push_back(inherited);
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(out_.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, terminal >= 0 ? terminal : fileno(err_.get()), STDERR_FILENO);
  const int failure = posix_spawn(&id_, words.front().c_str(), &actions, nullptr, pointers_to(words).data(),
                                  pointers_to(settings).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), words.front());
}

outcome process::wait() {
  int status = 0;
  waitpid(id_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), contents_of(out_.get()),
          contents_of(err_.get())};
}

}  // namespace yoke::support
