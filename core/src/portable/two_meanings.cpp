// The checks, each of which reads only words.
#include "portable/two_meanings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <yoke/core/error.hpp>

#include "portable/changes.hpp"
#include "portable/library.hpp"

namespace yoke::detail {
namespace {

// At namespace scope, or `static`. A device would keep its first value.
std::optional<std::string> lasting_variable(const reached_definition& own) {
  const std::vector<declared_name> declared =
      own.defined.kind == definition::form::unit ? names_declared_in(own.words) : own.declares;
  const auto found = std::ranges::find_if(declared, &declared_name::is_mutable);
  if (found != declared.end()) return found->name;
  for (std::size_t at = 0; at < own.words.size(); ++at) {
    if (own.words[at] != "static" || is_one_of(word_at(own.words, at - 1), {"const", "constexpr"})) continue;
    while (at < own.words.size() &&
           !is_one_of(own.words[at], {"const", "constexpr", "operator", "(", "=", "[", "{", ";"}))
      at = own.words[at] == "<" ? closing_angle(own.words, at) + 1 : at + 1;
    if (is_one_of(word_at(own.words, at), {"=", "[", "{", ";"})) return own.words[at - 1];
  }
  return std::nullopt;
}

bool has_long_double(word_span words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const bool is_real =
        is_literal_number(word) &&
        word.find_first_of(word.find_first_of("xX") == 1 ? "pP" : ".eE") != std::string::npos;
    if ((word == "long" && word_at(words, at + 1) == "double") ||
        (is_real && (word.back() == 'l' || word.back() == 'L')))
      return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> other_meaning_on_devices(const reach& needed) {
  change_finder finder;
  for (const reached_definition& each : needed.all()) {
    const std::string place = fmt::format("{}:{}", each.defined.file, each.defined.line);
    if (const std::optional<std::string> name = lasting_variable(each))
      return fmt::format(
          "{} has the variable '{}', which devices cannot share with the host; make it constexpr, or capture "
          "its value with YOKE_CLOSURE",
          place, *name);
    if (has_long_double(each.words)) return place + " has a long double, which devices lack; use double";
    finder.read(each);
    const std::optional<change_finder::clash> found = finder.first_clash(each.words);
    if (found && !found->callee.empty())
      return fmt::format(
          "{} may pass '{}' twice to {}, which then changes it and uses it in one expression, and compilers "
          "order that differently; use separate statements there",
          place, found->object, found->callee);
    if (found)
      return fmt::format(
          "{} changes '{}' {} in one expression, and compilers order that differently; use separate "
          "statements",
          place, found->object, found->is_read ? "and reads it" : "twice");
  }
  return std::nullopt;
}

void refuse_hidden_definitions(const reach& needed) {
  for (const reached_definition& user : needed.all()) {
    if (user.defined.kind != definition::form::function) continue;
    for (std::size_t at = 0; at < user.words.size(); ++at) {
      const std::string& word = user.words[at];
      if (word_at(user.words, at + 1) != "(" || is_one_of(word_at(user.words, at - 1), {"::", "."}) ||
          !is_library_function(word))
        continue;
      for (const reached_definition* other : needed.declaring(word)) {
        const bool is_hidden = std::ranges::any_of(other->declares, [&](const declared_name& each) {
          return each.name == word && (each.takes_a_number || !other->name.empty()) &&
                 std::ranges::mismatch(each.space, user.space).in1 == each.space.end();
        });
        if (!is_hidden) continue;
        throw compile_error(fmt::format(
            "{}:{}: {} is the library's here, and not the one of {}:{}; call that by its namespace, or "
            "rename it",
            user.defined.file, user.defined.line, word, other->defined.file, other->defined.line));
      }
    }
  }
}

}  // namespace yoke::detail
