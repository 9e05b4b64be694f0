// `yoke cc`, and its trial in `yoke doctor`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/outcome.hpp"

namespace yoke::apps {

/// Does what a C compiler does with those arguments. It is incomplete if the C compiler fails, which has then
/// said why. Throws `data_error` for a function that a device cannot run.
[[nodiscard]] outcome compile_c(const std::vector<std::string>& words);

/// Why this build or this machine has no `yoke cc`, and what to install. It does not load libclang.
[[nodiscard]] std::optional<std::string> why_cc_is_absent();

/// Has a `yoke cc` of its own build a program, and runs that. Throws if either fails.
[[nodiscard]] std::string try_cc();

}  // namespace yoke::apps
