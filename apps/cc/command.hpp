// `yoke cc`, and its trial in `yoke doctor`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/outcome.hpp"

namespace yoke::apps {

/// Does what a C compiler does with those arguments. It is incomplete if the C compiler fails, which has then
/// said why. Throws `data_error` for a function that a device cannot run.
[[nodiscard]] outcome compile_c(const std::vector<std::string>& words);

[[nodiscard]] inline std::filesystem::path this_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

/// Has a `yoke cc` of its own build a program, and runs that. Throws if either fails, and `placement_error`,
/// which says what to install, if this build or this machine has no `yoke cc`.
[[nodiscard]] std::string try_cc();

}  // namespace yoke::apps
