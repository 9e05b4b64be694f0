// Running a command as its options ask.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "common/outcome.hpp"
#include "common/output_file.hpp"

namespace yoke::apps {

/// Does a command's work.
using action = std::function<outcome()>;

struct running_options {
  std::optional<std::string> devices;
  std::optional<std::string> trace;
  std::optional<std::string> report;
  bool json = false;
};

/// Checks the outputs, runs `work` under the placement, and records it if that was asked for.
[[nodiscard]] outcome run_as_asked(const running_options& given, command_files files, const action& work);

}  // namespace yoke::apps
