// Opening a user's file, and reading all of it as text.
#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>

namespace yoke::apps {

using input_file = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Throws `data_error` with the system's reason.
[[nodiscard]] input_file open_input(const std::string& path);

/// Fewer bytes at the file's end. Throws likewise.
[[nodiscard]] std::string read_up_to(std::size_t count, const input_file& file, const std::string& path);

/// As UTF-8. With no other `encoding` its bytes are passed on as they are. Throws `data_error` if the file
/// cannot be read, is no text or is over 256 MiB.
[[nodiscard]] std::string read_text(const std::string& path, const std::string& encoding);

}  // namespace yoke::apps
