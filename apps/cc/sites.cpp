// Reading the blocks that skeletons/include/yoke/c/detail/fused.h leaves in a program.
#include "cc/sites.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "cc/function_writer.hpp"
#include "cc/library.hpp"
#include "common/data_error.hpp"

namespace yoke::apps::cc {
namespace {

constexpr std::string_view loops_text =
#include "loops.h.inc"
    ;

struct site {
  cursor block;
  cursor number;
  std::vector<cursor> parameters;
  cursor result;
  cursor value;
};

// libclang has no value for one that it did not understand.
std::optional<site> site_of(const cursor& block) {
  std::vector<cursor> variables;
  for (const cursor& each : block.children()) {
    if (each.kind() != CXCursor_DeclStmt) continue;
    for (const cursor& declared : each.children()) {
      if (declared.kind() == CXCursor_VarDecl) variables.push_back(declared);
    }
  }
  const std::optional<cursor> number = variables.front().initialiser();
  const std::optional<cursor> value = variables.back().initialiser();
  if (variables.size() < 4 || !number || !value) return std::nullopt;
  return site{block, *number, {variables.begin() + 2, variables.end() - 1}, variables.back(), *value};
}

std::vector<site> sites_in(const translation_unit& unit) {
  std::vector<site> all;
  for (const cursor& declared : unit.root().children()) {
    if (declared.kind() != CXCursor_FunctionDecl) continue;
    declared.walk([&](const std::vector<cursor>& path) {
      if (path.back().kind() != CXCursor_VarDecl || path.back().name() != "yoke_detail_site") return;
      if (std::optional<site> found = site_of(path[path.size() - 3])) all.push_back(std::move(*found));
    });
  }
  return all;
}

bool is_read_of(const cursor& node, const cursor& variable) {
  const cursor inner = node.bare();
  return inner.kind() == CXCursor_DeclRefExpr && inner.referenced() == variable;
}

// Whether the value is the sum of the two variables, in their own type, perhaps through a function.
bool is_sum_of(const sources& program, const cursor& value,  // NOLINT(misc-no-recursion)
               const std::vector<cursor>& terms) {
  const cursor inner = value.bare();
  std::vector<cursor> parts = inner.children();
  const bool is_call = inner.kind() == CXCursor_CallExpr;
  if (parts.size() != (is_call ? 3 : 2) || terms.size() != 2 ||
      !is_read_of(parts[parts.size() - 2], terms[0]) || !is_read_of(parts.back(), terms[1]))
    return false;
  const CXTypeKind type = value.type().kind();
  if (inner.type().kind() != type || terms[0].type().kind() != type || terms[1].type().kind() != type)
    return false;
  if (!is_call) return inner.kind() == CXCursor_BinaryOperator && inner.operator_spelling() == "+";
  const std::optional<cursor> function = program.definition_of(parts.front().bare().referenced());
  if (!function || function->parameters().size() != 2 || function->parameters()[0].type().kind() != type)
    return false;
  parts = function->children().back().children();
  return parts.size() == 1 && parts[0].kind() == CXCursor_ReturnStmt && !parts[0].children().empty() &&
         is_sum_of(program, parts[0].children().front(), function->parameters());
}

std::string as_c_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char each : text) {
    if (each == '\\' || each == '"' || each == '?') quoted += '\\';
    each == '\n' ? quoted += "\\n\"\n\"" : quoted += each;
  }
  return quoted + '"';
}

// One site's `yoke_function`, and what that needs.
class site_writer {
 public:
  site_writer(const sources& program, const site& read) : read_(&read), translation_{&program} {
    program.check_was_understood(read.block);
    std::vector<memory> points_into;
    points_into.reserve(read.parameters.size());
    for (const cursor& each : read.parameters)
      points_into.push_back(each.type().is_pointer() ? memory::array : memory::own);
    result_ = describe(read.result.type(), read.result);
    for (const cursor& each : read.parameters) add_parameter(each);
    written_ = function_writer(translation_, read.parameters, points_into)
                   .write(read.result, read.result.type(), read.value);
  }

  [[nodiscard]] bool is_operation() const {
    return read_->parameters.front().name() == "yoke_detail_sum_left";
  }

  [[nodiscard]] bool is_identity() {
    const cursor& only = read_->parameters.front();
    return read_->parameters.size() == 1 && only.name().starts_with("yoke_detail_element") &&
           is_read_of(read_->value, only) && name_of(only.type()) == name_of(read_->result.type()) &&
           only.type().kind() == read_->result.type().kind();
  }

  // One function may be mapped in several ways.
  [[nodiscard]] std::string name() const {
    return fmt::format("{}_{}", written_.name, is_operation() ? "operation" : digest_of(parameters_));
  }

