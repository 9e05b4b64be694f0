// The text that stands ahead of the shared dialect: a back end's prelude, and the parts of the library that a
// source names.
#pragma once

#include <string>
#include <string_view>

#include "analysis/words.hpp"
#include "devices/backend.hpp"

namespace yoke::detail {

/// Whether portable text has a function of that name, with or without `std::`; and with `yoke::fast::`.
[[nodiscard]] bool is_library_function(std::string_view word) noexcept;
[[nodiscard]] bool is_fast_function(std::string_view word) noexcept;

/// Whether it comes from the maths library's text, and so is dozens of instructions.
[[nodiscard]] bool is_inexact_function(std::string_view word) noexcept;

/// Whether it works in `double` unless every argument is a `float`.
[[nodiscard]] bool widens_integers(std::string_view word) noexcept;

/// Whether a kernel's text asks for a work-item's place along an axis.
[[nodiscard]] bool uses_axes(word_span words) noexcept;

/// Other languages stay as they are. For the host it is a text for a C++ compiler.
[[nodiscard]] source_code with_prelude(source_code source, backend target);

}  // namespace yoke::detail
