// Following names across files, and looking for writes to a variable.
#include "cc/sources.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "common/data_error.hpp"

namespace yoke::apps::cc {
namespace {

bool are_one_entity(const cursor& one, const cursor& other) {
  if (one.kind() != other.kind()) return false;
  if (one.is_external() && other.is_external()) return one.name() == other.name();
  return one.first_declaration() == other.first_declaration();
}

// Follows a use of a variable outwards, and its address through parameters and local pointers. Whatever it
// does not know counts as a write. NOLINTBEGIN(misc-no-recursion)
class use_follower {
 public:
  explicit use_follower(const sources& program) noexcept : program_(&program) {}

  // The path leads from a declaration at file scope to an object.
  bool is_only_read(std::span<const cursor> path) {
    const std::span<const cursor> outer = path.first(path.size() - 1);
    const cursor& around = outer.back();
    if (around.is_implicit_cast()) return !path.back().type().is_array() || is_only_read_through(outer);
    switch (around.kind()) {
      case CXCursor_UnaryExpr: return true;  // sizeof
      case CXCursor_ParenExpr:
      case CXCursor_MemberRefExpr: return is_only_read(outer);
      case CXCursor_UnaryOperator: return around.operator_spelling() == "&" && is_only_read_through(outer);
      default: return false;
    }
  }

 private:
  // The path leads to a pointer.
  bool is_only_read_through(std::span<const cursor> path) {
    const std::span<const cursor> outer = path.first(path.size() - 1);
    const cursor& around = outer.back();
    if (around.is_implicit_cast()) return is_only_read_through(outer);
    switch (around.kind()) {
      case CXCursor_UnaryExpr:
      case CXCursor_IfStmt:
      case CXCursor_ForStmt: return true;
      case CXCursor_CompoundStmt: return !outer[outer.size() - 2].is_expression();
      case CXCursor_ArraySubscriptExpr:
      case CXCursor_MemberRefExpr: return is_only_read(outer);
      case CXCursor_ParenExpr:
      case CXCursor_ConditionalOperator:
      case CXCursor_CompoundAssignOperator: return is_only_read_through(outer);
      case CXCursor_UnaryOperator:
      case CXCursor_BinaryOperator: {
        const std::string sign = around.operator_spelling();
        if (sign == "*") return is_only_read(outer);
        if (sign == "&" || sign == "=") return false;
        return !around.type().is_pointer_or_array() || is_only_read_through(outer);
      }
      case CXCursor_VarDecl: return !around.has_static_storage() && only_reads(path.front(), around);
      case CXCursor_CallExpr: return only_reads_argument(around, path.back());
      default: return false;
    }
  }

  bool only_reads_argument(const cursor& call, const cursor& argument) {
    const std::vector<cursor> parts = call.children();
    const cursor callee = parts.front().bare();
    if (callee.kind() != CXCursor_DeclRefExpr || callee.referenced().kind() != CXCursor_FunctionDecl)
      return false;
    const std::optional<cursor> function = program_->definition_of(callee.referenced());
    if (!function) return false;
    const std::vector<cursor> parameters = function->parameters();
    const auto number = static_cast<std::size_t>(std::ranges::find(parts, argument.range(), &cursor::range) -
                                                 parts.begin() - 1);
    return number < parameters.size() && only_reads(*function, parameters[number]);
  }

  bool only_reads(const cursor& function, const cursor& pointer) {
    if (!pointer.type().is_pointer_or_array()) return false;
    if (std::ranges::count(followed_, pointer) != 0) return true;
    followed_.push_back(pointer);
    bool reads = true;
    function.walk([&](const std::vector<cursor>& path) {
      if (reads && path.back().kind() == CXCursor_DeclRefExpr && path.back().referenced() == pointer)
        reads = is_only_read_through(path);
    });
    return reads;
  }

  const sources* program_;
  std::vector<cursor> followed_;
};
// NOLINTEND(misc-no-recursion)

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
  use_follower uses(*this);
  for (const cursor& declared : declarations_beside(variable)) {
    if (declared.is_in_system_header() && !variable.is_in_system_header()) continue;
    declared.walk([&](const std::vector<cursor>& path) {
      const cursor& use = path.back();
      if (!cause && use.kind() == CXCursor_DeclRefExpr && are_one_entity(use.referenced(), variable) &&
          !uses.is_only_read(path))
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
