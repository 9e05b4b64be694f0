// Reading declarations from their brackets and keywords, with no types known.
#include "portable/outline.hpp"

#include <algorithm>

#include "portable/tokens.hpp"

namespace yoke::detail {
namespace {

bool is_users_name(std::string_view word) {
  return is_name(word) && !is_keyword(word) && !word.starts_with("__");
}

// Past its template arguments, if it has any.
std::size_t after_name(word_span words, std::size_t at) {
  return word_at(words, at + 1) == "<" ? closing_angle(words, at + 1) + 1 : at + 1;
}

bool names_a_function(word_span words, std::size_t at) {
  const std::size_t next = after_name(words, at);
  return word_at(words, next) == "(" && !is_literal_number(word_at(words, next + 1));
}

class declaration_reader {
 public:
  std::vector<declared_name> names;

  void read(word_span words) {  // NOLINT(misc-no-recursion): namespaces nest
    while (!words.empty()) words = words.subspan(std::min(read_one(words), words.size()));
  }

 private:
  // Each of these returns the number of words that it has read.
  std::size_t read_one(word_span words) {  // NOLINT(misc-no-recursion)
    for (std::size_t at = 0; at < words.size(); ++at) {
      const std::string& word = words[at];
      if (word == ";") return at + 1;
      if (word == "namespace" && word_at(words, at - 1) != "using")
        return at + read_namespace(words.subspan(at));
      if (word == "operator") return at + read_function(words.subspan(at));
      if (word == "=") {
        at += split_at(split_at(words.subspan(at), ";")[0], ",")[0].size() - 1;
      } else if (is_one_of(word, {"(", "[", "{", "<"})) {
        if (word == "{" && is_plain_enumeration(words.first(at))) read_enumerators(inside(words, at));
        at = word == "<" ? closing_angle(words, at) : partner_of(words, at);
      } else if (is_users_name(word) && names_a_function(words, at)) {
        return at + read_function(words.subspan(at));
      } else if (is_users_name(word) && is_one_of(word_at(words, after_name(words, at)),
                                                  {"=", "(", "{", "[", ";", ",", ":", "final"})) {
        names.push_back({.name = word, .space = space_, .is_mutable = declares_a_variable(words.first(at))});
      }
    }
    return words.size();
  }

  std::size_t read_namespace(word_span words) {  // NOLINT(misc-no-recursion)
    const auto open = static_cast<std::size_t>(
        std::ranges::find_if(words, [](const std::string& each) { return is_one_of(each, {"{", "="}); }) -
        words.begin());
    if (word_at(words, open) == "=") {
      names.push_back({words[1], space_});
      return open;
    }
    const std::size_t depth = space_.size();
    std::ranges::copy_if(words.first(open), std::back_inserter(space_), is_users_name);
    read(inside(words, open));
    space_.resize(depth);
    return partner_of(words, open) + 1;
  }

  // From its name. In a list of initialisers, a brace after a name is no body.
  std::size_t read_function(word_span words) {
    const auto open = static_cast<std::size_t>(std::ranges::find(words, "(") - words.begin());
    const std::size_t type = open + (word_at(words, open + 1) == "const" ? 2 : 1);
    names.push_back({words[0], space_, true, is_number_type(word_at(words, type))});
    bool has_initialisers = false;
    for (std::size_t at = open; at < words.size(); ++at) {
      has_initialisers = has_initialisers || words[at] == ":";
      if (words[at] == ";") return at + 1;
      if (!is_one_of(words[at], {"(", "{"})) continue;
      const bool is_body = words[at] == "{" && !(has_initialisers && is_name(words[at - 1]));
      at = partner_of(words, at);
      if (is_body) return at + 1;
    }
    return words.size();
  }

  static bool declares_a_variable(word_span head) {
    return !head.empty() && std::ranges::none_of(head, [](const std::string& each) {
      return is_one_of(each, {"const", "constexpr", "class", "concept", "enum", "struct", "template",
                              "typedef", "union", "using"});
    });
  }

  static bool is_plain_enumeration(word_span head) {
    return contains(head, "enum") && !contains(head, "class") && !contains(head, "struct");
  }

  void read_enumerators(word_span list) {
    for (const word_span each : split_at(list, ",")) {
      if (!each.empty()) names.push_back({each[0], space_});
    }
  }

  namespace_path space_;
};

}  // namespace

word_list words_in(std::string_view text) {
  word_list words;
  for (const token& each : tokens_of(text)) {
    if (each.kind != token::sort::blank) words.emplace_back(each.text);
  }
  return words;
}

bool is_keyword(std::string_view word) noexcept {
  return is_one_of(
      word,
      {"alignas",       "alignof",  "and",       "asm",       "auto",      "bool",     "case",     "char",
       "class",         "const",    "consteval", "constexpr", "decltype",  "do",       "double",   "else",
       "enum",          "explicit", "extern",    "final",     "float",     "for",      "friend",   "if",
       "inline",        "int",      "long",      "mutable",   "namespace", "new",      "noexcept", "not",
       "operator",      "or",       "requires",  "return",    "short",     "signed",   "sizeof",   "static",
       "static_assert", "struct",   "switch",    "template",  "this",      "throw",    "typedef",  "typeid",
       "typename",      "union",    "unsigned",  "using",     "void",      "volatile", "while",    "xor"});
}

bool is_number_type(std::string_view word) noexcept {
  return is_one_of(word, {"bool", "char", "double", "float", "int", "long", "short", "signed", "unsigned",
                          "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t",
                          "uint64_t", "size_t", "ptrdiff_t"});
}

std::size_t closing_angle(word_span words, std::size_t index) noexcept {
  for (int depth = 0; index < words.size(); ++index) {
    if (is_one_of(words[index], {"(", "[", "{"})) index = partner_of(words, index);
    depth += static_cast<int>(word_at(words, index) == "<") - static_cast<int>(word_at(words, index) == ">");
    if (depth == 0) return index;
  }
  return words.size();
}

std::string as_devices_name(std::string_view printed) {
  std::string name(printed);
  for (const std::string_view mark : {"{anonymous}", "(anonymous namespace)", "<unnamed>"})
    replace_all(name, mark, unnamed_namespace);
  for (const std::string_view mark : {"yoke_shell::", "yoke_scope::", "yoke_code::", "__1::"})
    replace_all(name, mark, "");
  return name;
}

// g++ begins with the path, and clang with `auto`.
namespace_path namespace_around(std::string_view function) {
  const word_list words = words_in(as_devices_name(function));
  namespace_path path;
  for (std::size_t at = word_at(words, 0) == "auto" ? 1 : 0;
       is_name(word_at(words, at)) && word_at(words, at + 1) == "::"; at += 2)
    path.push_back(words[at]);
  return path;
}

std::vector<declared_name> names_declared_in(word_span words) {
  declaration_reader reader;
  reader.read(words);
  return std::move(reader.names);
}

}  // namespace yoke::detail
