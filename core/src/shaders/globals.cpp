// Cutting GLSL or HLSL into its top-level statements, and those into declarations.
#include "shaders/globals.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "analysis/preprocessor.hpp"
#include "portable/tokens.hpp"

namespace yoke::detail::opengl {
namespace {

// HLSL's annotations, as in `float k <string label = "gain";>`.
bool opens_annotations(word_span words, std::size_t at) {
  return word_at(words, at) == "<" && is_name(word_at(words, at + 1)) && is_name(word_at(words, at + 2)) &&
         word_at(words, at + 3) == "=";
}

// The first of those outside all brackets, or the size.
std::size_t first_of(word_span words, std::initializer_list<std::string_view> wanted, std::size_t at = 0) {
  for (; at < words.size() && !is_one_of(words[at], wanted); ++at) {
    if (is_one_of(words[at], {"(", "[", "{"})) at = partner_of(words, at);
    if (!opens_annotations(words, at)) continue;
    while (at < words.size() && (words[at] != ">" || words[at - 1] != ";")) ++at;
  }
  return std::min(at, words.size());
}

class global_reader {
 public:
  explicit global_reader(word_span words) {
    for (std::size_t at = 0; at < words.size();) at = read_statement(words, at) + 1;
  }

  std::vector<global> found;

 private:
  // Returns its last word.
  std::size_t read_statement(word_span words, std::size_t first) {
    if (words[first] == "}") {
      is_in_block_ = false;
      return first;
    }
    const std::size_t body = first_of(words, {"{", ";", "="}, first);
    const word_span head = words.subspan(first, body - first);
    if (word_at(words, body) == "{") {
      if (is_one_of(words[first], {"cbuffer", "tbuffer"})) {
        is_in_block_ = true;
        return body;
      }
      const std::size_t end = partner_of(words, body);
      if (words[first].starts_with("technique")) {
        found.push_back({.type = "technique", .first = first, .last = end});
        return end;
      }
      const std::size_t parameters = first_of(head, {":"}) - 1;
      if (word_at(head, parameters) == ")") {
        const std::size_t open = partner_of(head, parameters);
        found.push_back(
            {.type = "()", .name = std::string(word_at(head, open - 1)), .first = first + open, .last = end});
        return end;
      }
    }
    const std::size_t last = first_of(words, {";"}, first);
    read_declarations(words.subspan(first, last - first),
                      {.is_in_block = is_in_block_, .first = first, .last = last});
    return last;
  }

  void read_declarations(word_span statement, global shared) {
    for (const word_span each : split_at(statement, ",")) {
      const std::size_t value = first_of(each, {"="});
      word_span head = each.first(first_of(each.first(value), {":"}));
      for (std::size_t at = 0; at < head.size(); ++at) {
        if (opens_annotations(head, at)) head = head.first(at);
      }
      if (word_at(head, head.size() - 1) == "}") head = head.first(partner_of(head, head.size() - 1));
      global extent;
      take_extent(head, extent);
      if (head.empty() || !is_name(head.back())) return;
      if (shared.type.empty() && !take_type(head.first(head.size() - 1), shared)) return;
      global own = shared;
      own.name = head.back();
      own.is_array = shared.is_array || extent.is_array;
      own.elements *= extent.elements;
      own.has_value = value != each.size();
      if (const auto number = own.has_value ? whole_number(each.subspan(value + 1)) : std::nullopt)
        numbers_[own.name] = *number;
      found.push_back(std::move(own));
    }
  }

  void take_extent(word_span& head, global& own) const {
    while (word_at(head, head.size() - 1) == "]" && partner_of(head, head.size() - 1) < head.size()) {
      const std::size_t open = partner_of(head, head.size() - 1);
      own.is_array = true;
      own.elements *= whole_number(inside(head, open)).value_or(0);
      head = head.first(open);
    }
  }

  bool take_type(word_span head, global& own) const {
    take_extent(head, own);
    head = head.first(first_of(head, {"<"}));
    if (head.empty()) return false;
    own.type = head.back();
    own.qualifiers.assign(head.begin(), head.end() - 1);
    for (const word_span each : split_at(inside(head, first_of(head, {"("})), ",")) {
      if (word_at(each, 0) == "location" && each.size() > 2) own.location = whole_number(each.subspan(2));
    }
    return true;
  }

  [[nodiscard]] std::optional<std::size_t> whole_number(word_span expression) const {
    word_list known(expression.begin(), expression.end());
    for (std::string& each : known) {
      if (const auto named = numbers_.find(each); named != numbers_.end())
        each = std::to_string(named->second);
    }
    const std::optional<std::int64_t> value = value_of(known);
    return value && *value >= 0 ? std::optional(static_cast<std::size_t>(*value)) : std::nullopt;
  }

  std::map<std::string, std::size_t> numbers_;
  bool is_in_block_ = false;
};

}  // namespace

word_list words_of_shader(std::string_view text, int version) {
  std::string macros = "#undef __OPENCL_VERSION__\n#undef __OPENCL_C_VERSION__\n";
  if (version != 0) macros += fmt::format("#define __VERSION__ {}\n", version);
  if (version >= 150) macros += "#define GL_core_profile 1\n";

  // A standard extension is taken to be there. If it is not, the driver's uniforms will not match.
  for (const token& each : tokens_of(text)) {
    if (each.text.starts_with("GL_ARB_") || each.text.starts_with("GL_EXT_"))
      macros += fmt::format("#define {} 1\n", each.text);
  }
  return preprocess(macros.append(text), {}, false).words;
}

std::vector<global> globals_in(word_span words) { return global_reader(words).found; }

}  // namespace yoke::detail::opengl
