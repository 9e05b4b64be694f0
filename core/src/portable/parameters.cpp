// Reading a parameter's declaration.
#include "portable/parameters.hpp"

#include <algorithm>

#include "portable/outline.hpp"
#include "portable/tokens.hpp"

namespace yoke::detail {
namespace {

word_span before_first(word_span words, std::string_view mark) {
  return {words.begin(), std::ranges::find(words, mark)};
}

// Its type and name, with no attribute or default argument.
word_list declaration_in(word_span parameter) {
  word_list kept;
  for (std::size_t at = 0; at < parameter.size() && parameter[at] != "="; ++at) {
    if (parameter[at] == "[" && word_at(parameter, at + 1) == "[") {
      at = partner_of(parameter, at);
    } else if (parameter[at] == "__attribute__") {
      at = partner_of(parameter, at + 1);
    } else {
      kept.push_back(parameter[at]);
    }
  }
  return kept;
}

// Its name is its last word, unless that is its type.
lambda_parameter parameter_from(word_span parameter) {
  const word_list words = declaration_in(parameter);
  lambda_parameter made{.is_auto = contains(words, "auto")};
  std::size_t names = 0;
  for (std::size_t at = 0; at < words.size() && words[at] != "["; ++at) {
    made.is_reference = made.is_reference || words[at] == "&";
    if (words[at] == "<") at = closing_angle(words, at);
    if (!is_name(word_at(words, at)) || words[at] == "const" || word_at(words, at + 1) == "::") continue;
    made.name = ++names > 1 && !is_keyword(words[at]) ? words[at] : "";
  }
  return made;
}

// An operator in a default argument could close only in a later one, and so beyond another `=`.
bool opens_template_arguments(word_span list, std::size_t open) {
  const std::size_t close = list[open] == "<" ? closing_angle(list, open) : list.size();
  if (close >= list.size()) return false;
  return !contains(list.first(open), "=") || !contains(list.subspan(open, close - open), "=");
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
    } else if (opens_template_arguments(list, at)) {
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
  const word_list declared = declaration_in(parameter);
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
  std::vector<token> tokens = tokens_of(head);
  std::erase_if(tokens, [](const token& each) { return each.kind == token::sort::blank; });
  const auto spelling_of = [&](const std::string& word) {
    return tokens[static_cast<std::size_t>(&word - words.data())].text;
  };
  for (const word_span each : parameters_of(word_span(words).subspan(std::min(open, words.size())))) {
    parameters.push_back(parameter_from(each));
    if (const auto equals = std::ranges::find(each, "="); equals != each.end())
      parameters.back().default_value =
          std::string(spelling_of(*equals).begin(), spelling_of(each.back()).end());
  }
  for (const std::string& each : words_in(function.captures)) {
    if (is_name(each)) parameters.push_back({each, true});
  }
}

}  // namespace yoke::detail
