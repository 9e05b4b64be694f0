// What a kernel's text says of its parameters, which no driver tells.
#pragma once

#include <string_view>
#include <vector>

#include <yoke/core/kernel_argument.hpp>

namespace yoke::detail {

/// The kind of each parameter of `entry`. One whose type has a name of the user's own is `other`.
[[nodiscard]] std::vector<argument_kind> parameter_kinds(std::string_view text, std::string_view entry);

}  // namespace yoke::detail
