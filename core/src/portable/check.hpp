// Compiling one source for every back end at hand.
#pragma once

#include <string>
#include <vector>

#include "portable/assemble.hpp"

namespace yoke::detail {

/// Returns the names of those that took it, and throws the first `compile_error`.
std::vector<std::string> check_everywhere(const assembled_kernel& code);

/// The same through NVRTC alone. Returns false if that is not installed, or takes no such text.
bool check_for_cuda(const assembled_kernel& code);

}  // namespace yoke::detail
