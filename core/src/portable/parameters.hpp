// What a function's parameters let it reach, by their words alone.
#pragma once

#include <vector>

#include "analysis/words.hpp"

namespace yoke::detail {

/// Of the function whose words begin at their bracket. A default argument is left out.
[[nodiscard]] std::vector<word_span> parameters_of(word_span function);

/// A pointer, a reference or an array.
[[nodiscard]] bool is_indirect(word_span parameter);
[[nodiscard]] bool is_writable(word_span parameter);

/// The function as if one indirect parameter were set to another.
[[nodiscard]] word_list with_alias(word_span function, word_span parameter, word_span other);

}  // namespace yoke::detail
