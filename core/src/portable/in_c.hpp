// Portable text in the common part of C++ and OpenCL C, which every driver takes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "portable/reach.hpp"

namespace yoke::detail {

/// Why the definitions or the kernel's own `words` need C++, as a clause that begins with the file and the
/// line; nothing if no reason shows. This finds all that C would take with another meaning, and much that it
/// would refuse.
[[nodiscard]] std::optional<std::string> need_for_cpp(const reach& needed, word_span words,
                                                      std::string_view entry);

/// The definitions and then the kernel's text. A `YOKE_CODE` is left out.
[[nodiscard]] std::string write_in_c(const reach& needed, std::string_view kernel_text, bool checks_reads);

}  // namespace yoke::detail
