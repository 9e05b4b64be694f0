// With no types known, a function is taken to change what it could, once it assigns to more than its own
// variables.
#include "portable/changes.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

namespace yoke::detail {
namespace {

bool is_writable(word_span parameter) {
  return (contains(parameter, "*") || contains(parameter, "&")) && !contains(parameter, "const");
}

bool is_variable(std::string_view word) { return is_name(word) && !is_keyword(word); }

// Such as `all[i].p->x`, which ends before `end`.
word_span object_before(word_span words, std::size_t end) {
  std::size_t first = end;
  while (first != 0) {
    if (words[first - 1] == "]" && partner_of(words, first - 1) < first) {
      first = partner_of(words, first - 1);
      continue;
    }
    if (!is_variable(words[first - 1]) && words[first - 1] != "this") break;
    --first;
    const bool is_arrow = word_at(words, first - 1) == ">" && word_at(words, first - 2) == "-";
    if (word_at(words, first - 1) != "." && !is_arrow) break;
    first -= is_arrow ? 2 : 1;
  }
  return words.subspan(first, end - first);
}

std::string joined(word_span words) { return fmt::to_string(fmt::join(words, "")); }

// What a `++` or a `--` that begins at `at` changes. It is empty for what is too involved to tell.
std::optional<word_span> stepped_object(word_span words, std::size_t at) {
  if (!is_one_of(words[at], {"+", "-"}) || word_at(words, at + 1) != words[at]) return std::nullopt;
  const word_span before = object_before(words, at);
  const std::string_view next = word_at(words, at + 2);
  const bool has_operand_after = is_name(next) || is_literal_number(next) || next == "(";
  if (!before.empty()) return has_operand_after ? std::nullopt : std::optional(before);  // as in `a - -b`
  const bool is_plain = is_variable(next) && !is_one_of(word_at(words, at + 3), {".", "[", "("}) &&
                        word_at(words, at + 4) != ">";
  return is_plain ? words.subspan(at + 2, 1) : word_span();
}

// The same for an `=`, which after a type and a name is no assignment.
std::optional<word_span> assigned_object(word_span words, std::size_t at) {
  if (words[at] != "=" || word_at(words, at + 1) == "=" || is_one_of(word_at(words, at - 1), {"=", "!"}))
    return std::nullopt;
  std::size_t end = at;
  if (is_one_of(word_at(words, at - 1), {"<", ">"})) {
    if (word_at(words, at - 2) != words[at - 1]) return std::nullopt;
    end -= 2;
  } else if (is_one_of(word_at(words, at - 1), {"+", "-", "*", "/", "%", "&", "|", "^"})) {
    --end;
  }
  const word_span object = object_before(words, end);
  const std::string_view before = word_at(words, end - object.size() - 1);
  if (is_name(before) && !is_one_of(before, {"return", "else", "do"})) return std::nullopt;
  return before == "*" ? word_span() : object;
}

// Where the name is first declared, if it is. `int a, b` does not show `b`.
std::optional<std::size_t> declaration_of(word_span words, std::string_view name) {
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string_view type = word_at(words, is_one_of(words[at - 1], {"&", "*"}) ? at - 2 : at - 1);
    if (words[at] == name && (is_name(type) || (type == ">" && word_at(words, at - 2) != "-")) &&
        !is_one_of(type, {"return", "else", "do"}))
      return at;
  }
  return std::nullopt;
}

bool is_own_variable(word_span function, word_span object) {
  const std::optional<std::size_t> at = declaration_of(function, word_at(object, 0));
  if (!at || is_one_of(function[*at - 1], {"&", "*"})) return false;
  const bool is_own_array = word_at(function, *at + 1) == "[" && *at > partner_of(function, 0);
  return object.size() == 1 || is_own_array;
}

bool opens_a_call(word_span words, std::size_t at) {
  return word_at(words, at) == "(" && (is_variable(word_at(words, at - 1)) || word_at(words, at - 1) == ">");
}

bool is_sequence_point(word_span words, std::size_t at) {
  return is_one_of(words[at], {";", "?", ":"}) ||
         (is_one_of(words[at], {"&", "|"}) && word_at(words, at + 1) == words[at]);
}

// Whether the brackets that open there hold a statement's condition, or statements.
bool opens_a_statement(word_span words, std::size_t at) {
  return is_one_of(word_at(words, at - 1), {"if", "for", "while", "switch"}) ||
         contains(inside(words, at), ";");
}

// A member may be one that the other operand leaves alone, and a call changes only what a pointer points to.
bool is_read_whole(word_span words, std::size_t at) {
  const std::string_view before = word_at(words, at - 1);
  const bool is_address = before == "&" && is_one_of(word_at(words, at - 2), {"(", ","});
  if (!is_variable(words[at]) || is_address || object_before(words, at + 1).size() != 1 ||
      is_one_of(word_at(words, at + 1), {".", "[", "("}) || word_at(words, at + 2) == ">")
    return false;
  const std::optional<std::size_t> declared = declaration_of(words.first(at), words[at]);
  return declared && words[*declared - 1] != "*" && words[*declared + 1] != "[";
}

}  // namespace

