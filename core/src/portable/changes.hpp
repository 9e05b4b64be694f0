// Finding the functions that change an object, and the expressions whose result depends on an order that C++
// leaves open.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "portable/objects.hpp"
#include "portable/reach.hpp"

namespace yoke::detail {

class change_finder {
 public:
  /// Definitions come before their uses, so one reading finds what changes an object through another
  /// function.
  void read(const reached_definition& own);

  /// An object, as the text writes it, that one operand changes and another uses.
  struct clash {
    std::string object;
    bool is_read = false;  ///< Otherwise both change it.
    std::string callee{};  ///< Has that expression, if the object is passed to it twice.
  };

  [[nodiscard]] std::optional<clash> first_clash(word_span words) const;

 private:
  using objects = std::set<std::string>;
  using members_by_name = std::map<std::string, member_names, std::less<>>;

  void read_scope(word_span words, bool is_class);
  std::size_t read_function(const std::string& name, word_span words, std::size_t open, bool is_member);
  [[nodiscard]] member_names members_changed_by(word_span function, std::size_t brace) const;

  struct uses {
    [[nodiscard]] std::optional<clash> clash_with(const uses& other) const;
    void add(uses more);

    // Each with the pointer that led to it, if any: `p[0]` and `p[1]` differ, though both stand for an array.
    std::set<std::pair<std::string, std::string>> changed;
    members_by_name changed_by_calls;  // compilers warn of a read beside a `++` themselves
    objects read;
  };

  uses uses_within(word_span words, std::size_t first, std::size_t last, std::optional<clash>& found) const;
  [[nodiscard]] std::string read_object(word_span words, std::size_t at) const;
  [[nodiscard]] members_by_name changed_by_call(word_span words, std::size_t open) const;
  [[nodiscard]] std::optional<clash> passed_twice(word_span words, std::size_t open) const;
  [[nodiscard]] bool is_changing_object(word_span words, std::size_t at) const;

  /// For each function, the numbers of the arguments that it changes, and `own_object` for the one that it is
  /// a member of.
  static constexpr std::size_t own_object = SIZE_MAX;
  std::map<std::string, std::set<std::size_t>, std::less<>> changing_;
  members_by_name members_changed_;  // by each of those functions

  /// The pairs of a function's arguments that would clash in it if they were one object.
  std::map<std::string, std::set<std::pair<std::size_t, std::size_t>>, std::less<>> distinct_;
};

}  // namespace yoke::detail
