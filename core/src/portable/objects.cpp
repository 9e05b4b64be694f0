// Walking along members and subscripts.
#include "portable/objects.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "portable/outline.hpp"

namespace yoke::detail {
namespace {

bool is_arrow(word_span words, std::size_t at) {
  return word_at(words, at) == "-" && word_at(words, at + 1) == ">";
}

bool is_subscript(const std::string& selector) { return selector.starts_with('['); }

// Only two plain numbers are known to be different subscripts.
bool may_select_the_same(const std::string& one, const std::string& other) {
  return one == other || (is_subscript(one) && is_subscript(other) &&
                          (one + other).find_first_not_of("[0123456789]") != std::string::npos);
}

}  // namespace

bool is_variable(std::string_view word) { return is_name(word) && !is_keyword(word) && word != "nullptr"; }

word_span object_before(word_span words, std::size_t end) {
  std::size_t first = end;
  while (first != 0) {
    if (words[first - 1] == "]" && partner_of(words, first - 1) < first) {
      first = partner_of(words, first - 1);
      continue;
    }
    if (!is_variable(words[first - 1]) && words[first - 1] != "this") break;
    --first;
    const bool follows_an_arrow = is_arrow(words, first - 2);
    if (word_at(words, first - 1) != "." && !follows_an_arrow) break;
    first -= follows_an_arrow ? 2 : 1;
  }
  return words.subspan(first, end - first);
}

std::string joined(word_span words) { return fmt::to_string(fmt::join(words, "")); }

word_span object_from(word_span words, std::size_t first) {
  for (std::size_t end = first + 1;;) {
    if (word_at(words, end) == "[" && partner_of(words, end) < words.size()) {
      end = partner_of(words, end) + 1;
    } else if (word_at(words, end) == "." && is_variable(word_at(words, end + 1))) {
      end += 2;
    } else if (is_arrow(words, end) && is_variable(word_at(words, end + 2))) {
      end += 3;
    } else {
      return words.subspan(first, end - first);
    }
  }
}

bool is_declared_at(word_span words, std::size_t at) {
  const std::string_view type = word_at(words, at - (is_one_of(word_at(words, at - 1), {"&", "*"}) ? 2 : 1));
  return (is_name(type) || (type == ">" && word_at(words, at - 2) != "-")) &&
         !is_one_of(type, {"return", "else", "do"});
}

std::vector<std::string> selectors_of(std::string_view object) {
  std::vector<std::string> all(1);
  int depth = 0;
  for (const char each : object) {
    if (depth == 0 && each == '+') break;  // a pointer into that array
    if (depth == 0 && (each == '.' || each == '>' || each == '[')) all.emplace_back();
    if (depth != 0 || std::string_view(".->*").find(each) == std::string_view::npos) all.back() += each;
    depth += each == '[' ? 1 : each == ']' ? -1 : 0;
  }
  return all;
}

bool may_change(std::string_view changed, const member_names& members, std::string_view read) {
  const std::vector<std::string> target = selectors_of(changed);
  const std::vector<std::string> source = selectors_of(read);
  if (changed == "*this" && members.contains(source.front())) return true;
  const auto [rest_of_target, rest] = std::ranges::mismatch(target, source, may_select_the_same);
  if (rest_of_target != target.end()) return rest == source.end();
  return members.contains("") || std::all_of(rest, source.end(), is_subscript) ||
         std::any_of(rest, source.end(), [&](const std::string& each) { return members.contains(each); });
}

}  // namespace yoke::detail
