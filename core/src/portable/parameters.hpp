// A function's parameters, and what they let it reach, by their words alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/detail/definition.hpp>

#include "analysis/words.hpp"

namespace yoke::detail {

/// Of the function whose words begin at their bracket. Each includes its default argument.
[[nodiscard]] std::vector<word_span> parameters_of(word_span function);

/// A pointer, a reference or an array.
[[nodiscard]] bool is_indirect(word_span parameter);
[[nodiscard]] bool is_writable(word_span parameter);

/// The function as if one indirect parameter were set to another; unchanged if either has no name.
[[nodiscard]] word_list with_alias(word_span function, word_span parameter, word_span other);

struct lambda_parameter {
  std::string name;  ///< Empty if it has none.
  bool is_auto = false;
  bool is_reference = false;
  std::string default_value{};  ///< With its `=`.
};

/// A `YOKE_FN`'s text, with a closure's captures as its last parameters.
struct lambda_text {
  explicit lambda_text(const definition& function);

  std::size_t end_of_parameters = 0;  ///< Where their closing parenthesis is.
  std::string_view body;
  std::vector<lambda_parameter> parameters;
};

}  // namespace yoke::detail
