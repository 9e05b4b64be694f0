// A flow-model's streams as files: NumPy's `.npy`, or text with one number a line.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <yoke/skeletons/flow_model/description.hpp>

#include "common/text.hpp"

namespace yoke::apps::flow {

struct shaped_stream {
  flow_stream values;              ///< Row after row.
  std::vector<std::size_t> shape;  ///< Of a `.npy` file.
};

/// Takes any type of number, byte order and layout. Throws `data_error`, from the header alone if the shape
/// does not suit a `NumData` of `size`. Any shape suits 0.
[[nodiscard]] shaped_stream read_npy(const std::string& path, flow_type type, std::size_t size = 0);

/// With no shape, it has one dimension.
[[nodiscard]] std::string as_npy(const flow_stream& values, std::vector<std::size_t> shape);

struct text_style {
  std::string encoding;
  bool has_decimal_commas = false;
};

/// Leaves out empty lines, comments, and titles above the numbers. Throws `data_error`.
[[nodiscard]] flow_stream read_numbers(const std::string& path, flow_type type, const text_style& style);

/// With the fewest digits that read back the same.
[[nodiscard]] std::string as_numbers(const flow_stream& values, const text_style& style);

/// Nothing if it is beyond that type's range, or is a fraction and the type is for integers.
template <flow_element T>
[[nodiscard]] std::optional<T> converted(long double value) {
  const bool is_in_range =
      value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
  const bool fits =
      std::integral<T> ? is_in_range && value == std::trunc(value) : is_in_range || !std::isfinite(value);
  return fits ? std::optional(static_cast<T>(value)) : std::nullopt;
}

/// Whether it is a whole number that would come back with other digits, as 16777217 would from a `float`.
template <flow_element T>
[[nodiscard]] bool loses_digits(long double value) {
  const auto own = static_cast<T>(value);
  return own != value && value == std::trunc(value) && number_from<long double>(fmt::to_string(own)) != value;
}

}  // namespace yoke::apps::flow
