// Calls of the user's functions, and of the C library's.
#include <algorithm>

#include <fmt/format.h>

#include "cc/function_writer.hpp"
#include "cc/library.hpp"

// NOLINTBEGIN(misc-no-recursion)
namespace yoke::apps::cc {
namespace {

constexpr std::uint64_t cost_of_exact_maths = 4;
constexpr std::uint64_t cost_of_other_maths = 30;
constexpr std::string_view built_in = "__builtin_";

written_function write_helper(translation& site, const cursor& definition,
                              const std::vector<memory>& points_into) {
  const auto found = std::ranges::find_if(site.helpers, [&](const translation::helper& each) {
    return each.definition == definition && each.parameters == points_into;
  });
  if (found != site.helpers.end()) return found->written;
  site.program->check_was_understood(definition);
  site.callers.push_back(definition);
  const std::vector<cursor> parts = definition.children();
  const cursor body = *std::ranges::find(parts, CXCursor_CompoundStmt, &cursor::kind);
  const written_function written = function_writer(site, definition.parameters(), points_into)
                                       .write(definition, definition.result_type(), body);
  site.callers.pop_back();
  return site.helpers.emplace_back(translation::helper{definition, points_into, written}).written;
}

bool is_two(const cursor& node) {
  const CXCursorKind sort = node.bare().kind();
  const std::optional<constant_value> value =
      sort == CXCursor_IntegerLiteral || sort == CXCursor_FloatingLiteral ? node.evaluate() : std::nullopt;
  return value && std::visit([](auto number) { return number == 2; }, *value);
}

}  // namespace

function_writer::code function_writer::call(const cursor& node) {
  const std::vector<cursor> parts = node.children();
  const cursor callee = parts.front().bare();
  if (callee.kind() != CXCursor_DeclRefExpr || callee.referenced().kind() != CXCursor_FunctionDecl)
    refuse(node, "calls through a pointer to a function; give the function's name");
  const std::span<const cursor> arguments = std::span(parts).subspan(1);
  const cursor declared = callee.referenced();
  const std::string name = declared.name();

  // The C library's headers define some functions, for speed or for checks.
  const std::optional<cursor> definition = site_->program->definition_of(declared);
  if (definition && !(definition->is_in_system_header() && definition->is_external()))
    return call_helper(node, *definition, arguments);
  // A program may have an `expect` or a `popcount` of its own, in another file.
  const bool is_built_in = name.starts_with(built_in);
  if (is_built_in || declared.first_declaration().is_in_system_header() || is_maths_function(name)) {
    std::optional<code> known = call_library(node, name.substr(is_built_in ? built_in.size() : 0), arguments);
    if (!known) refuse(node, fmt::format("calls '{}', which {}", name, why_not_on_devices(name)));
    return std::move(*known);
  }
  refuse(node, fmt::format("calls '{}', whose body is in none of this command's files; compile them with one "
                           "yoke cc, or define it in a header",
                           name));
}

function_writer::code function_writer::call_text(const std::string& name, std::vector<code> arguments,
                                                 std::span<const c_type> types, const cursor& where) {
  const std::string first = in_order(arguments, types, where);
  std::vector<std::string> texts;
  bool has_effects = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    texts.push_back(arguments[i].text);
    has_effects = has_effects || arguments[i].has_effects ||
                  (types[i].is_pointer_or_array() ? arguments[i].points_into == memory::own
                                                  : holds_a_pointer(types[i]));
  }
  return {.text = fmt::format("({}{}({}))", first, name, fmt::join(texts, ", ")), .has_effects = has_effects};
}

