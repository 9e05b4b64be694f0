// Compiled kernels on disk, safe to share between processes. A damaged or unwritable cache only costs time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace yoke::detail {

/// An entry is the file `KEY.bin`: a line with the checksum of the key and the binary, then the binary.
class kernel_cache {
 public:
  /// With an empty `folder` nothing is stored.
  kernel_cache(std::filesystem::path folder, std::uintmax_t max_bytes)
      : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  /// `kernels-v1` in `YOKE_CACHE_DIR`, or else in `yoke` in the XDG cache folder; 256 MiB at most.
  [[nodiscard]] static kernel_cache from_environment();

  /// A 128-bit hash, in hexadecimal.
  [[nodiscard]] static std::string key_of(std::string_view text);

  [[nodiscard]] std::optional<std::string> read(const std::string& key) const;

  /// Writes atomically, then removes the entries used longest ago until the rest fit.
  void write(const std::string& key, const std::string& binary) const;

 private:
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t max_bytes_;
};

}  // namespace yoke::detail
