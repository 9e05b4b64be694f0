// Running a compiler that is a program of its own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/detail/immovable.hpp>

namespace yoke::detail {

/// The first of those programs that `PATH` has.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::vector<std::string>& names);

/// Its real name, size and time, for a cache's key.
[[nodiscard]] std::string identity_of(const std::filesystem::path& program);

/// A private temporary folder, which goes with all that it holds. Everything here throws `file_error`.
class work_folder : immovable {
 public:
  work_folder();
  ~work_folder();

  /// Returns the file's path.
  [[nodiscard]] std::string write(std::string_view name, std::string_view bytes) const;

  /// Runs `command`, with no shell, followed by a file that holds `text`, and returns what it writes with
  /// `-o`. If it writes nothing, this throws `compile_error` with its messages after `refusal`.
  [[nodiscard]] std::string compile(std::vector<std::string> command, std::string_view text,
                                    std::string_view refusal) const;

 private:
  std::filesystem::path path_;
};

}  // namespace yoke::detail
