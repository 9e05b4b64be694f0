// Checking a command's outputs before its work.
#include "common/output_file.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <regex>
#include <set>
#include <stdexcept>

#include <fmt/format.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace yoke::apps {
namespace {

namespace fs = std::filesystem;

constexpr const char* output_tag = "user.yoke.output";

fs::path place_of(const std::string& file) {
  std::error_code unreachable;  // which whoever opens it reports
  const fs::path found = fs::weakly_canonical(fs::absolute(file, unreachable), unreachable);
  return found.empty() ? fs::path(file) : found;
}

bool is_earlier_output(const fs::path& path, const output_kind& kind) {
  std::string start(1024, '\0');
  start.resize(static_cast<std::size_t>(std::ifstream(path).read(start.data(), std::ssize(start)).gcount()));
  // On a file system without extended attributes, the contents alone decide.
  if (kind.is_tagged && getxattr(path.c_str(), output_tag, nullptr, 0) < 0 && errno != ENOTSUP) return false;
  return std::regex_search(start, std::regex(fmt::format("^(\uFEFF)?({})", kind.beginning)));
}

// Why the file cannot be written, or else empty. A regular one is replaced by a draft beside it.
std::string obstacle_to(const fs::path& path, const output_kind& kind) {
  const auto is_writable = [](const fs::path& own) { return access(own.c_str(), W_OK) == 0; };
  if (std::error_code absent; fs::equivalent(path, "/dev/stdout", absent)) return "";
  if (fs::is_directory(path)) return "it is a folder";
  if (fs::exists(path) && !is_writable(path)) return "it is read-only";
  if (fs::exists(path) && !fs::is_regular_file(path)) return "";
  if (fs::exists(path) && !fs::is_empty(path) && !is_earlier_output(path, kind))
    return fmt::format("it is not {} that this command wrote; give another name, or delete it", kind.name);
  if (!fs::is_directory(path.parent_path())) return "its folder is missing";
  return is_writable(path.parent_path()) ? "" : "its folder is read-only";
}

}  // namespace

void check_outputs(const command_files& files) {
  std::set<fs::path> inputs;
  for (const std::string& file : files.inputs) inputs.insert(place_of(file));
  std::set<fs::path> outputs;
  for (const auto& [file, kind] : files.outputs) {
    if (file && inputs.contains(place_of(*file)))
      throw std::invalid_argument(fmt::format("{} is an input, and would be written over", *file));
    if (file && !outputs.insert(place_of(*file)).second)
      throw std::invalid_argument(fmt::format("two outputs would both be written to {}", *file));
  }

  if (files.folder) fs::create_directories(*files.folder);
  for (const auto& [file, kind] : files.outputs) {
    if (!file) continue;
    if (const std::string obstacle = obstacle_to(place_of(*file), kind); !obstacle.empty())
      throw std::invalid_argument(fmt::format("cannot write {}: {}", *file, obstacle));
  }
}

void tag_as_output(const std::string& path) { setxattr(path.c_str(), output_tag, "", 0, 0); }

}  // namespace yoke::apps
