// A C compiler's arguments, sorted by the step that needs them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace yoke::apps::cc {

struct command_line {
  enum class goal : std::uint8_t {
    program,
    objects,
    other  ///< Such as preprocessed text, for which the C compiler needs no help.
  };

  /// Throws `std::invalid_argument`.
  explicit command_line(std::span<const std::string> words);

  goal wanted = goal::program;
  std::optional<std::string> output;
  std::vector<std::string> flags;             ///< For every step.
  std::vector<std::string> dependency_flags;  ///< -MD and its kin.
  std::vector<std::string> language_flags;    ///< Those of `flags` that change what C means.
  std::vector<std::string> linked;            ///< Files and libraries, in their order.
  std::vector<std::size_t> sources;           ///< Which of those are C files.
  bool is_verbose = false;

  /// Whether the C files are all of the program but the C library.
  [[nodiscard]] bool is_whole_program() const;

 private:
  void take(std::span<const std::string> argument);
};

}  // namespace yoke::apps::cc
