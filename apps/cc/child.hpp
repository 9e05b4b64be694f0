// Running another program, and a folder for its files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace yoke::apps::cc {

/// Looks for `words[0]` on the `PATH`, runs it with no shell, and returns whether it succeeded. All that it
/// prints goes to `log`, if there is one. Throws `data_error` if it cannot be started.
[[nodiscard]] bool run_child(std::vector<std::string> words, const std::optional<std::string>& log = {});

[[nodiscard]] std::filesystem::path this_program();

/// A private temporary folder, which goes with all that it holds.
class temporary_folder {
 public:
  temporary_folder();
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;
  ~temporary_folder();

  [[nodiscard]] std::string file(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::string text_of_file(const std::string& path);

}  // namespace yoke::apps::cc
