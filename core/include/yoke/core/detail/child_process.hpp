// Running another program, and a folder for its files. Everything here throws `file_error`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/detail/immovable.hpp>

namespace yoke::detail {

/// Looks for `words[0]` on the `PATH`, and runs it with no shell. With a `log`, it gets no input and prints
/// there. Returns whether it is known to have succeeded: a program that ignores SIGCHLD, or reaps every
/// child, loses the status.
bool run_child(std::vector<std::string> words, const std::optional<std::string>& log = {});

[[nodiscard]] std::string read_file(const std::string& path);

/// A private temporary folder, which goes with all that it holds.
class temporary_folder : immovable {
 public:
  temporary_folder();
  ~temporary_folder();

  [[nodiscard]] std::string file(std::string_view name) const { return path_ / name; }

  /// Returns the file's path.
  [[nodiscard]] std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace yoke::detail
