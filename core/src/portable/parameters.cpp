// Reading a parameter's declaration.
#include "portable/parameters.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

word_span before_first(word_span words, std::initializer_list<std::string_view> marks) {
  return {words.begin(),
          std::ranges::find_if(words, [&](const auto& each) { return is_one_of(each, marks); })};
}

bool is_array(word_span parameter) { return word_at(parameter, parameter.size() - 1) == "]"; }

std::string name_of(word_span parameter) {
  const word_span head = is_array(parameter) ? before_first(parameter, {"["}) : parameter;
  return std::string(word_at(head, head.size() - 1));
}

}  // namespace

std::vector<word_span> parameters_of(word_span function) {
  std::vector<word_span> all;
  for (const word_span piece : split_at(inside(function, 0), ",")) {
    if (!all.empty() && std::ranges::count(all.back(), "<") > std::ranges::count(all.back(), ">")) {
      all.back() = before_first({all.back().data(), piece.data() + piece.size()}, {"="});
    } else {
      all.push_back(before_first(piece, {"="}));
    }
  }
  return all;
}

bool is_indirect(word_span parameter) {
  return contains(parameter, "*") || contains(parameter, "&") || is_array(parameter);
}

bool is_writable(word_span parameter) {
  return is_indirect(parameter) && !contains(before_first(parameter, {"*"}), "const");
}

word_list with_alias(word_span function, word_span parameter, word_span other) {
  const auto first = function.begin() + (parameter.data() - function.data());
  word_list all(function.begin(), first);
  all.insert(all.end(),
             {"auto", contains(parameter, "&") ? "&" : "*", name_of(parameter), "=", name_of(other)});
  all.insert(all.end(), first + std::ssize(parameter), function.end());
  return all;
}

}  // namespace yoke::detail