void change_finder::read(const reached_definition& own) {
  if (own.defined.kind == definition::form::function) {
    read_function(own.name, own.words, 0, false);
  } else {
    read_scope(own.words, own.defined.kind == definition::form::structure);
  }
}

void change_finder::read_scope(word_span words, bool is_class) {  // NOLINT(misc-no-recursion)
  for (std::size_t at = 0, first = 0; at < words.size(); ++at) {
    const word_span head = words.subspan(first, at - first);
    if (words[at] == "(" && is_variable(word_at(words, at - 1))) {
      const bool is_member = is_class || word_at(words, at - 2) == "::";
      at = read_function(words[at - 1], words, at,
                         is_member && !contains(head, "static") && !contains(head, "friend"));
    } else if (words[at] == "(" && word_at(words, at - 1) == "operator") {
      at = read_function("operator", words, at + 2, true);
    } else if (words[at] == "{") {
      read_scope(inside(words, at), !contains(head, "namespace"));
      at = partner_of(words, at);
    }
    if (is_one_of(word_at(words, at), {";", "}"})) first = at + 1;
  }
}

// From its parameters. Returns its last word.
std::size_t change_finder::read_function(const std::string& name, word_span words, std::size_t open,
                                         bool is_member) {
  const std::size_t close = partner_of(words, open);
  std::size_t brace = close;
  while (brace < words.size() && !is_one_of(words[brace], {"{", ";"})) ++brace;
  if (word_at(words, brace) != "{") return brace;
  const std::size_t last = partner_of(words, brace);
  if (!changes_more_than_its_own(words.subspan(open, last - open), brace - open)) return last;
  const std::vector<word_span> parameters = split_at(inside(words, open), ",");
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (is_writable(parameters[i])) changing_[name].insert(i);
  }
  if (is_member && word_at(words, close + 1) != "const") changing_[name].insert(own_object);
  return last;
}

bool change_finder::changes_more_than_its_own(word_span function, std::size_t brace) const {
  for (std::size_t at = brace; at < function.size(); ++at) {
    if (changing_.contains(function[at]) && word_at(function, at + 1) == "(") return true;
    for (const std::optional<word_span>& object :
         {stepped_object(function, at), assigned_object(function, at)}) {
      if (object && !is_own_variable(function, *object)) return true;
    }
  }
  return false;
}

std::optional<std::string> change_finder::object_changed_twice(word_span words) const {
  std::optional<std::string> twice;
  changed_within(words, 0, words.size(), twice);
  return twice;
}

// NOLINTNEXTLINE(misc-no-recursion): brackets nest
change_finder::objects change_finder::changed_within(word_span words, std::size_t first, std::size_t last,
                                                     std::optional<std::string>& twice) const {
  objects all;
  objects of_other_arguments;
  objects unordered;
  for (std::size_t at = first; at < last; ++at) {
    if (words[at] == "," && opens_a_call(words, first - 1)) of_other_arguments = all;
    if (words[at] == "," || is_sequence_point(words, at)) unordered.clear();
    objects own;
    bool is_statement = false;
    if (is_one_of(words[at], {"(", "[", "{"})) {
      const std::size_t close = std::min(partner_of(words, at), last);
      own = changed_within(words, at + 1, close, twice);
      if (opens_a_call(words, at)) own.merge(changed_by_call(words, at));
      is_statement = opens_a_statement(words, at);
      at = close;
    } else if (const std::optional<word_span> stepped = stepped_object(words, at);
               stepped && !stepped->empty()) {
      own.insert(joined(*stepped));
    }
    if (is_statement) {
      unordered.clear();
      continue;
    }
    for (const std::string& each : own) {
      if (!twice && (!unordered.insert(each).second || of_other_arguments.contains(each))) twice = each;
      all.insert(each);
    }
  }
  return all;
}

