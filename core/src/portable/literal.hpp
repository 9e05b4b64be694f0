// Spelling a host constant for a device.
#pragma once

#include <string>

#include <yoke/core/detail/definition.hpp>

namespace yoke::detail {

/// An expression with exactly the constant's value, whatever the locale.
[[nodiscard]] std::string literal_of(const definition& constant);

/// A definition's text as a device must have it, where `long long` has 64 bits and `char` the host's sign. A
/// macro's text is all on one line, so its file and line go after each statement: a compiler then quotes that
/// statement alone.
[[nodiscard]] std::string with_the_hosts_types(std::string_view text, const definition& from);

/// The directive that gives a definition's file and line.
[[nodiscard]] std::string line_mark_of(const definition& defined);

}  // namespace yoke::detail
