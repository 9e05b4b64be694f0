// A pointer may refer to anything that it has been given since its declaration, whichever branch was taken,
// or that it is given later in a loop.
#include "portable/aliases.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "portable/objects.hpp"

namespace yoke::detail {
namespace {

struct bindings {
  std::vector<std::size_t> signs;  // the places of their `=`, or of an initialiser's bracket
  bool is_reference = false;
  bool is_pointer = false;  // otherwise only an address shows that it is one
};

// As for `p` in `int* p;`, `int& p{i};` and `int i = 0, *p = &i;`, but not in the product `k * p`.
bool is_declarator_at(word_span words, std::size_t at) {
  if (!is_one_of(word_at(words, at - 1), {"*", "&"})) return false;
  std::size_t first = at;
  while (first != 0 && !is_one_of(words[first - 1], {";", "{", "}", "("})) {
    if (is_one_of(words[--first], {")", "]"})) first = std::min(first, partner_of(words, first));
  }
  const std::string_view opener = word_at(words, first - 1);
  if (opener == "(" && word_at(words, first - 2) != "for") return false;
  if (opener == "{" && !contains(inside(words, first - 1), ";")) return false;
  const auto may_declare = [](std::string_view word) {
    return (is_name(word) && word != "return") || is_one_of(word, {"::", "*", "&"});
  };
  std::size_t end = first;
  while (end <= at && may_declare(words[end])) ++end;
  return end != first && is_declared_at(words, end - 1) && (end > at || words[at - 2] == ",");
}

bool is_assigned_at(word_span words, std::size_t at) {
  return word_at(words, at + 1) == "=" && word_at(words, at + 2) != "=" && !is_declared_at(words, at) &&
         !is_one_of(word_at(words, at - 1), {"*", ".", ">"});
}

// The last word of the statement that begins there, with its `else`, or with the `while` of a `do`.
std::size_t end_of_statement(word_span words, std::size_t first) {
  std::size_t at = first;
  for (; at < words.size(); ++at) {
    if (is_one_of(words[at], {"(", "[", "{"})) at = partner_of(words, at);
    const bool goes_on =
        word_at(words, at + 1) == "else" || (words[first] == "do" && word_at(words, at + 1) == "while");
    if (is_one_of(word_at(words, at), {";", "}"}) && !goes_on) break;
  }
  return at;
}

// The last word that may have run before `place`, for a variable that lives from `declared` on.
std::size_t last_run_before(word_span words, std::size_t declared, std::size_t place) {
  std::size_t last = place;
  for (std::size_t at = 0; at < place; ++at) {
    if (!is_one_of(words[at], {"for", "while", "do"})) continue;
    if (declared < (words[at] == "for" ? partner_of(words, at + 1) : at))
      last = std::max(last, end_of_statement(words, at));
  }
  return std::min(last, words.size() - 1);
}

bindings bindings_of(word_span words, std::size_t place, std::string_view name) {
  bindings found;
  int closed_blocks = 0;
  std::size_t declared = 0;
  for (std::size_t at = place; at-- != 0;) {
    closed_blocks = std::max(0, closed_blocks + (words[at] == "}" ? 1 : words[at] == "{" ? -1 : 0));
    if (words[at] != name) continue;
    const bool has_a_value = word_at(words, at + 1) == "=" && word_at(words, at + 2) != "=";
    const std::string_view mark = word_at(words, at - (word_at(words, at - 1) == "const" ? 2 : 1));
    if (!(has_a_value && is_declared_at(words, at)) && !is_declarator_at(words, at)) {
      if (is_assigned_at(words, at)) found.signs.push_back(at + 1);
    } else if (closed_blocks == 0) {
      if (mark == "&") return {.signs = {at + 1}, .is_reference = true};
      if (is_one_of(word_at(words, at + 1), {"=", "{", "("})) found.signs.push_back(at + 1);
      found.is_pointer = mark == "*";
      declared = at;
      break;
    }
  }
  for (std::size_t at = last_run_before(words, declared, place); at > place; --at) {
    if (words[at] == name && is_assigned_at(words, at)) found.signs.push_back(at + 1);
  }
  return found;
}

// Where the value after that sign begins, or each branch of its `?:`. Parentheses hold a value or a cast.
// NOLINTNEXTLINE(misc-no-recursion): they nest
std::vector<std::size_t> values_after(word_span words, std::size_t sign) {
  std::vector<std::size_t> branches;
  for (std::size_t at = sign + 1; at < words.size() && !is_one_of(words[at], {";", ",", ")", "}"}); ++at) {
    if (is_one_of(words[at], {"(", "[", "{"})) at = partner_of(words, at);
    if (is_one_of(word_at(words, at), {"?", ":"})) branches.push_back(at + 1);
  }
  if (branches.empty()) branches.push_back(sign + 1);
  for (const std::size_t first : std::vector(branches)) {
    if (word_at(words, first) != "(") continue;
    std::ranges::copy(values_after(words, first), std::back_inserter(branches));
    branches.push_back(partner_of(words, first) + 1);
  }
  return branches;
}

// What `rest` selects from the value that begins at `first`. Empty if that is no object.
std::string object_through(word_span words, std::size_t first, const bindings& bound,
                           const std::string& rest) {
  const bool is_address = word_at(words, first) == "&";
  if (is_address || (bound.is_reference && word_at(words, first) == "*")) ++first;
  if (!is_variable(word_at(words, first))) return "";
  const word_span target = object_from(words, first);
  if (bound.is_reference || (is_address && target.back() != "]")) return joined(target) + rest;
  if (is_address) return joined(target.first(partner_of(target, target.size() - 1)));
  return bound.is_pointer ? joined(target) : "";
}

}  // namespace

bool is_reference(word_span words, std::size_t place, std::string_view variable) {
  return bindings_of(words, place, variable).is_reference;
}

// No chain of names passes a sign twice, since a loop would lead back to it with ever longer ones.
std::set<std::string> aliases_of(word_span words, std::size_t place, const std::string& object) {
  struct lead {
    std::string name;
    std::vector<std::size_t> places;  // of the use, and of the signs that led from it to this name
  };
  std::set<std::string> all{object};
  std::vector<lead> waiting{{object, {place}}};
  while (!waiting.empty()) {
    const lead own = std::move(waiting.back());
    waiting.pop_back();
    const std::string rest = own.name.substr(std::min(own.name.find_first_of(".-[+"), own.name.size()));
    const bindings bound = bindings_of(words, own.places.back(), selectors_of(own.name).front());
    for (const std::size_t sign : bound.signs) {
      if (std::ranges::count(own.places, sign - 1) != 0) continue;
      for (const std::size_t first : values_after(words, sign)) {
        lead other{object_through(words, first, bound, rest), own.places};
        other.places.push_back(sign - 1);
        if (!other.name.empty() && all.insert(other.name).second) waiting.push_back(std::move(other));
      }
    }
  }
  return all;
}

}  // namespace yoke::detail
