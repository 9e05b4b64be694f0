// From a file's uses of functions in skeletons to the C file that holds their texts and loops.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "cc/sources.hpp"

namespace yoke::apps::cc {

/// The number of sites in a preprocessed text, as <skeleton.h> marks them.
[[nodiscard]] std::size_t count_sites(std::string_view preprocessed);

/// A C file that defines `table`, with a `yoke_function` for each of the unit's `count` sites. Throws
/// `data_error`, with a line for each function that a device cannot run.
[[nodiscard]] std::string write_sites(const sources& program, const translation_unit& unit, std::size_t count,
                                      const std::string& table);

}  // namespace yoke::apps::cc
