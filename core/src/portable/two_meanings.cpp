// Finding the functions that change an object, and the expressions that call two of them.
#include "portable/two_meanings.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include <yoke/core/error.hpp>

#include "portable/library.hpp"

namespace yoke::detail {
namespace {

// How a call names the object that it changes: as the argument of that number, or as the one that it is a
// member of.
constexpr std::size_t own_object = SIZE_MAX;
using changed_objects = std::set<std::size_t>;

bool is_writable(word_span parameter) {
  return (contains(parameter, "*") || contains(parameter, "&")) && !contains(parameter, "const");
}

// An assignment whose target follows a type is a declaration.
bool is_a_change(word_span body, std::size_t at) {
  const std::string_view before = word_at(body, at - 1);
  if (is_one_of(body[at], {"+", "-"})) return before == body[at];
  if (body[at] != "=" || word_at(body, at + 1) == "=" || is_one_of(before, {"=", "!"})) return false;
  if (is_one_of(before, {"<", ">"})) return word_at(body, at - 2) == before;
  return !is_name(before) || !is_name(word_at(body, at - 2)) || is_one_of(body[at - 2], {"return", "else"});
}

class change_finder {
 public:
  // Definitions come before their uses, so one reading finds what changes an object through another function.
  void read(const reached_definition& own) {
    const word_span words = own.words;
    if (own.defined.kind == definition::form::function) read_function(own.name, words, 0, false);
    if (own.defined.kind != definition::form::function)
      read_scope(words, own.defined.kind == definition::form::structure);
  }

  // The first object that two calls in one expression change, unless one is the other's argument.
  [[nodiscard]] std::optional<std::string> object_changed_twice(word_span words) const {
    std::map<std::string, std::size_t> ends_of_calls;
    std::vector<bool> are_arguments;
    for (std::size_t at = 0; at < words.size(); ++at) {
      const std::string& word = words[at];
      if (is_one_of(word, {"(", "{"})) are_arguments.push_back(word == "(");
      const bool is_list = word == "," && (are_arguments.empty() || !are_arguments.back());
      const bool is_logical = is_one_of(word, {"&", "|"}) && word_at(words, at + 1) == word;
      const bool ends_a_condition = word == ")" && is_one_of(word_at(words, partner_of(words, at) - 1),
                                                             {"if", "for", "while", "switch"});
      if (is_one_of(word, {";", "?", ":"}) || is_list || is_logical || ends_a_condition)
        ends_of_calls.clear();
      if (is_one_of(word, {")", "}"}) && !are_arguments.empty()) are_arguments.pop_back();
      for (const std::string& object : changed_by_call(words, at)) {
        const auto [earlier, is_first] = ends_of_calls.emplace(object, partner_of(words, at + 1));
        if (!is_first && earlier->second < at) return object;
        earlier->second = partner_of(words, at + 1);
      }
    }
    return std::nullopt;
  }

 private:
  void read_scope(word_span words, bool is_class) {  // NOLINT(misc-no-recursion)
    for (std::size_t at = 0, first = 0; at < words.size(); ++at) {
      if (words[at] == "(" && is_name(word_at(words, at - 1)) && !is_keyword(words[at - 1])) {
        const bool is_member = is_class || word_at(words, at - 2) == "::";
        at = read_function(words[at - 1], words, at,
                           is_member && !contains(words.subspan(first, at - first), "static") &&
                               !contains(words.subspan(first, at - first), "friend"));
      } else if (words[at] == "(" && word_at(words, at - 1) == "operator") {
        at = read_function("operator", words, at + 2, true);
      } else if (words[at] == "{") {
        read_scope(inside(words, at), !contains(words.subspan(first, at - first), "namespace"));
        at = partner_of(words, at);
      }
      if (is_one_of(word_at(words, at), {";", "}"})) first = at + 1;
    }
  }

  // From its parameters. Returns its last word.
  std::size_t read_function(const std::string& name, word_span words, std::size_t open, bool is_member) {
    const std::size_t close = partner_of(words, open);
    std::size_t brace = close;
    while (brace < words.size() && !is_one_of(words[brace], {"{", ";"})) ++brace;
    if (word_at(words, brace) != "{") return brace;
    const word_span body = inside(words, brace);
    bool changes = false;
    for (std::size_t at = 0; at < body.size(); ++at)
      changes =
          changes || is_a_change(body, at) || (changing_.contains(body[at]) && word_at(body, at + 1) == "(");
    const std::vector<word_span> parameters = split_at(inside(words, open), ",");
    for (std::size_t i = 0; changes && i < parameters.size(); ++i) {
      if (is_writable(parameters[i])) changing_[name].insert(i);
    }
    if (changes && is_member && word_at(words, close + 1) != "const") changing_[name].insert(own_object);
    return partner_of(words, brace);
  }

  [[nodiscard]] word_list changed_by_call(word_span words, std::size_t at) const {
    word_list objects;
    if (word_at(words, at + 1) != "(") return objects;
    const bool is_variable = !is_keyword(words[at]) && is_name(words[at]) && changing_.contains("operator") &&
                             is_declared_object(words, at);
    if (is_variable) objects.push_back(words[at]);
    const auto found = changing_.find(words[at]);
    if (found == changing_.end()) return objects;
    const std::vector<word_span> arguments = split_at(inside(words, at + 1), ",");
    for (const std::size_t each : found->second) {
      if (each == own_object) {
        const std::string_view before = word_at(words, at - 1);
        objects.emplace_back(before == "."                                    ? word_at(words, at - 2)
                             : before == ">" && word_at(words, at - 2) == "-" ? word_at(words, at - 3)
                                                                              : "*this");
      } else if (each < arguments.size() && !arguments[each].empty()) {
        objects.push_back(
            fmt::to_string(fmt::join(arguments[each].subspan(arguments[each][0] == "&" ? 1 : 0), "")));
      }
    }
    return objects;
  }

  // Whether an earlier `type name` declares it, with a type other than a number or an accessor.
  static bool is_declared_object(word_span words, std::size_t at) {
    for (std::size_t i = 1; i < at; ++i) {
      const std::string_view type = word_at(words, words[i - 1] == "&" ? i - 2 : i - 1);
      if (words[i] == words[at] && is_name(type) && !is_keyword(type) &&
          is_one_of(words[i + 1], {"{", "=", ";", ",", ")"}))
        return true;
    }
    return false;
  }

  std::map<std::string, changed_objects, std::less<>> changing_;
};

}  // namespace

std::optional<std::string> unordered_changes(const reach& needed) {
  change_finder finder;
  for (const reached_definition& each : needed.all()) finder.read(each);
  for (const reached_definition& each : needed.all()) {
    if (const std::optional<std::string> object = finder.object_changed_twice(each.words)) {
      return fmt::format(
          "{}:{} has two calls that change '{}' in one expression, and compilers order those differently; "
          "put them in separate statements",
          each.defined.file, each.defined.line, *object);
    }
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
