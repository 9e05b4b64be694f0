// Numbers and their types in device source.
#include "portable/literal.hpp"

#include <climits>
#include <cmath>

#include <fmt/format.h>

namespace yoke::detail {

std::string type_name(scalar_type type) {
  using enum scalar_type::family;
  if (type.kind == boolean) return "bool";
  if (type.kind == floating) return type.bytes == sizeof(float) ? "float" : "double";
  return fmt::format("{}int{}_t", type.kind == unsigned_integer ? "u" : "", type.bytes * CHAR_BIT);
}

std::string literal_of(const definition& constant) {
  if (constant.type.kind != scalar_type::family::floating) {
    return fmt::format("({}){:#x}ul", type_name(constant.type), constant.integer);
  }
  // NVIDIA's OpenCL does not take NAN and INFINITY as constants.
  if (std::isnan(constant.real)) return "(0.0f / 0.0f)";
  if (std::isinf(constant.real)) return constant.real < 0 ? "(-1.0f / 0.0f)" : "(1.0f / 0.0f)";
  return fmt::format("{:a}{}", constant.real, constant.type.bytes == sizeof(float) ? "f" : "");
}

}  // namespace yoke::detail
