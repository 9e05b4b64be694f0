// Running a compiler that is a program of its own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/detail/child_process.hpp>

namespace yoke::detail {

/// The first of those programs that `PATH` has.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::vector<std::string>& names);

/// Its real name, size and time, for a cache's key.
[[nodiscard]] std::string identity_of(const std::filesystem::path& program);

/// Runs `command`, followed by a file in `folder` that holds `text`, and returns what it writes with `-o`. If
/// it writes nothing, this throws `compile_error` with its messages after `refusal`.
[[nodiscard]] std::string run_compiler(const temporary_folder& folder, std::vector<std::string> command,
                                       std::string_view text, std::string_view refusal);

}  // namespace yoke::detail
