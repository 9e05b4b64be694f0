// Telling whether a text means in OpenCL C what it means in C++.
#include <algorithm>

#include <fmt/format.h>

#include "portable/in_c.hpp"
#include "portable/library.hpp"

namespace yoke::detail {
namespace {

using reason = std::optional<std::string>;

bool is_only_in_cpp(std::string_view word) {
  return is_one_of(word, {"alignas", "alignof", "and", "auto", "class", "const_cast", "constexpr", "decltype",
                          "namespace", "not", "nullptr", "operator", "or", "reinterpret_cast",
                          "static_assert", "static_cast", "template", "typename", "using"});
}

// A qualifier may leave out namespaces that are inline, unnamed or already open.
bool may_name(const namespace_path& qualifiers, const namespace_path& path) {
  auto rest = path.begin();
  return std::ranges::all_of(qualifiers, [&](const std::string& each) {
    rest = std::find(rest, path.end(), each);
    if (rest == path.end()) return false;
    ++rest;
    return true;
  });
}

class text_check {
 public:
  // `callable` are the text's own functions and accessors. A kernel may also call what its back end has.
  text_check(const reach& needed, word_span words, word_list callable, bool is_kernel)
      : needed_(&needed), words_(words), callable_(std::move(callable)), is_kernel_(is_kernel) {}

  [[nodiscard]] reason first_reason() const {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      if (!is_name(words_[at]) || word_at(words_, at + 1) == "::") continue;
      if (reason found = word_at(words_, at - 1) == "::" ? of_qualified(at) : of_word(at)) return found;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] const reached_definition* named(std::string_view name) const {
    const std::vector<const reached_definition*> all = needed_->declaring(name);
    return all.size() == 1 && !all[0]->name.empty() ? all[0] : nullptr;
  }

  [[nodiscard]] bool is_type(std::string_view word) const {
    return is_number_type(word) ||
           (named(word) != nullptr && named(word)->defined.kind == definition::form::structure);
  }

  // Qualifiers are dropped, so each must be one that changes nothing.
  [[nodiscard]] reason of_qualified(std::size_t at) const {
    const std::string& name = words_[at];
    namespace_path qualifiers;
    std::size_t first = at;
    for (; word_at(words_, first - 1) == "::" && is_name(word_at(words_, first - 2)) &&
           !is_keyword(words_[first - 2]);
         first -= 2)
      qualifiers.insert(qualifiers.begin(), words_[first - 2]);
    const bool is_global = word_at(words_, first - 1) == "::";
    const std::string path = fmt::to_string(fmt::join(qualifiers, "::"));
    const bool is_known =
        path == "std"
            ? is_number_type(name) || (!is_global && (is_library_function(name) || name == "popcount"))
        : path == "yoke::fast" ? is_fast_function(name)
                               : (path == "yoke" && is_one_of(name, {"min", "max"})) ||
                                     (named(name) != nullptr && may_name(qualifiers, named(name)->space));
    if (is_known) return of_use(at);
    return fmt::format("names {}{}{}", path, "::", name);
  }

  [[nodiscard]] reason of_word(std::size_t at) const {
    const std::string& word = words_[at];
    if (is_only_in_cpp(word)) return fmt::format("uses {}", word);
    // In C a comparison and a character are `int`s, and a choice promotes its operands.
    const auto may_be_wider = [](std::string_view each) {
      return each.find_first_of("<>=!&|?',") != std::string::npos;
    };
    const std::string_view next = word_at(words_, at + 1);
    if (word == "sizeof" &&
        (next == "(" ? std::ranges::any_of(inside(words_, at + 1), may_be_wider) : may_be_wider(next)))
      return "takes the size of an expression";
    // In C a variable of an enumeration may be unsigned.
    if (word == "enum" && !is_kernel_ &&
        (next != "{" || word_at(words_, partner_of(words_, at + 1) + 1) != ";"))
      return "has the type of an enumeration";
    if (!is_kernel_ && next == "(" && !is_callable(at))
      return fmt::format("calls {}, which is no YOKE_DEF and not in the library", word);
    return of_use(at);
  }

