// The kernel cache's files.
#include "kernel_cache.hpp"

#include <algorithm>
#include <fstream>
#include <functional>
#include <iterator>
#include <random>
#include <system_error>
#include <vector>

#include <fmt/format.h>
#include <xxhash.h>

#include <yoke/core/detail/environment.hpp>
#include <yoke/core/detail/log.hpp>

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view versioned_folder = "kernels-v1";
constexpr std::uintmax_t default_max_bytes = std::uintmax_t{256} << 20;

fs::path cache_root() {
  if (const auto own = environment("YOKE_CACHE_DIR")) return *own;
  if (const auto xdg = environment("XDG_CACHE_HOME")) return fs::path(*xdg) / "yoke";
  if (const auto home = environment("HOME")) return fs::path(*home) / ".cache" / "yoke";
  return {};
}

}  // namespace

kernel_cache kernel_cache::from_environment() {
  const fs::path root = cache_root();
  return {root.empty() ? root : root / versioned_folder, default_max_bytes};
}

std::string kernel_cache::key_of(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::optional<std::string> kernel_cache::read(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  const fs::path path = folder_ / (key + ".bin");
  std::ifstream file(path, std::ios::binary);
  std::string checksum;
  if (!std::getline(file, checksum)) return std::nullopt;
  std::string binary(std::istreambuf_iterator<char>(file), {});
  if (checksum != key_of(key + binary)) {
    log_info(fmt::format("kernel cache: {} is damaged", path.string()));
    return std::nullopt;
  }
  std::error_code read_only;
  fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
  return binary;
}

void kernel_cache::write(const std::string& key, const std::string& binary) const {
  if (folder_.empty()) return;
  const fs::path draft = folder_ / fmt::format("{}.{:08x}.draft", key, std::random_device()());
  try {
    fs::create_directories(folder_);
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(draft, std::ios::binary);
    file << key_of(key + binary) << '\n' << binary;
    file.close();
    fs::rename(draft, folder_ / (key + ".bin"));
    trim();
  } catch (const std::system_error& failure) {
    log_info(fmt::format("kernel cache: cannot write in {}: {}", folder_.string(), failure.what()));
    std::error_code never_made;
    fs::remove(draft, never_made);
  }
}

void kernel_cache::trim() const {
  struct entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<entry> entries;
  std::error_code removed_by_another;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
    entry seen{file.last_write_time(removed_by_another), file.file_size(removed_by_another), file.path()};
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
