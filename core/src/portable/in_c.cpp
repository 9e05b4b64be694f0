// Writing definitions as C has them: with no namespaces, and with a pointer for each accessor.
#include "portable/in_c.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "portable/accessor_text.hpp"
#include "portable/literal.hpp"
#include "portable/parameters.hpp"
#include "portable/tokens.hpp"

namespace yoke::detail {
namespace {

// What `yoke::` and `std::` qualify has a name of its own where it differs from the plain one.
std::string without_qualifiers(std::string_view text) {
  std::string result;
  std::string path;
  const std::vector<token> tokens = tokens_of(text);
  for (auto each = tokens.begin(); each != tokens.end(); ++each) {
    const auto next =
        std::find_if(each + 1, tokens.end(), [](const token& own) { return own.kind != token::sort::blank; });
    if (each->kind == token::sort::word && !is_keyword(each->text) && next != tokens.end() &&
        next->text == "::") {
      path.append(each->text).push_back('_');
    } else if (each->kind == token::sort::word) {
      const std::string whole = std::exchange(path, "").append(each->text);
      result += whole == "yoke_min"               ? "yoke_least"
                : whole == "yoke_max"             ? "yoke_greatest"
                : whole == "std_popcount"         ? "yoke_popcount"
                : whole.starts_with("yoke_fast_") ? std::string_view(whole)
                                                  : each->text;
    } else if (each->text != "::") {
      result += each->text;
    }
  }
  return result;
}

std::string in_c(std::string_view text, const definition& from) {
  return with_the_hosts_types(without_qualifiers(text), from);
}

// The parameters get the types that the C++ compiler found.
std::string write_function(std::string_view name, const definition& function, bool checks_reads) {
  const lambda_text text(function);
  const std::span<const type_spelling> types =
      function.signature.empty() ? function.call : function.signature;
  std::string body(text.body);
  std::vector<std::string> declared;
  for (const lambda_parameter& each : text.parameters) {
    const std::string type =
        rewrite_accessor(type_name(types[declared.size() + 1]), each.name, checks_reads, body);
    declared.push_back(each.name.empty() ? fmt::format("{} yoke_unnamed_{}", type, declared.size())
                                         : fmt::format("{} {}", type, each.name));
  }
  if (declared.empty()) declared.emplace_back("void");
  return fmt::format("{}YOKE_FUNCTION {} {}({}) {}\n", line_mark_of(function), type_name(types[0]), name,
                     fmt::join(declared, ", "), in_c(body, function));
}

std::string write_structure(std::string_view name, const definition& structure) {
  return fmt::format(
      "{0}typedef struct {1} {{ {2}{4} }} {1};{0}"
      "typedef char {1}_has_the_same_size_as_on_the_host[sizeof({1}) == {3} ? 1 : -1];\n",
      line_mark_of(structure), name, in_c(structure.text, structure), structure.size,
      structure.tail == 0 ? "" : fmt::format(" YOKE_DETAIL_TAIL({})", structure.tail));
}

// Its names get a prefix, so that it can stand in one kernel beside another.
std::string write_unit(const reached_definition& unit) {
  std::string before;
  std::string after;
  std::string last;
  for (const declared_name& each : names_declared_in(unit.words)) {
    before += fmt::format("#undef {0}\n#define {0} yoke_in_{1}_{0}\n", each.name, unit.name);
    after += fmt::format("#undef {}\n", each.name);
    if (each.is_function) last = each.name;
  }
  std::vector<std::string> declared;
  std::vector<std::string> passed;
  for (const type_spelling& each : unit.defined.signature.subspan(1)) {
    passed.push_back(fmt::format("yoke_{}", passed.size()));
    declared.push_back(type_name(each) + ' ' + passed.back());
  }
  return fmt::format("{}{}{}\nYOKE_FUNCTION {} {}({}) {{ return {}({}); }}\n{}", before,
                     line_mark_of(unit.defined), in_c(unit.defined.text, unit.defined),
                     type_name(unit.defined.signature[0]), unit.name, fmt::join(declared, ", "), last,
                     fmt::join(passed, ", "), after);
}

std::string write_definition(const reached_definition& own, bool checks_reads) {
  const definition& defined = own.defined;
  switch (defined.kind) {
    case definition::form::function: return write_function(own.name, defined, checks_reads);
    case definition::form::structure: return write_structure(own.name, defined);
    case definition::form::unit: return write_unit(own);
    case definition::form::constant: {
      const std::string type = type_name(defined.type);
      return fmt::format("YOKE_DETAIL_{}({}, {}, {})\n", type == "int32_t" ? "INT" : "CONSTANT", type,
                         own.name, literal_of(defined));
    }
    case definition::form::type: return fmt::format("typedef {} {};\n", type_name(defined.call[0]), own.name);
    case definition::form::code: break;
  }
  return {};
}

}  // namespace

std::string write_in_c(const reach& needed, std::string_view kernel_text, bool checks_reads) {
  std::string renames;
  std::string definitions;
  std::string bound;
  for (const reached_definition& each : needed.all()) {
    if (each.name.empty() || (each.is_bound && !needed.declaring(each.name).empty())) continue;
    // Our names get a prefix, since each back end has built-ins such as `dot` or `norm` that they may hide.
    renames += fmt::format("#undef {0}\n#define {0} yoke_defined_{0}\n", each.name);
    (each.is_bound && each.defined.kind != definition::form::constant ? bound : definitions) +=
        write_definition(each, checks_reads);
  }
  return renames + definitions + bound + in_c(kernel_text, {}) + '\n';
}

}  // namespace yoke::detail
