// A function's frame, its statements and its variables.
#include <algorithm>

#include <fmt/format.h>

#include "cc/function_writer.hpp"

// NOLINTBEGIN(misc-no-recursion)
namespace yoke::apps::cc {
namespace {

constexpr std::uint64_t cost_of_a_loop = 100;
constexpr std::uint64_t highest_cost = 1'000'000;
constexpr std::int64_t most_bytes_zeroed_singly = 256;

constexpr std::string_view blocks_with_values = R"(#ifdef __CUDACC_RTC__
#define YOKE_C_BEGIN [&]
#define YOKE_C_GIVE return
#define YOKE_C_END ()
#else
#define YOKE_C_BEGIN
#define YOKE_C_GIVE
#define YOKE_C_END
#endif)";

// Of an array such as `double a[n]` after `const int n = 4`, which C counts as of variable length.
std::optional<std::string> constant_length_of(const cursor& declared) {
  if (declared.type().kind() != CXType_VariableArray || declared.type().inner().is_array())
    return std::nullopt;
  const std::vector<cursor> parts = declared.children();
  const auto length = std::ranges::find_if(parts, &cursor::is_expression);
  if (length == parts.end() || !length->evaluate()) return std::nullopt;
  return constant_text(*length, length->type());
}

}  // namespace

function_writer::function_writer(translation& site, std::vector<cursor> parameters,
                                 std::vector<memory> points_into)
    : site_(&site), parameters_(std::move(parameters)) {
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    variable& own = variable_for(parameters_[i]);
    own.is_pointer = parameters_[i].type().is_pointer_or_array();
    own.points_into = points_into[i];
  }
}

// A pointer may be read above the assignment that tells where it points, so the body is written until no more
// is learnt. Pointers are declared first, with what is known by then.
written_function function_writer::write(const cursor& named, const c_type& result, const cursor& body) {
  result_ = result;
  const auto count_known = [&] {
    return (result_points_into_ != memory::unknown ? 1 : 0) +
           std::ranges::count_if(variables_, [](const variable& each) {
             return each.is_pointer && each.points_into != memory::unknown;
           });
  };
  std::string statements;
  for (std::ptrdiff_t known = -1; known != count_known();) {
    known = count_known();
    temporaries_.clear();
    temporary_count_ = cost_ = 0;
    statements = body.is_expression() ? returned(body) : statement(body);
  }

  portable_text& text = site_->text;
  std::vector<std::string> declared;
  std::vector<memory> points_into;
  for (const variable& each : variables_) {
    const bool is_parameter = declared.size() < parameters_.size();
    if (!is_parameter && !each.is_pointer) continue;
    std::string own = text.declare_value(each.declared.type(), each.name, each.declared, each.points_into);
    if (is_parameter) {
      declared.push_back(std::move(own));
      points_into.push_back(each.points_into);
    } else {
      temporaries_ += own + ";\n";
    }
  }
  if (declared.empty()) declared.emplace_back("void");
  const std::string head =
      text.declare(result, fmt::format("{}({})", portable_text::own_name, fmt::join(declared, ", ")), named,
                   result_points_into_);
  const std::string stem = named.kind() == CXCursor_FunctionDecl ? named.name() : "site";
  return {text.add(stem, fmt::format("YOKE_FUNCTION {} {{\n{}{}}}", head, temporaries_, statements)),
          std::move(points_into), result_points_into_, std::min(cost_, highest_cost)};
}

function_writer::variable& function_writer::variable_for(const cursor& declared) {
  const auto found = std::ranges::find(variables_, declared, &variable::declared);
  if (found != variables_.end()) return *found;
  return variables_.emplace_back(variable{declared, fmt::format("v{}", variables_.size()), memory::unknown,
                                          declared.type().is_pointer()});
}

std::string function_writer::temporary(const c_type& type, const cursor& user, memory points_into) {
  std::string name = fmt::format("t{}", temporary_count_++);
  temporaries_ += site_->text.declare_value(type, name, user, points_into) + ";\n";
  return name;
}

void function_writer::unite(memory& known, memory found, const cursor& where) {
  if (known == memory::unknown) known = found;
  if (found != memory::unknown && found != known)
    refuse(
        where,
        "has one pointer for two of: local variables, constants and whole arrays, which devices keep apart; "
        "copy the value instead");
}

