// What Yoke keeps on disk, safe to share between processes. A damaged or unwritable cache only costs time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace yoke::detail {

/// An entry is the file `KEY.bin`: a line with the checksum of the key and the contents, then the contents.
class disk_cache {
 public:
  /// With an empty `folder` nothing is stored.
  disk_cache(std::filesystem::path folder, std::uintmax_t max_bytes)
      : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  /// That folder in `cache_folder()`.
  [[nodiscard]] static disk_cache named(std::string_view folder, std::uintmax_t max_bytes);

  /// A 128-bit hash, in hexadecimal.
  [[nodiscard]] static std::string key_of(std::string_view text);

  /// Counts as a use of the entry.
  [[nodiscard]] std::optional<std::string> read(const std::string& key) const;

  /// The contents of every entry that is whole.
  [[nodiscard]] std::vector<std::string> read_all() const;

  /// Writes atomically. If any key is new, then removes the entries used longest ago until the rest fit.
  void write(std::span<const std::pair<std::string, std::string>> entries) const;
  void write(const std::string& key, const std::string& contents) const;

  /// Throws `error` if an entry cannot be removed.
  void clear() const;

 private:
  [[nodiscard]] std::optional<std::string> peek(const std::string& key) const;
  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const {
    return folder_ / (key + ".bin");
  }
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t max_bytes_;
};

}  // namespace yoke::detail
