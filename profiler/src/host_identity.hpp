// What tells one build of a program, and one kind of processor, from another.
#pragma once

#include <string>

namespace yoke::detail {

struct build_identity {
  std::string program;  ///< The file's name.
  std::string version;  ///< Its size and the time at which it was written.
};

/// Of the program or shared library that holds that address.
[[nodiscard]] build_identity build_of(const void* address);

[[nodiscard]] std::string processor_model();

}  // namespace yoke::detail
