// Portable text as C++, in the namespaces that it has on the host.
#pragma once

#include <string>
#include <string_view>

#include "portable/reach.hpp"

namespace yoke::detail {

/// The definitions and then the kernel's text, of which those are the `words`.
[[nodiscard]] std::string write_in_cpp(const reach& needed, std::string_view kernel_text, word_span words,
                                       bool is_generated);

}  // namespace yoke::detail
