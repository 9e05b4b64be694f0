// A history's key and its entry in the cache.
#include <cmath>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <locale>
#include <sstream>

#include <fmt/format.h>

#include <yoke/core/detail/disk_cache.hpp>
#include <yoke/core/detail/thread_pool.hpp>
#include <yoke/profiler/detail/program_history.hpp>

namespace yoke::detail {
namespace {

constexpr std::uintmax_t most_history_bytes = 32 << 10;  // about 400 runs

disk_cache history_cache() { return disk_cache::named("programs-v1", most_history_bytes); }

// The program goes by its file's name, which is the same from any folder.
std::string command_of_this_process() {
  std::ifstream words("/proc/self/cmdline");
  std::string path;
  std::getline(words, path, '\0');
  return path.substr(path.rfind('/') + 1) + '\0' + std::string(std::istreambuf_iterator<char>(words), {});
}

}  // namespace

std::string key_of_this_run(std::string_view first_job, double size) {
  return disk_cache::key_of(fmt::format("{} {} {} {}", first_job, std::lround(2 * std::log2(1 + size)),
                                        core_count(), command_of_this_process()));
}

std::optional<program_history> read_program_history(const std::string& key) {
  std::istringstream text(history_cache().read(key).value_or(""));
  text.imbue(std::locale::classic());
  program_history history;
  if (text >> history.last_work >> history.work_before >> history.speed_up >> history.runs_since)
    return history;
  return std::nullopt;
}

void write_program_history(const std::string& key, const program_history& history) {
  history_cache().write(key, fmt::format("{} {} {} {}", history.last_work, history.work_before,
                                         history.speed_up, history.runs_since));
}

void clear_program_histories() { history_cache().clear(); }

}  // namespace yoke::detail
