// A cache's files.
#include <algorithm>
#include <array>
#include <fstream>
#include <functional>
#include <iterator>
#include <system_error>
#include <vector>

#include <fmt/format.h>
#include <xxhash.h>

#include <yoke/core/cache.hpp>
#include <yoke/core/detail/disk_cache.hpp>
#include <yoke/core/detail/environment.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/file.hpp>

std::string yoke::cache_folder() {
  if (const auto own = detail::environment("YOKE_CACHE_DIR")) return *own;
  if (const auto xdg = detail::environment("XDG_CACHE_HOME")) return std::filesystem::path(*xdg) / "yoke";
  if (const auto home = detail::environment("HOME")) return std::filesystem::path(*home) / ".cache" / "yoke";
  return {};
}

namespace yoke::detail {

namespace fs = std::filesystem;

disk_cache disk_cache::named(std::string_view folder, std::uintmax_t max_bytes) {
  const fs::path root = cache_folder();
  return {root.empty() ? root : root / folder, max_bytes};
}

std::string disk_cache::key_of(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::optional<std::string> disk_cache::peek(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  std::ifstream file(path_of(key), std::ios::binary);
  std::string checksum;
  if (!std::getline(file, checksum)) return std::nullopt;
  std::string contents(std::istreambuf_iterator<char>(file), {});
  if (checksum == key_of(key + contents)) return contents;
  log_info(fmt::format("cache: {} is damaged", path_of(key).string()));
  return std::nullopt;
}

std::optional<std::string> disk_cache::read(const std::string& key) const {
  std::optional<std::string> contents = peek(key);
  std::error_code read_only;
  if (contents) fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), read_only);
  return contents;
}

std::vector<fs::path> disk_cache::files() const {
  std::error_code never_made;
  return {fs::directory_iterator(folder_, never_made), {}};
}

std::vector<std::string> disk_cache::read_all() const {
  std::vector<std::string> all;
  for (const fs::path& file : files()) {
    if (file.extension() != ".bin") continue;
    if (std::optional<std::string> contents = peek(file.stem())) all.push_back(*std::move(contents));
  }
  return all;
}

void disk_cache::clear() const {
  for (const fs::path& file : files()) {
    std::error_code refusal;
    fs::remove(file, refusal);
    if (refusal)
      throw file_error(fmt::format("cache: cannot remove {}: {}", file.string(), refusal.message()));
  }
}

void disk_cache::write(const std::string& key, const std::string& contents) const {
  write(std::array{std::pair(key, contents)});
}

void disk_cache::write(std::span<const std::pair<std::string, std::string>> entries) const {
  if (folder_.empty() || entries.empty()) return;
  try {
    fs::create_directories(folder_);
    bool has_grown = false;
    for (const auto& [key, contents] : entries) {
      has_grown = has_grown || !fs::exists(path_of(key));
      write_file(path_of(key), fmt::format("{}\n{}", key_of(key + contents), contents));
    }
    if (has_grown) trim();  // which looks at every file
  } catch (const std::runtime_error& failure) {
    log_info(fmt::format("cache: {}", failure.what()));
  }
}

void disk_cache::trim() const {
  struct entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<entry> entries;
  std::error_code removed_by_another;
  for (const fs::path& file : files()) {
    entry seen{fs::last_write_time(file, removed_by_another), fs::file_size(file, removed_by_another), file};
    if (!removed_by_another) entries.push_back(std::move(seen));
  }
  std::ranges::sort(entries, std::greater(), &entry::used);
  std::uintmax_t total = 0;
  for (const entry& file : entries) {
    total += file.bytes;
    if (total > max_bytes_) fs::remove(file.path, removed_by_another);
  }
}

}  // namespace yoke::detail
