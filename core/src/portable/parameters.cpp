// Reading a parameter's declaration.
#include "portable/parameters.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "portable/outline.hpp"
#include "portable/tokens.hpp"

namespace yoke::detail {
namespace {

word_span before_first(word_span words, std::string_view mark) {
  return {words.begin(), std::ranges::find(words, mark)};
}

// Its name is its last word, unless that is its type.
lambda_parameter parameter_from(word_span words) {
  const word_span declared = before_first(words, "=");
  lambda_parameter made{
      {}, contains(words, "auto"), false, fmt::to_string(fmt::join(words.subspan(declared.size()), ""))};
  std::size_t names = 0;
  for (std::size_t at = 0; at < declared.size() && words[at] != "["; ++at) {
    made.is_reference = made.is_reference || words[at] == "&";
    if (words[at] == "<") at = closing_angle(words, at);
    if (!is_name(word_at(words, at)) || words[at] == "const" || word_at(words, at + 1) == "::") continue;
    made.name = ++names > 1 && !is_keyword(words[at]) ? words[at] : "";
  }
  return made;
}

}  // namespace

std::vector<word_span> parameters_of(word_span function) {
  const word_span list = inside(function, 0);
  if (list.empty() || (list.size() == 1 && list[0] == "void")) return {};
  std::vector<word_span> all;
  std::size_t first = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (is_one_of(list[at], {"(", "[", "{"})) {
      at = partner_of(list, at);
    } else if (list[at] == "<" && closing_angle(list, at) < list.size()) {
      at = closing_angle(list, at);
    } else if (list[at] == ",") {
      all.push_back(list.subspan(first, at - first));
      first = at + 1;
    }
  }
  all.push_back(list.subspan(first));
  return all;
}

bool is_indirect(word_span parameter) {
  const word_span declared = before_first(parameter, "=");
  return contains(declared, "*") || contains(declared, "&") || word_at(declared, declared.size() - 1) == "]";
}

bool is_writable(word_span parameter) {
  return is_indirect(parameter) && !contains(before_first(parameter, "*"), "const");
}

word_list with_alias(word_span function, word_span parameter, word_span other) {
  const lambda_parameter alias = parameter_from(parameter);
  const std::string target = parameter_from(other).name;
  word_list all(function.begin(), function.end());
  if (alias.name.empty() || target.empty()) return all;
  const auto first = all.begin() + (parameter.data() - function.data());
  all.insert(all.erase(first, first + std::ssize(parameter)),
             {"auto", alias.is_reference ? "&" : "*", alias.name, "=", target});
  return all;
}

lambda_text::lambda_text(const definition& function) {
  int depth = 0;
  std::string_view head;
  for (const token& each : tokens_of(function.text)) {
    depth += static_cast<int>(each.text == "(") - static_cast<int>(each.text == ")");
    if (depth == 0 && each.text == ")" && end_of_parameters == 0)
      end_of_parameters = static_cast<std::size_t>(each.text.begin() - function.text.begin());
    if (depth != 0 || each.text != "{") continue;
    head = {function.text.begin(), each.text.begin()};
    break;
  }
  body = function.text.substr(head.size());

  const word_list words = words_in(head);
  const std::size_t open = word_at(words, 0) == "<" ? closing_angle(words, 0) + 1 : 0;
  for (const word_span each : parameters_of(word_span(words).subspan(std::min(open, words.size()))))
    parameters.push_back(parameter_from(each));
  for (const std::string& each : words_in(function.captures)) {
    if (is_name(each)) parameters.push_back({each, true});
  }
}

}  // namespace yoke::detail
