// The error for input that cannot be used. The command prints it as one line and exits with 1.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>

#include <fmt/format.h>

namespace yoke::apps {

class data_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  data_error(std::string_view file, std::string_view cause)
      : runtime_error(fmt::format("{}: {}", file, cause)) {}

  data_error(std::string_view file, std::size_t line, std::string_view cause)
      : runtime_error(fmt::format("{}: line {}: {}", file, line, cause)) {}
};

/// A cause, to which the reader adds the file, and the line if there is one.
class cell_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Calls `read`, and gives its `cell_error` the file and the line.
template <class Read>
auto at_line(std::string_view file, std::size_t line, const Read& read) try {
  return read();
} catch (const cell_error& fault) {
  throw data_error(file, line, fault.what());
}

}  // namespace yoke::apps
