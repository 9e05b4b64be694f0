// Environment variables, of which an empty one counts as unset.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace yoke::detail {

inline std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Yoke never writes the environment
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace yoke::detail