function_writer::code function_writer::call_helper(const cursor& node, const cursor& definition,
                                                   std::span<const cursor> arguments) {
  if (std::ranges::count(site_->callers, definition) != 0)
    refuse(node, fmt::format("calls '{}' recursively, and devices have no recursion; write a loop",
                             definition.name()));
  const std::vector<cursor> parameters = definition.parameters();
  if (definition.is_variadic() || parameters.size() != arguments.size())
    refuse(node, fmt::format("calls '{}', which takes another or a variable number of arguments",
                             definition.name()));
  std::vector<code> values;
  std::vector<c_type> types;
  std::vector<memory> points_into;
  for (const cursor& each : arguments) {
    const c_type& type = types.emplace_back(parameters[values.size()].type());
    const code& value = values.emplace_back(converted(each, type));
    points_into.push_back(type.is_pointer_or_array() ? value.points_into : memory::own);
  }
  const written_function helper = write_helper(*site_, definition, points_into);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = pointer_into(helper.parameters_point_into[i], values[i], arguments[i]);
  cost_ += helper.cost;
  code result = call_text(helper.name, std::move(values), types, node);
  result.points_into = helper.result_points_into;
  return result;
}

std::optional<function_writer::code> function_writer::call_library(const cursor& node, std::string name,
                                                                   std::span<const cursor> arguments) {
  const auto with_first_as = [&](std::string_view pattern) {
    code value = expression(arguments.front());
    const std::string own = temporary(arguments.front().type(), node);
    value.text = fmt::format("({} = {}, {})", own, value.text, fmt::format(fmt::runtime(pattern), own));
    cost_ += 2;
    return value;
  };
  if (name == "memcpy" || name == "memset") return call_on_bytes(node, name, arguments);
  if (name == "expect") return expression(arguments.front());
  if (name == "abs" || name == "labs" || name == "llabs") return with_first_as("{0} < 0 ? -{0} : {0}");
  if (name == "isinf_sign") return with_first_as("isinf({0}) ? ({0} < 0 ? -1 : 1) : 0");
  if ((name == "pow" || name == "powf") && is_two(arguments.back())) return with_first_as("{0} * {0}");
  if (name.starts_with("inf") || name.starts_with("huge_val") || name.starts_with("nan"))
    return node.evaluate() ? std::optional(code{constant_text(node, node.type())}) : std::nullopt;
  if (name == "popcount" || name == "popcountl" || name == "popcountll") {
    name = "yoke_popcount";
  } else if (!is_maths_function(name)) {
    return std::nullopt;
  }

  std::vector<code> values;
  std::vector<c_type> types;
  for (const cursor& each : arguments) {
    const code& value = values.emplace_back(expression(each));
    if (types.emplace_back(each.type()).is_pointer_or_array())
      check_writable({.lies_in = value.points_into}, each);
  }
  cost_ += is_costly_function(name) ? cost_of_other_maths : cost_of_exact_maths;
  code result = call_text(name, std::move(values), types, node);
  result.text = fmt::format("(({}){})", site_->text.declare(node.type(), "", node), result.text);
  return result;
}

function_writer::code function_writer::call_on_bytes(const cursor& node, const std::string& name,
                                                     std::span<const cursor> arguments) {
  std::vector<code> values;
  std::vector<c_type> types;
  for (const cursor& each : arguments) {
    values.push_back(expression(each));
    types.push_back(each.type());
  }
  check_writable({.lies_in = values.at(0).points_into}, node);
  const std::string function = bytes_function(name == "memcpy", values.at(1).points_into);
  cost_ += cost_of_exact_maths;
  code result = call_text(function, std::move(values), types, node);
  result.points_into = memory::own;
  return result;
}

// As `memcpy` from that memory, or as `memset`.
std::string function_writer::bytes_function(bool copies, memory source) {
  const std::string qualifier = site_->text.qualifier_of(source);
  return site_->text.add(
      copies ? "memcpy" : "memset",
      fmt::format("YOKE_FUNCTION void* {0}(void* to, {1} from, uint64_t size) {{\n"
                  "#ifdef YOKE_C_ON_THE_CORES\nreturn __builtin_{2}(to, from, size);\n#else\n"
                  "for (uint64_t i = 0; i < size; ++i) ((uint8_t*)to)[i] = {3};\nreturn to;\n#endif\n}}",
                  portable_text::own_name, copies ? qualifier + "void*" : "int32_t",
                  copies ? "memcpy" : "memset",
                  copies ? fmt::format("(({}uint8_t*)from)[i]", qualifier) : "(uint8_t)from"));
}

}  // namespace yoke::apps::cc
// NOLINTEND(misc-no-recursion)
