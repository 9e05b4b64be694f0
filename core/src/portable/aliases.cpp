// A pointer may refer to anything that it has been given since its declaration, whichever branch was taken.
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

bindings bindings_of(word_span words, std::string_view name) {
  bindings found;
  int closed_blocks = 0;
  for (std::size_t at = words.size(); at-- != 0;) {
    closed_blocks = std::max(0, closed_blocks + (words[at] == "}" ? 1 : words[at] == "{" ? -1 : 0));
    if (words[at] != name) continue;
    const bool is_assigned = word_at(words, at + 1) == "=" && word_at(words, at + 2) != "=";
    const std::string_view mark = word_at(words, at - (word_at(words, at - 1) == "const" ? 2 : 1));
    if (!(is_assigned && is_declared_at(words, at)) && !is_declarator_at(words, at)) {
      if (is_assigned && !is_one_of(mark, {"*", ".", ">"})) found.signs.push_back(at + 1);
    } else if (closed_blocks == 0) {
      if (mark == "&") return {.signs = {at + 1}, .is_reference = true};
      if (is_one_of(word_at(words, at + 1), {"=", "{", "("})) found.signs.push_back(at + 1);
      found.is_pointer = mark == "*";
      break;
    }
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

bool is_reference(word_span before, std::string_view variable) {
  return bindings_of(before, variable).is_reference;
}

std::set<std::string> aliases_of(word_span before, const std::string& object) {
  std::set<std::string> all{object};
  std::vector<std::pair<word_span, std::string>> waiting{{before, object}};
  while (!waiting.empty()) {
    const auto [words, own] = std::move(waiting.back());
    waiting.pop_back();
    const std::string variable = selectors_of(own).front();
    const std::string rest = own.substr(std::min(own.find_first_of(".-[+"), own.size()));
    const bindings bound = bindings_of(words, variable);
    for (const std::size_t sign : bound.signs) {
      for (const std::size_t first : values_after(words, sign)) {
        const std::string other = object_through(words, first, bound, rest);
        if (!other.empty() && all.insert(other).second) waiting.emplace_back(words.first(sign), other);
      }
    }
  }
  return all;
}

}  // namespace yoke::detail
