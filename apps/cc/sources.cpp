// Following names across files, and looking for writes to a variable.
#include "cc/sources.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "common/data_error.hpp"

namespace yoke::apps::cc {
namespace {

bool are_one_entity(const cursor& one, const cursor& other) {
  if (one.kind() != other.kind()) return false;
  if (one.is_external() && other.is_external()) return one.name() == other.name();
  return one.first_declaration() == other.first_declaration();
}

// Whether the name at the path's end is used only for its value, a part of its value, or its size.
bool is_only_read(const std::vector<cursor>& path) {
  for (std::size_t at = path.size() - 1; at > 0; --at) {
    const cursor& around = path[at - 1];
    if (around.kind() == CXCursor_UnaryExpr) return true;
    if (around.is_implicit_cast()) {
      if (!path[at].type().is_array()) return true;
      if (path[at - 2].kind() != CXCursor_ArraySubscriptExpr) return false;
      --at;
    } else if (around.kind() != CXCursor_ParenExpr && around.kind() != CXCursor_MemberRefExpr) {
      return false;
    }
  }
  return false;
}

}  // namespace

// gcc's preprocessor leaves in the system's headers some types and attributes that clang lacks.
const translation_unit& sources::add(const std::string& file, const std::vector<std::string>& language) {
  std::vector<std::string> flags{
      "-xc", "-undef", "-nostdinc", "-Wno-everything", "-ferror-limit=0", "-D__malloc__(...)=__malloc__"};
  flags.insert(flags.end(), language.begin(), language.end());
  return units_.emplace_back(file, flags);
}

// Those at file scope, in each file that can name it.
std::vector<cursor> sources::declarations_beside(const cursor& declared) const {
  std::vector<cursor> all;
  for (const translation_unit& each : units_) {
    if (declared.is_external() || each.root().unit() == declared.unit())
      std::ranges::copy(each.root().children(), std::back_inserter(all));
  }
  return all;
}

std::optional<cursor> sources::definition_of(const cursor& declared) const {
  if (const std::optional<cursor> own = declared.definition()) return own;
  std::optional<cursor> tentative;
  for (const cursor& each : declarations_beside(declared)) {
    if (!are_one_entity(each, declared)) continue;
    if (const std::optional<cursor> found = each.definition()) return found;
    if (each.kind() == CXCursor_VarDecl && !each.is_declared_extern()) tentative = each;
  }
  return tentative;
}

std::optional<std::string> sources::why_it_may_change(const cursor& variable) const {
  if (variable.type().is_const()) return std::nullopt;
  std::optional<std::string> cause;
  for (const cursor& declared : declarations_beside(variable)) {
    if (declared.is_in_system_header() && !variable.is_in_system_header()) continue;
    declared.walk([&](const std::vector<cursor>& path) {
      const cursor& use = path.back();
      if (!cause && use.kind() == CXCursor_DeclRefExpr && are_one_entity(use.referenced(), variable) &&
          !is_only_read(path))
        cause = fmt::format("{} may change", use.place());
    });
  }
  if (cause) return cause;
  const auto hides_code = [](const translation_unit& each) {
    return !std::ranges::all_of(each.faults(), &translation_unit::fault::is_in_system_header);
  };
  if (std::ranges::any_of(units_, hides_code)) return "code that libclang cannot read may change";
  if (variable.is_external() && !is_whole_program_) return "another file may change";
  return std::nullopt;
}

void sources::check_was_understood(const cursor& node) const {
  const auto [first, last] = node.range();
  for (const translation_unit& each : units_) {
    if (each.root().unit() != node.unit()) continue;
    for (const translation_unit::fault& found : each.faults()) {
      if (found.offset >= first && found.offset < last) throw data_error(found.message);
    }
  }
}

}  // namespace yoke::apps::cc