// A pointer that nothing gives an address is null, but OpenCL C takes it for one to local variables.
function_writer::code function_writer::pointer_into(memory where, code value, const cursor& node) {
  if (!node.type().is_pointer_or_array() || value.points_into != memory::unknown ||
      where == memory::unknown || where == memory::own)
    return value;
  value.text =
      fmt::format("({}, ({})0)", value.text, site_->text.declare_value(node.type(), "", node, where));
  value.points_into = where;
  return value;
}

std::string function_writer::returned(const cursor& value) {
  const c_type result = result_.value_or(value.type());
  const code own = converted(value, result);
  if (result.kind() == CXType_Void) return own.text + "; return;\n";
  if (result.is_pointer()) unite(result_points_into_, own.points_into, value);
  return fmt::format("return {};\n", pointer_into(result_points_into_, own, value).text);
}

std::string function_writer::block(const cursor& node) {
  return node.kind() == CXCursor_CompoundStmt ? statement(node) : fmt::format("{{\n{}}}\n", statement(node));
}

std::string function_writer::statement(const cursor& node) {
  if (node.is_expression()) return expression(node).text + ";\n";
  const std::vector<cursor> parts = node.children();
  std::string text;
  switch (node.kind()) {
    case CXCursor_CompoundStmt:
      for (const cursor& each : parts) text += statement(each);
      return fmt::format("{{\n{}}}\n", text);
    case CXCursor_DeclStmt:
      for (const cursor& each : parts) text += local_declaration(each);
      return text;
    case CXCursor_IfStmt:
      text = fmt::format("if ({}) ", condition(parts[0]).text);
      text += block(parts[1]);
      return parts.size() > 2 ? text + "else " + block(parts[2]) : text;
    case CXCursor_WhileStmt:
      cost_ += cost_of_a_loop;
      text = fmt::format("while ({}) ", condition(parts[0]).text);
      return text + block(parts[1]);
    case CXCursor_DoStmt:
      cost_ += cost_of_a_loop;
      text = block(parts[0]);
      return fmt::format("do {}while ({});\n", text, condition(parts[1]).text);
    case CXCursor_ForStmt: return for_loop(node);
    case CXCursor_SwitchStmt:
      text = fmt::format("switch ({}) ", expression(parts[0]).text);
      return text + block(parts[1]);
    case CXCursor_CaseStmt:
      if (parts.size() != 2) refuse(node, "has a range of cases; give each one");
      return fmt::format("case {}:;\n{}", constant_text(parts[0], parts[0].type()), statement(parts[1]));
    case CXCursor_DefaultStmt: return "default:;\n" + statement(parts[0]);
    case CXCursor_LabelStmt: return fmt::format("label_{}:;\n{}", node.name(), statement(parts[0]));
    case CXCursor_GotoStmt: return fmt::format("goto label_{};\n", parts[0].name());
    case CXCursor_ReturnStmt: return parts.empty() ? "return;\n" : returned(parts[0]);
    case CXCursor_BreakStmt: return "break;\n";
    case CXCursor_ContinueStmt: return "continue;\n";
    case CXCursor_NullStmt: return "";
    case CXCursor_UnexposedStmt:  // one with an attribute or a pragma
      if (parts.size() == 1) return statement(parts[0]);
      [[fallthrough]];
    default: refuse(node, "has assembly, a computed goto or another statement that devices lack");
  }
}

// NVRTC lacks statement expressions, so it gets a lambda, out of which nothing can jump.
std::string function_writer::statement_expression(const cursor& node) {
  if (node.type().is_pointer_or_array()) refuse(node, "has a statement expression that gives a pointer");
  node.walk([](const std::vector<cursor>& path) {
    const CXCursorKind sort = path.back().kind();
    const bool stays_inside = std::ranges::any_of(path, [&](const cursor& each) {
      return each.kind() == CXCursor_ForStmt || each.kind() == CXCursor_WhileStmt ||
             each.kind() == CXCursor_DoStmt ||
             (each.kind() == CXCursor_SwitchStmt && sort == CXCursor_BreakStmt);
    });
    if (sort == CXCursor_ReturnStmt || sort == CXCursor_GotoStmt ||
        (!stays_inside && (sort == CXCursor_BreakStmt || sort == CXCursor_ContinueStmt)))
      refuse(path.back(), "jumps in a statement expression; make that a function");
  });
  site_->text.add("blocks", blocks_with_values);
  const bool has_value = node.type().kind() != CXType_Void;
  const std::vector<cursor> parts = node.children().front().children();
  std::string text;
  for (const cursor& each : parts) {
    const std::string own = statement(each);
    text += has_value && &each == &parts.back() ? "YOKE_C_GIVE " + own : own;
  }
  return fmt::format("(YOKE_C_BEGIN {{\n{}}} YOKE_C_END)", text);
}

