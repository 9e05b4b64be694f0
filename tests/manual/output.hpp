// Running one of the manual's whole programs inside a test.
#pragma once

#include <filesystem>
#include <iostream>
#include <sstream>
#include <string>

#include "support/files.hpp"

namespace manual {

/// While it lives, the working directory is an empty folder, `std::cout` is collected and `std::clog` is
/// dropped.
class console : yoke::detail::immovable {
 public:
  console() { std::filesystem::current_path(folder_.path()); }
  ~console() {
    std::cout.rdbuf(real_out_);
    std::clog.rdbuf(real_log_);
    std::error_code ignored;
    std::filesystem::current_path(real_folder_, ignored);
  }

  [[nodiscard]] std::string printed() const { return out_.str(); }

 private:
  yoke::support::scratch_folder folder_;
  std::filesystem::path real_folder_ = std::filesystem::current_path();
  std::stringbuf out_;
  std::stringbuf log_;
  std::streambuf* real_out_ = std::cout.rdbuf(&out_);
  std::streambuf* real_log_ = std::clog.rdbuf(&log_);
};

inline std::string output_of(void (*program)()) {
  const console redirected;
  program();
  return redirected.printed();
}

}  // namespace manual
