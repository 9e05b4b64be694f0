// The guard on outputs: a command writes over no file but its own earlier output of the same kind.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::apps {

/// How an earlier output is recognised. For example, `{"a table of ratings", "team,attack,defence"}`.
struct output_kind {
  std::string_view name;
  /// A regular expression for the start of the first 1,024 bytes, after any byte order mark. `[^]` is any
  /// byte.
  std::string_view beginning;
  bool is_tagged = false;  ///< For a format that looks the same whoever wrote it: see `tag_as_output`.
};

struct output_file {
  std::optional<std::string> path;  ///< Nothing if it was not asked for.
  output_kind kind;
};

struct command_files {
  std::vector<std::string> inputs;
  std::vector<output_file> outputs;
  std::optional<std::string> folder;  ///< For outputs. It is made if it is missing.
};

/// Throws `std::invalid_argument` for an output that is one of the other files, that cannot be written, or
/// that holds anything but an earlier output of its kind. Outputs are then written with `yoke::write_file`.
void check_outputs(const command_files& files);

/// Gives a written file the extended attribute that a kind with `is_tagged` asks for.
void tag_as_output(const std::string& path);

}  // namespace yoke::apps
