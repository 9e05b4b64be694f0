// With no types known, a function is taken to change what it could, once it assigns to more than its own
// variables.
#include "portable/changes.hpp"

#include <algorithm>
#include <utility>

#include "portable/aliases.hpp"
#include "portable/parameters.hpp"

namespace yoke::detail {
namespace {

// What an argument is, or points to.
std::string object_passed(word_span argument) {
  return joined(argument.subspan(word_at(argument, 0) == "&" ? 1 : 0));
}

// As a null pointer is, however it is spelt.
bool is_constant(word_span argument) {
  return argument.size() == 1 && !is_variable(argument[0]) && argument[0] != "this";
}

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

// Where the name is first declared, if it is.
std::optional<std::size_t> declaration_of(word_span words, std::string_view name) {
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (words[at] == name && is_declared_at(words, at)) return at;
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

// The name of the function whose arguments open there, before any of a template.
std::optional<std::size_t> callee_of(word_span words, std::size_t open) {
  std::size_t name = open - 1;
  if (words[name] != ">") return name;
  while (name != 0 && (words[name] != "<" || closing_angle(words, name) != open - 1)) --name;
  return name == 0 ? std::nullopt : std::optional(name - 1);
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

// Of a member: all before its `.` or `->`.
word_span owner_of(word_span member) {
  return member.first(member.size() - (member[member.size() - 2] == "." ? 2 : 3));
}

// Each with the pointer that led to it. To step a pointer changes nothing that it points to.
std::set<std::pair<std::string, std::string>> changed_by_step(word_span before, word_span object) {
  const std::string own = joined(object);
  std::set<std::pair<std::string, std::string>> changed{{own, ""}};
  if (object.size() == 1 && !is_reference(before, own)) return changed;
  for (const std::string& each : aliases_of(before, own)) {
    if (each != own) changed.emplace(each, object.front());
  }
  return changed;
}

}  // namespace

void change_finder::read(const reached_definition& own) {
  if (own.defined.kind == definition::form::function) {
    read_function(own.name, own.words, 0, false);
  } else {
    read_scope(own.words, own.defined.kind == definition::form::structure);
  }
}

// NOLINTBEGIN(misc-no-recursion): scopes, brackets and lambdas nest
void change_finder::read_scope(word_span words, bool is_class) {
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
  member_names changed = members_changed_by(words.subspan(open, last - open), brace - open);
  if (changed.empty()) return last;
  members_changed_[name].merge(changed);
  const word_span function = words.subspan(open, last + 1 - open);
  const std::vector<word_span> parameters = parameters_of(function);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!is_writable(parameters[i])) continue;
    changing_[name].insert(i);
    for (std::size_t other = 0; other < parameters.size(); ++other) {
      if (other != i && is_indirect(parameters[other]) &&
          first_clash(with_alias(function, parameters[other], parameters[i])))
        distinct_[name].emplace(i, other);
    }
  }
  if (is_member && word_at(words, close + 1) != "const") changing_[name].insert(own_object);
  return last;
}

// Empty if it changes only its own variables.
member_names change_finder::members_changed_by(word_span function, std::size_t brace) const {
  member_names all;
  const auto add = [&](const std::string& object, const member_names& within) {
    std::vector<std::string> names = selectors_of(object);
    if (declaration_of(function, names.front()) || is_one_of(names.front(), {"this", ""}))
      names.erase(names.begin());
    std::erase_if(names, [](const std::string& each) { return !is_name(each); });
    all.insert(names.begin(), names.end());
    if (names.empty()) all.insert(within.begin(), within.end());
  };
  for (std::size_t at = brace; at < function.size(); ++at) {
    for (const std::optional<word_span>& object :
         {stepped_object(function, at), assigned_object(function, at)}) {
      if (object && !is_own_variable(function, *object)) add(joined(*object), {""});
    }
    if (!opens_a_call(function, at)) continue;
    for (const auto& [object, within] : changed_by_call(function, at)) add(object, within);
  }
  return all;
}

// The value that is read from `at` on; empty if none is. A call changes only what a pointer points to, and a
// member function reads its object.
std::string change_finder::read_object(word_span words, std::size_t at) const {
  const std::string_view before = word_at(words, at - 1);
  const bool is_address = before == "&" && is_one_of(word_at(words, at - 2), {"(", ","});
  if (!is_variable(words[at]) || is_address || object_before(words, at + 1).size() != 1) return "";
  const std::optional<std::size_t> declared = declaration_of(words.first(at), words[at]);
  if (!declared) return "";
  const word_span object = object_from(words, at);
  if (word_at(words, at + object.size()) == "(") {
    if (object.size() < 3 || changing_.contains(object.back()) || object.back() == "size") return "";
    return joined(owner_of(object));
  }
  const bool is_pointer = words[*declared - 1] == "*" || words[*declared + 1] == "[";
  const bool is_followed = object.size() > 1 || (before == "*" && !is_variable(word_at(words, at - 2)));
  return !is_pointer || is_followed ? joined(object) : "";
}

std::optional<change_finder::clash> change_finder::first_clash(word_span words) const {
  std::optional<clash> found;
  uses_within(words, 0, words.size(), found);
  return found;
}

std::optional<change_finder::clash> change_finder::uses::clash_with(const uses& other) const {
  for (const auto& [object, pointer] : changed) {
    for (const auto& [another, its_pointer] : other.changed) {
      if (object == another && (pointer.empty() || pointer != its_pointer)) return clash{object};
    }
  }
  for (const auto& [reader, changer] : {std::pair{this, &other}, {&other, this}}) {
    for (const auto& [object, members] : changer->changed_by_calls) {
      for (const std::string& each : reader->read) {
        if (may_change(object, members, each)) return clash{each, true};
      }
    }
  }
  return std::nullopt;
}

void change_finder::uses::add(uses more) {
  changed.merge(more.changed);
  for (auto& [object, members] : more.changed_by_calls) changed_by_calls[object].merge(members);
  read.merge(more.read);
}

change_finder::uses change_finder::uses_within(word_span words, std::size_t first, std::size_t last,
                                               std::optional<clash>& found) const {
  const bool is_call = opens_a_call(words, first - 1);
  const members_by_name by_reference = is_call ? changed_by_call(words, first - 1) : members_by_name();
  if (is_call && !found) found = passed_twice(words, first - 1);
  uses all;
  uses of_other_arguments;
  uses unordered;
  for (std::size_t at = first; at < last; ++at) {
    if (words[at] == "," && is_call) of_other_arguments = all;
    if (words[at] == "," || is_sequence_point(words, at)) unordered = of_other_arguments;
    if (assigned_object(words, at)) unordered.read = of_other_arguments.read;
    uses own;
    if (is_one_of(words[at], {"(", "[", "{"})) {
      const std::size_t open = std::exchange(at, std::min(partner_of(words, at), last));
      own = uses_within(words, open + 1, at, found);
      if (opens_a_statement(words, open)) {
        unordered = of_other_arguments;
        continue;
      }
    } else if (const word_span stepped = stepped_object(words, at).value_or(word_span()); !stepped.empty()) {
      own.changed = changed_by_step(words.first(at), stepped);
    } else if (const std::string read = read_object(words, at);
               !read.empty() && !by_reference.contains(read)) {
      own.read = aliases_of(words.first(at), read);
    }
    if (!found) found = own.clash_with(unordered);
    all.add(own);
    unordered.add(std::move(own));
  }
  for (const auto& [object, members] : by_reference) all.changed.emplace(object, "");
  all.add({.changed_by_calls = by_reference});
  return all;
}

change_finder::members_by_name change_finder::changed_by_call(word_span words, std::size_t open) const {
  const std::optional<std::size_t> callee = callee_of(words, open);
  if (!callee) return {};
  const std::size_t name = *callee;
  members_by_name changed;
  if (is_changing_object(words, name)) changed[words[name]] = {""};
  const auto found = changing_.find(words[name]);
  if (found == changing_.end()) return changed;
  const std::vector<word_span> arguments = split_at(inside(words, open), ",");
  const member_names& members = members_changed_.at(words[name]);
  for (const std::size_t each : found->second) {
    if (each == own_object) {
      const word_span member = object_before(words, name + 1);
      changed.emplace(member.size() < 3 ? "*this" : joined(owner_of(member)), members);
    } else if (each < arguments.size() && !arguments[each].empty()) {
      changed.emplace(object_passed(arguments[each]), members);
    }
  }
  for (const auto& [object, within] : members_by_name(changed)) {
    for (const std::string& each : aliases_of(words.first(open), object))
      changed[each].insert(within.begin(), within.end());
  }
  return changed;
}

std::optional<change_finder::clash> change_finder::passed_twice(word_span words, std::size_t open) const {
  const std::optional<std::size_t> callee = callee_of(words, open);
  const auto found = callee ? distinct_.find(words[*callee]) : distinct_.end();
  if (found == distinct_.end()) return std::nullopt;
  const std::vector<word_span> arguments = split_at(inside(words, open), ",");
  for (const auto& [one, other] : found->second) {
    if (std::max(one, other) >= arguments.size() || is_constant(arguments[one])) continue;
    for (const std::string& changed : aliases_of(words.first(open), object_passed(arguments[one]))) {
      for (const std::string& read : aliases_of(words.first(open), object_passed(arguments[other]))) {
        if (may_change(changed, {""}, read)) return clash{changed, true, found->first};
      }
    }
  }
  return std::nullopt;
}

// A lambda that changes what it has captured, or an object whose call operator may change it.
bool change_finder::is_changing_object(word_span words, std::size_t at) const {
  const std::optional<std::size_t> declared = declaration_of(words.first(at), words[at]);
  if (!declared) return false;
  if (word_at(words, *declared + 1) == "=" && word_at(words, *declared + 2) == "[") {
    const word_span lambda = words.subspan(*declared + 2);
    const auto brace = static_cast<std::size_t>(std::ranges::find(lambda, "{") - lambda.begin());
    return !members_changed_by(lambda.first(partner_of(lambda, brace)), brace).empty();
  }
  const bool is_function =
      word_at(words, *declared + 1) == "(" &&
      is_one_of(word_at(words, partner_of(words, *declared + 1) + 1), {"{", "const", "noexcept", "-"});
  const bool is_accessor =
      words[*declared - 1] == ">" || (words[*declared - 1] == "auto" && word_at(words, *declared + 1) != "=");
  return changing_.contains("operator") && !is_function && !is_accessor;
}
// NOLINTEND(misc-no-recursion)

}  // namespace yoke::detail
