// What tells one program, and one machine, from another.
#pragma once

#include <string>

namespace yoke::detail {

/// The file name of the executable or library that has that address. Null stands for the executable.
[[nodiscard]] std::string program_holding(const void* address);

[[nodiscard]] std::string processor_model();

}  // namespace yoke::detail
