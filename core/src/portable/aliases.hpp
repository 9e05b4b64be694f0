// What the local pointers and references of a portable text may refer to.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "analysis/words.hpp"

namespace yoke::detail {

[[nodiscard]] bool is_reference(word_span before, std::string_view variable);

/// The object, and its other names by the pointers and references that the words before it bind. A pointer
/// into an array stands for the whole array.
[[nodiscard]] std::set<std::string> aliases_of(word_span before, const std::string& object);

}  // namespace yoke::detail
