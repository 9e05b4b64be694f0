// Following names through the source files' lists.
#include "portable/reach.hpp"

#include <algorithm>
#include <list>
#include <set>

#include <fmt/format.h>

#include <yoke/core/error.hpp>

#include "portable/literal.hpp"

namespace yoke::detail {
namespace {

reached_definition outline_of(const definition& defined, std::string_view name, bool is_bound) {
  reached_definition made{defined, std::string(name), is_bound, namespace_around(defined.context),
                          words_in(defined.text)};
  if (defined.kind == definition::form::code) made.declares = names_declared_in(made.words);
  if (!name.empty() && !is_bound)
    made.declares = {{made.name, {}, defined.kind == definition::form::function}};
  for (declared_name& each : made.declares)
    each.space.insert(each.space.begin(), made.space.begin(), made.space.end());
  return made;
}

bool declares(const reached_definition& one, std::string_view name) {
  return std::ranges::count(one.declares, name, &declared_name::name) != 0;
}

word_list words_of(std::span<const type_spelling> types) {
  word_list words;
  for (const type_spelling& each : types) std::ranges::move(words_in(each.in_cpp), std::back_inserter(words));
  return words;
}

// The definitions of one source file, and which of them are needed.
class file_search {
 public:
  explicit file_search(const source_file* scope) : scope_(scope) {
    for (const source_file::entry* each = scope != nullptr ? scope->first() : nullptr; each != nullptr;
         each = each->next)
      candidates_.push_back(outline_of(*each->defined, each->name, false));
  }

  [[nodiscard]] const source_file* scope() const noexcept { return scope_; }

  // A template's function may take types that are defined after it.
  void add_bound(reached_definition bound) {
    const word_list types = words_of(bound.defined.signature);
    follow(types);
    for (const reached_definition& each : needed_) {
      if (std::ranges::any_of(types, [&](const std::string& word) { return declares(each, word); }))
        bound.defined.order = std::max(bound.defined.order, each.defined.order);
    }
    follow(needed_.emplace_back(std::move(bound)).words);
  }

  void follow(word_span words, bool takes_code = true) {  // NOLINT(misc-no-recursion)
    for (const std::string& word : words) {
      if (is_name(word) && word != "operator")
        take([&](const reached_definition& each) {
          return (takes_code || !each.name.empty()) && declares(each, word);
        });
    }
  }

  // No name leads to an operator, or to what a range-for calls. One is needed with any type that it may take.
  [[nodiscard]] std::list<reached_definition> in_order() {
    while (take([&](const reached_definition& each) {
      return (declares(each, "operator") ||
              (each.name.empty() && (declares(each, "begin") || declares(each, "end")))) &&
             may_apply(each);
    }))
      continue;
    needed_.sort([](const reached_definition& a, const reached_definition& b) {
      return a.defined.order < b.defined.order;
    });
    return std::move(needed_);
  }

 private:
  [[nodiscard]] bool may_apply(const reached_definition& operators) const {
    return std::ranges::any_of(needed_, [&](const reached_definition& each) {
      return each.defined.kind == definition::form::code ||
             (each.defined.kind == definition::form::structure &&
              (contains(operators.words, each.name) || contains(operators.words, "template")));
    });
  }

  template <class Test>
  bool take(const Test& is_wanted) {  // NOLINT(misc-no-recursion)
    bool has_taken = false;
    for (auto found = std::ranges::find_if(candidates_, is_wanted); found != candidates_.end();
         found = std::ranges::find_if(candidates_, is_wanted)) {
      needed_.splice(needed_.end(), candidates_, found);
      follow(words_of(found->defined.signature));
      follow(found->words);
      has_taken = true;
    }
    return has_taken;
  }

  const source_file* scope_;
  std::list<reached_definition> candidates_;
  std::list<reached_definition> needed_;
};

bool are_alike(const definition& one, const definition& other) {
  if (one.kind != other.kind) return false;
  return one.kind == definition::form::constant ? literal_of(one) == literal_of(other)
                                                : one.text == other.text;
}

// A header's definitions come once from each source file that has included it.
bool is_among(const reached_definition& one, const std::vector<reached_definition>& others) {
  return std::ranges::any_of(others, [&](const reached_definition& other) {
    const bool is_same_name =
        one.name == other.name && (one.space == other.space || one.is_bound || other.is_bound);
    if (!is_same_name) return false;
    if (are_alike(one.defined, other.defined)) return one.is_bound == other.is_bound;
    if (one.name.empty()) return false;
    throw compile_error(fmt::format(
        "kernel: '{}' has two meanings, from bindings or from two source files; rename one", one.name));
  });
}

}  // namespace

reach::reach(std::span<const binding> bindings, word_span words, const source_file& scope,
             bool is_generated) {
  std::list<file_search> files;
  const auto search_in = [&](const source_file* wanted) -> file_search& {
    const auto found = std::ranges::find(files, wanted, &file_search::scope);
    return found != files.end() ? *found : files.emplace_back(wanted);
  };
  std::set<std::string_view> unbound(words.begin(), words.end());
  for (const binding& each : bindings) {
    search_in(each.definition().caller).follow(words_of(each.definition().call));
    search_in(each.definition().scope).add_bound(outline_of(each.definition(), each.name(), true));
    unbound.erase(each.name());
  }
  search_in(&scope).follow(word_list(unbound.begin(), unbound.end()), !is_generated);
  for (file_search& each : files) {
    for (reached_definition& found : each.in_order()) {
      if (!is_among(found, all_)) all_.push_back(std::move(found));
    }
  }
}

std::vector<const reached_definition*> reach::declaring(std::string_view name) const {
  std::vector<const reached_definition*> found;
  for (const reached_definition& each : all_) {
    if (declares(each, name)) found.push_back(&each);
  }
  return found;
}

std::vector<namespace_path> reach::namespaces_with(std::string_view name) const {
  std::vector<namespace_path> found;
  for (const reached_definition& each : all_) {
    for (const declared_name& own : each.declares) {
      if (own.name == name && std::ranges::count(found, own.space) == 0) found.push_back(own.space);
    }
  }
  return found;
}

bool type_mentions(const type_spelling& type, const source_file& scope, std::string_view word) {
  file_search search(&scope);
  const word_list own = words_in(type.in_cpp);
  search.follow(own);
  return contains(own, word) || std::ranges::any_of(search.in_order(), [&](const reached_definition& each) {
           return contains(each.words, word);
         });
}

}  // namespace yoke::detail