std::optional<std::string> change_finder::variable_read_and_changed(word_span words) const {
  std::optional<std::string> both;
  uses_within(words, 0, words.size(), both);
  return both;
}

// NOLINTNEXTLINE(misc-no-recursion): brackets nest
change_finder::uses change_finder::uses_within(word_span words, std::size_t first, std::size_t last,
                                               std::optional<std::string>& both) const {
  const bool is_call = opens_a_call(words, first - 1);
  const objects by_reference = is_call ? changed_by_call(words, first - 1) : objects();
  uses all;
  uses of_other_arguments;
  uses unordered;
  for (std::size_t at = first; at < last; ++at) {
    if (words[at] == "," && is_call) of_other_arguments = all;
    if (words[at] == "," || is_sequence_point(words, at) || assigned_object(words, at))
      unordered = of_other_arguments;
    uses own;
    if (is_one_of(words[at], {"(", "[", "{"})) {
      const std::size_t open = std::exchange(at, std::min(partner_of(words, at), last));
      own = uses_within(words, open + 1, at, both);
      if (opens_a_statement(words, open)) {
        unordered = of_other_arguments;
        continue;
      }
    } else if (is_read_whole(words, at) && !by_reference.contains(words[at])) {
      own.read.insert(words[at]);
    }
    for (const auto& [mine, theirs] :
         {std::tie(own.read, unordered.changed), std::tie(own.changed, unordered.read)}) {
      const auto shared = std::ranges::find_first_of(mine, theirs);
      if (!both && shared != mine.end()) both = *shared;
    }
    for (uses* each : {&all, &unordered}) {
      each->read.insert(own.read.begin(), own.read.end());
      each->changed.insert(own.changed.begin(), own.changed.end());
    }
  }
  all.changed.insert(by_reference.begin(), by_reference.end());
  return all;
}

change_finder::objects change_finder::changed_by_call(word_span words, std::size_t open) const {
  std::size_t name = open - 1;
  if (words[name] == ">") {
    while (name != 0 && (words[name] != "<" || closing_angle(words, name) != open - 1)) --name;
    if (name-- == 0) return {};
  }
  objects changed;
  if (is_changing_object(words, name)) changed.insert(words[name]);
  const auto found = changing_.find(words[name]);
  if (found == changing_.end()) return changed;
  const std::vector<word_span> arguments = split_at(inside(words, open), ",");
  for (const std::size_t each : found->second) {
    if (each == own_object) {
      const word_span member = object_before(words, name + 1);
      changed.insert(member.size() < 3
                         ? "*this"
                         : joined(member.first(member.size() - (words[name - 1] == "." ? 2 : 3))));
    } else if (each < arguments.size() && !arguments[each].empty()) {
      changed.insert(joined(arguments[each].subspan(arguments[each][0] == "&" ? 1 : 0)));
    }
  }
  return changed;
}

// A lambda that changes what it has captured, or an object whose call operator may change it.
bool change_finder::is_changing_object(word_span words, std::size_t at) const {
  const std::optional<std::size_t> declared = declaration_of(words.first(at), words[at]);
  if (!declared) return false;
  if (word_at(words, *declared + 1) == "=" && word_at(words, *declared + 2) == "[") {
    const word_span lambda = words.subspan(*declared + 2);
    const auto brace = static_cast<std::size_t>(std::ranges::find(lambda, "{") - lambda.begin());
    return changes_more_than_its_own(lambda.first(partner_of(lambda, brace)), brace);
  }
  const bool is_function =
      word_at(words, *declared + 1) == "(" &&
      is_one_of(word_at(words, partner_of(words, *declared + 1) + 1), {"{", "const", "noexcept", "-"});
  const bool is_accessor =
      words[*declared - 1] == ">" || (words[*declared - 1] == "auto" && word_at(words, *declared + 1) != "=");
  return changing_.contains("operator") && !is_function && !is_accessor;
}

}  // namespace yoke::detail
