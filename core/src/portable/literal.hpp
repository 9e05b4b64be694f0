// Spelling a host constant for a device.
#pragma once

#include <string>

#include <yoke/core/detail/definition.hpp>

namespace yoke::detail {

/// An expression with exactly the constant's value, whatever the locale.
[[nodiscard]] std::string literal_of(const definition& constant);

}  // namespace yoke::detail
