// Texts that every compiler takes, though not with one meaning.
#pragma once

#include <optional>
#include <string>

#include "portable/reach.hpp"

namespace yoke::detail {

/// Why a device might not give the host's result, as a clause that begins with the file and the line.
[[nodiscard]] std::optional<std::string> other_meaning_on_devices(const reach& needed);

/// Throws `compile_error` if a function's call goes to the library though the user has defined that name for
/// numbers around it. That is so on the host too.
void refuse_hidden_definitions(const reach& needed);

}  // namespace yoke::detail
