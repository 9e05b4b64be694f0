// A kernel's parameters, from its text.
#pragma once

#include <atomic>
#include <span>
#include <string_view>
#include <vector>

#include <yoke/core/detail/launching.hpp>

namespace yoke::detail {

[[nodiscard]] std::vector<kernel_parameter> parameters_in(std::string_view text, std::string_view entry);

/// Throws `argument_error`. A wrong count is left to the launch, since a macro may hide parameters.
void check_arguments(std::span<const kernel_parameter> parameters, std::span<const argument> arguments,
                     std::string_view entry, std::atomic_flag& has_warned);

}  // namespace yoke::detail