  [[nodiscard]] std::string definition() {
    const std::string type = name_of(read_->result.type());
    const std::string loop = is_operation()
                                 ? fmt::format("YOKE_FOLD_LOOP({}_loop, {}, {})", name(), type, written_.name)
                                 : fmt::format("YOKE_MAP_LOOP({}_loop, {}, {}, {}({}))", name(), type, loads_,
                                               written_.name, fmt::join(arguments_, ", "));
    const bool is_sum = is_operation() && is_sum_of(*translation_.program, read_->value, read_->parameters);
    return fmt::format(
        "{0}_Static_assert(sizeof({1}) == {2}, \"its size differs from the program's\");\n{3}\n"
        "static const yoke_parameter {4}_parameters[] = {{{5}}};\n"
        "static const yoke_function {4} = {{.name = \"{6}\", .text = {7}, .result = {8}, .parameter_count = "
        "{9}, "
        ".parameters = {4}_parameters, .{10} = {4}_loop, .cost = {11}, .is_sum = {12:d}}};\n",
        translation_.text.all(), type, read_->result.type().size(), loop, name(), parameters_, written_.name,
        as_c_string(translation_.text.all()), result_, arguments_.size(), is_operation() ? "fold" : "map",
        written_.cost, is_sum);
  }

 private:
  std::string name_of(const c_type& type) { return translation_.text.declare(type, "", read_->result); }

  std::string describe(const c_type& type, const cursor& user) {
    if (holds_a_pointer(type))
      refuse(user,
             fmt::format("the type '{}' holds a pointer, which means nothing on a device", type.spelling()));
    return fmt::format("{{\"{}\", {}, {:d}}}", name_of(type), type.size(), !type.is_record());
  }

  void add_parameter(const cursor& declared) {
    const bool is_whole = declared.type().is_pointer();
    const c_type type = is_whole ? declared.type().inner() : declared.type();
    const std::string_view access = is_whole                                  ? "whole"
                                    : declared.name() == "yoke_detail_scalar" ? "by_value"
                                    : declared.name() == "yoke_detail_index"  ? "by_index"
                                                                              : "by_element";
    parameters_ += fmt::format("{{yoke_{}, {}}}, ", access, describe(type, declared));
    const bool is_array = is_whole || access == "by_element";
    loads_ += fmt::format(fmt::runtime(is_array ? "const {0}* const a{1} = given[{1}]; "
                                                : "const {0} a{1} = *(const {0}*)given[{1}]; "),
                          name_of(type), arguments_.size());
    arguments_.push_back(fmt::format("a{}{}", arguments_.size(),
                                     access == "by_element" ? "[i]"
                                     : access == "by_index" ? " + i"
                                                            : ""));
  }

  const site* read_;
  translation translation_;
  written_function written_;
  std::string result_;
  std::string parameters_;
  std::string loads_;
  std::vector<std::string> arguments_;
};

[[noreturn]] void refuse_unread_sites(const translation_unit& unit) {
  const auto found = std::ranges::find(unit.faults(), false, &translation_unit::fault::is_in_system_header);
  throw data_error(found != unit.faults().end() ? found->message
                                                : "cc: libclang cannot read a call of a skeleton");
}

}  // namespace

std::size_t count_sites(std::string_view preprocessed) {
  constexpr std::string_view mark = "yoke_detail_site";
  std::size_t uses = 0;
  for (std::size_t at = preprocessed.find(mark); at != std::string_view::npos;
       at = preprocessed.find(mark, at + 1))
    ++uses;
  return uses / 2;  // each is declared, and cast to void
}

std::string write_sites(const sources& program, const translation_unit& unit, std::size_t count,
                        const std::string& table) {
  const std::vector<site> all = sites_in(unit);
  if (all.size() != count) refuse_unread_sites(unit);
  std::string definitions;
  std::string entries;
  std::set<std::string> defined;
  std::vector<std::string> refusals;
  std::set<std::string> causes;
  for (const site& each : all) {
    try {
      site_writer writer(program, each);
      const bool is_identity = writer.is_identity();
      if (!is_identity && defined.insert(writer.name()).second) definitions += writer.definition();
      entries += fmt::format("[{}] = {},\n", constant_text(each.number, each.number.type()),
                             is_identity ? "0" : '&' + writer.name());
    } catch (const data_error& refusal) {
      if (causes.insert(refusal.what()).second)
        refusals.push_back(fmt::format("{} (for the skeleton at {})", refusal.what(), each.result.place()));
    }
  }
  if (!refusals.empty()) throw data_error(fmt::to_string(fmt::join(refusals, "\nyoke: ")));
  return fmt::format("{}{}{}const yoke_function* const {}[] = {{\n{}}};\n", loops_text, maths_for_the_cores(),
                     definitions, table, entries);
}

}  // namespace yoke::apps::cc
