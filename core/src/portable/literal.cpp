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
  if (std::isnan(constant.real)) return "NAN";
  if (std::isinf(constant.real)) return constant.real < 0 ? "-INFINITY" : "INFINITY";
  return fmt::format("{:a}{}", constant.real, constant.type.bytes == sizeof(float) ? "f" : "");
}

}  // namespace yoke::detail