// libclang leaves out the clauses that are empty, so the semicolons tell which is which.
std::string function_writer::for_loop(const cursor& node) {
  cost_ += cost_of_a_loop;
  const std::vector<cursor> parts = node.children();
  std::vector<unsigned> semicolons = node.offsets_of(";");
  for (const cursor& each : parts) {
    const text_range own = each.range();
    const unsigned kept = each.kind() == CXCursor_DeclStmt ? 1 : 0;
    std::erase_if(semicolons, [&](unsigned at) { return at >= own.first && at + kept < own.last; });
  }
  std::string start;
  std::string test;
  std::string next;
  for (const cursor& each : std::span(parts).first(parts.size() - 1)) {
    const unsigned at = each.range().first;
    if (at < semicolons.at(0)) {
      start = statement(each);
    } else if (at < semicolons.at(1)) {
      test = condition(each).text;
    } else {
      next = expression(each).text;
    }
  }
  return fmt::format("{{\n{}for (; {}; {}) {}}}\n", start, test, next, block(parts.back()));
}

// It has no initialiser, since C++ lets no jump pass one.
std::string function_writer::local_declaration(const cursor& declared) {
  if (declared.kind() != CXCursor_VarDecl || declared.has_static_storage()) return "";
  const c_type type = declared.type();
  const std::string name = variable_for(declared).name;
  const std::optional<cursor> given = declared.initialiser();
  if (type.is_pointer()) {
    if (!given) return "";
    const code value = converted(*given, type);
    memory& known = variable_for(declared).points_into;
    unite(known, value.points_into, declared);
    return fmt::format("{} = {};\n", name, pointer_into(known, value, *given).text);
  }
  const std::optional<std::string> length = constant_length_of(declared);
  std::string text = length
                         ? site_->text.declare(type.inner(), fmt::format("{}[{}]", name, *length), declared)
                         : site_->text.declare(type, name, declared);
  if (given) {
    for (const std::string& each : initialise(name, type, *given)) text += ";\n" + each;
  }
  return text + ";\n";
}

std::vector<std::string> function_writer::initialise(const std::string& object, const c_type& type,
                                                     const cursor& given) {
  const initialiser list(type, given);
  std::vector<std::string> assignments;
  member_path start;
  add_zeros(list, object, type, start, assignments);
  for (const auto& [path, value] : list.values()) {
    const c_type own = type_at(type, path);
    const std::string target = object + selector_of(type, path);
    if (own.is_array()) {
      const std::vector<std::string> characters = characters_of(value.bare(), own);
      for (std::size_t i = 0; i < characters.size(); ++i)
        assignments.push_back(fmt::format("{}[{}] = {}", target, i, characters[i]));
      continue;
    }
    const code computed = converted(value, own);
    if (memory local = memory::own; own.is_pointer()) unite(local, computed.points_into, value);
    assignments.push_back(fmt::format("{} = {}", target, computed.text));
  }
  return assignments;
}

void function_writer::add_zeros(const initialiser& given, const std::string& object, const c_type& type,
                                member_path& path, std::vector<std::string>& assignments) {
  if (given.values().contains(path)) return;
  if (!type.is_aggregate()) {
    assignments.push_back(object + " = 0");
  } else if (type.size() > most_bytes_zeroed_singly) {
    assignments.push_back(
        fmt::format("{}(&{}, 0, {})", bytes_function(false, memory::own), object, type.size()));
  } else {
    const std::size_t first = type.is_union() ? given.member_of_union(path) : 0;
    for (std::size_t i = first; i < (type.is_union() ? first + 1 : type.member_count()); ++i) {
      path.push_back(i);
      add_zeros(given, object + selector_of(type, {i}), type.member(i), path, assignments);
      path.pop_back();
    }
  }
}

}  // namespace yoke::apps::cc
// NOLINTEND(misc-no-recursion)
