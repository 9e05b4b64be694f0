// The C files of one command, and what can be known only from all of them.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "cc/libclang.hpp"

namespace yoke::apps::cc {

class sources {
 public:
  /// `is_whole_program` says that no other code can name these files' variables.
  explicit sources(bool is_whole_program) noexcept : is_whole_program_(is_whole_program) {}

  /// Reads a file that the C compiler has preprocessed. `language` has the flags that change what C means.
  const translation_unit& add(const std::string& file, const std::vector<std::string>& language);

  /// The declaration that has a function's body or a variable's value, in whichever file.
  [[nodiscard]] std::optional<cursor> definition_of(const cursor& declared) const;

  /// Why a variable with static storage may not keep its first value; nothing if it does.
  [[nodiscard]] std::optional<std::string> why_it_may_change(const cursor& variable) const;

  /// Throws what libclang found wrong within that node. Faults elsewhere are for the C compiler to judge.
  void check_was_understood(const cursor& node) const;

 private:
  [[nodiscard]] std::vector<cursor> declarations_beside(const cursor& declared) const;

  bool is_whole_program_;
  std::deque<translation_unit> units_;
};

}  // namespace yoke::apps::cc
