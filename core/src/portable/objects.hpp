// Objects as a text names them, such as `all[i].p->x`, and whether two may share memory.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/words.hpp"

namespace yoke::detail {

[[nodiscard]] bool is_variable(std::string_view word);
[[nodiscard]] std::string joined(word_span words);

/// The one that ends before `end`, and the longest that begins at `first`.
[[nodiscard]] word_span object_before(word_span words, std::size_t end);
[[nodiscard]] word_span object_from(word_span words, std::size_t first);

/// Whether that word is the name in a declaration. `int a, b` does not show `b`.
[[nodiscard]] bool is_declared_at(word_span words, std::size_t at);

/// Its variable, and then each member and subscript: `all`, `[i]`, `p`, `x`.
[[nodiscard]] std::vector<std::string> selectors_of(std::string_view object);

/// The members of an object that something changes. An empty name stands for all.
using member_names = std::set<std::string>;

/// Whether a change to those members of `changed` may change `read`.
[[nodiscard]] bool may_change(std::string_view changed, const member_names& members, std::string_view read);

}  // namespace yoke::detail
