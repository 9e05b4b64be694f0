// Texts that every compiler takes, though not with one meaning.
#pragma once

#include <optional>
#include <string>

#include "portable/reach.hpp"

namespace yoke::detail {

/// The refusal of an expression with two calls that change one object, since compilers order those
/// differently.
[[nodiscard]] std::optional<std::string> unordered_changes(const reach& needed);

/// Throws `compile_error` if a function's call goes to the library though the user has defined that name for
/// numbers around it. That is so on the host too.
void refuse_hidden_definitions(const reach& needed);

}  // namespace yoke::detail