  [[nodiscard]] reason of_use(std::size_t at) const {
    const std::string_view next = word_at(words_, at + 1);
    const bool is_declarator = next == "(" && word_at(words_, at + 2) == "*";
    if (!is_kernel_ && is_type(words_[at]) && is_one_of(next, {"(", "{", "&"}) && !is_declarator)
      return fmt::format("has {}{}", words_[at], next);
    return std::nullopt;
  }

  [[nodiscard]] bool is_callable(std::size_t at) const {
    const std::string& word = words_[at];
    if (word_at(words_, at - 1) == ".") return word == "unchecked";
    return is_keyword(word) || is_library_function(word) || named(word) != nullptr ||
           contains(callable_, word) || word.starts_with("__") || is_one_of(word, {"printf", "YOKE_UNROLL"});
  }

  const reach* needed_;
  word_span words_;
  word_list callable_;
  bool is_kernel_;
};

// C gets a copy for a reference, which would not show what the function writes through a pointer.
bool may_change_what_it_refers_to(const definition& function, const lambda_text& text) {
  const std::span<const type_spelling> types = function.signature.subspan(1);
  const auto may_overlap = [&](const type_spelling& one, const type_spelling& other) {
    return one.size == 0 ? other.size != 0 || type_name(one) == type_name(other)
                         : other.size == 0 || type_mentions(other, *function.scope, one.before) ||
                               type_mentions(one, *function.scope, other.before);
  };
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (!text.parameters[i].is_reference) continue;
    for (const type_spelling& each : types) {
      const type_spelling& pointer = each.before == "YOKE_GLOBAL " ? *each.inner : each;
      if (pointer.after == "*" && pointer.before.empty() && may_overlap(types[i], *pointer.inner))
        return true;
    }
  }
  return false;
}

reason of_types(std::span<const type_spelling> types) {
  const auto found =
      std::ranges::find_if(types, [](const type_spelling& each) { return type_name(each).empty(); });
  return found != types.end() ? reason(fmt::format("has the type {}", found->in_cpp)) : std::nullopt;
}

reason of_function(const reach& needed, const definition& function) {
  const lambda_text text(function);
  const bool is_generic = function.signature.empty();
  if (is_generic && (function.call.size() != text.parameters.size() + 1 ||
                     !std::ranges::all_of(text.parameters, &lambda_parameter::is_auto)))
    return "is generic";
  if (reason found = of_types(is_generic ? function.call : function.signature)) return found;
  if (!is_generic && may_change_what_it_refers_to(function, text))
    return "takes a reference to what it may change";
  word_list accessors;
  for (const lambda_parameter& each : text.parameters) {
    if (!each.default_value.empty()) return "has a default argument";
    accessors.push_back(each.name);
  }
  return text_check(needed, words_in(text.body), accessors, false).first_reason();
}

reason of_definition(const reach& needed, const reached_definition& own) {
  using enum definition::form;
  if (reason found = of_types(own.defined.call)) return found;
  for (const declared_name& each : own.declares) {
    const bool is_shared = needed.declaring(each.name).size() > 1 && !own.name.empty();
    if (is_shared || is_library_function(each.name))
      return fmt::format("defines {}, which has another meaning too", each.name);
  }
  if (own.defined.kind == function) return of_function(needed, own.defined);
  if (own.defined.kind == structure && (contains(own.words, "=") || contains(own.words, "(")))
    return "has a member with an initialiser or a function";
  if (own.defined.kind != structure && own.defined.kind != unit) return std::nullopt;
  word_list functions;
  if (own.defined.kind == unit)
    std::ranges::transform(names_declared_in(own.words), std::back_inserter(functions), &declared_name::name);
  if (std::ranges::any_of(functions, is_library_function)) return "defines a function of the library";
  return text_check(needed, own.words, functions, false).first_reason();
}

}  // namespace

std::optional<std::string> need_for_cpp(const reach& needed, word_span words, std::string_view entry) {
  for (const reached_definition& each : needed.all()) {
    const reason found = of_definition(needed, each);
    if (found && each.defined.file.empty()) return "the pass " + *found;
    if (found) return fmt::format("{}:{} {}", each.defined.file, each.defined.line, *found);
  }
  const reason found = text_check(needed, words, {}, true).first_reason();
  return found ? reason(fmt::format("{} {}", entry, *found)) : std::nullopt;
}

}  // namespace yoke::detail
