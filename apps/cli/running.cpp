// Checking a command's outputs, and running it under its placement.
#include "cli/running.hpp"

#include <filesystem>
#include <set>
#include <stdexcept>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include <yoke/core/placement.hpp>
#include <yoke/profiler/recording.hpp>

namespace yoke::apps {
namespace {

namespace fs = std::filesystem;

fs::path place_of(const std::string& file) {
  std::error_code unreachable;  // which whoever opens it reports
  const fs::path found = fs::weakly_canonical(fs::absolute(file, unreachable), unreachable);
  return found.empty() ? fs::path(file) : found;
}

// Why the file cannot be written, or else empty. A regular one is replaced by a draft beside it.
std::string_view obstacle_to(const fs::path& path) {
  const auto is_writable = [](const fs::path& own) { return access(own.c_str(), W_OK) == 0; };
  if (fs::is_directory(path)) return "it is a folder";
  if (fs::exists(path) && !is_writable(path)) return "it is read-only";
  if (fs::exists(path) && !fs::is_regular_file(path)) return "";
  if (!fs::is_directory(path.parent_path())) return "its folder is missing";
  return is_writable(path.parent_path()) ? "" : "its folder is read-only";
}

void check_outputs(const command_files& files) {
  std::set<fs::path> inputs;
  for (const std::string& file : files.inputs) inputs.insert(place_of(file));
  std::set<fs::path> outputs;
  for (const std::optional<std::string>& file : files.outputs) {
    if (!file) continue;
    if (inputs.contains(place_of(*file)))
      throw std::invalid_argument(fmt::format("{} is an input, and would be written over", *file));
    if (!outputs.insert(place_of(*file)).second)
      throw std::invalid_argument(fmt::format("two outputs would both be written to {}", *file));
  }

  if (files.folder) fs::create_directories(*files.folder);
  for (const fs::path& path : outputs) {
    if (const std::string_view obstacle = obstacle_to(path); !obstacle.empty())
      throw std::invalid_argument(fmt::format("cannot write {}: {}", path.string(), obstacle));
  }
}

}  // namespace

outcome run_as_asked(const running_options& given, command_files files, const action& work) {
  std::optional<on> placement;
  if (given.devices) placement.emplace(*given.devices);
  static_cast<void>(this_device());  // so that a wrong YOKE_DEVICES is refused before any work
  files.outputs.insert(files.outputs.end(), {given.trace, given.report});
  check_outputs(files);
  if (!given.trace && !given.report) return work();

  const recording whole;
  outcome done = work();
  if (given.trace) whole.write_trace(*given.trace);
  if (given.report) whole.write_report(*given.report);
  return done;
}

}  // namespace yoke::apps
