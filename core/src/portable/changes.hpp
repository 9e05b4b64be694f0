// Finding the functions that change an object, and the expressions whose result depends on an order that C++
// leaves open.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "portable/reach.hpp"

namespace yoke::detail {

class change_finder {
 public:
  /// Definitions come before their uses, so one reading finds what changes an object through another
  /// function.
  void read(const reached_definition& own);

  /// The first such object, as the text writes it.
  [[nodiscard]] std::optional<std::string> object_changed_twice(word_span words) const;

  /// The first variable that one operand reads whole while a call in another changes it.
  [[nodiscard]] std::optional<std::string> variable_read_and_changed(word_span words) const;

 private:
  using objects = std::set<std::string>;

  void read_scope(word_span words, bool is_class);
  std::size_t read_function(const std::string& name, word_span words, std::size_t open, bool is_member);
  [[nodiscard]] bool changes_more_than_its_own(word_span function, std::size_t brace) const;

  objects changed_within(word_span words, std::size_t first, std::size_t last,
                         std::optional<std::string>& twice) const;
  struct uses {
    objects read;
    objects changed;
  };
  uses uses_within(word_span words, std::size_t first, std::size_t last,
                   std::optional<std::string>& both) const;

  [[nodiscard]] objects changed_by_call(word_span words, std::size_t open) const;
  [[nodiscard]] bool is_changing_object(word_span words, std::size_t at) const;

  /// For each function, the numbers of the arguments that it changes, and `own_object` for the one that it is
  /// a member of.
  static constexpr std::size_t own_object = SIZE_MAX;
  std::map<std::string, std::set<std::size_t>, std::less<>> changing_;
};

}  // namespace yoke::detail
