// A function's expressions. Each text can stand as any operand.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "cc/function_writer.hpp"

// NOLINTBEGIN(misc-no-recursion)
namespace yoke::apps::cc {
namespace {

constexpr std::uint64_t cost_of_a_division = 8;

bool is_zero(const cursor& node) {
  const std::optional<constant_value> value = node.evaluate();
  return value && std::visit([](auto number) { return number == 0; }, *value);
}

// Of a structure or a union.
bool is_object(const cursor& node) {
  const CXCursorKind sort = node.bare().kind();
  return sort != CXCursor_CallExpr && sort != CXCursor_BinaryOperator &&
         sort != CXCursor_ConditionalOperator && sort != CXCursor_StmtExpr;
}

}  // namespace

function_writer::code function_writer::expression(const cursor& node) {
  switch (node.kind()) {
    case CXCursor_ParenExpr: return expression(node.children().front());
    case CXCursor_DeclRefExpr: return named(node);
    case CXCursor_MemberRefExpr: return member(node);
    case CXCursor_ArraySubscriptExpr: return element(node);
    case CXCursor_UnaryOperator: return unary(node);
    case CXCursor_BinaryOperator: return node.operator_spelling() == "=" ? assignment(node) : binary(node);
    case CXCursor_CompoundAssignOperator: return assignment(node);
    case CXCursor_ConditionalOperator: return choice(node);
    case CXCursor_CompoundLiteralExpr: return compound_literal(node);
    case CXCursor_CallExpr: return call(node);
    case CXCursor_CStyleCastExpr: return converted(node.children().back(), node.type());
    case CXCursor_StringLiteral: return {site_->text.add_constant(node), memory::constant, memory::constant};
    case CXCursor_StmtExpr: return {.text = statement_expression(node), .has_effects = true};
    default:
      if (node.is_implicit_cast()) return converted(node.children().front(), node.type());
      return {constant_text(node, node.type())};
  }
}

// The C library writes constants such as DBL_MAX as a `long double` with a cast.
function_writer::code function_writer::converted(const cursor& node, const c_type& type) {
  const c_type from = node.type();
  if (from.kind() == CXType_LongDouble && type.kind() == CXType_Double && node.evaluate())
    return {constant_text(node, type)};
  if (type.is_pointer_or_array() && !from.is_pointer_or_array() && is_zero(node)) return {"0"};
  return converted(expression(node), from, type, node);
}

function_writer::code function_writer::converted(code value, const c_type& from, const c_type& to,
                                                 const cursor& where) {
  portable_text& text = site_->text;
  if (to.kind() == CXType_Bool && from.kind() != CXType_Bool) {
    value.text = fmt::format("((uint8_t)({} != 0))", value.text);
  } else if (to.kind() == CXType_Void) {
    value.text = fmt::format("((void){})", value.text);
  } else if (from.is_pointer_or_array() != to.is_pointer_or_array()) {
    refuse(where, "converts between a pointer and a number, which differs from device to device");
  } else if (to.is_pointer_or_array()) {
    const auto pointer_to = [&](const c_type& type) {
      return text.declare_value(type, "", where, value.points_into);
    };
    if (value.text != "0" && pointer_to(from) != pointer_to(to))
      value.text = fmt::format("(({}){})", pointer_to(to), value.text);
  } else if (const std::string name = text.declare(to, "", where); name != text.declare(from, "", where)) {
    value.text = fmt::format("(({}){})", name, value.text);
  }
  return value;
}

// A pointer in an object points to a call's own variables, unless it is a variable itself.
function_writer::code function_writer::object(std::string text, memory lies_in, const c_type& type,
                                              bool has_effects) {
  return {std::move(text), lies_in, type.is_array() ? lies_in : memory::own, has_effects};
}

function_writer::code function_writer::named(const cursor& node) {
  const cursor declared = node.referenced();
  if (declared.kind() == CXCursor_EnumConstantDecl) return {constant_text(node, node.type())};
  if (declared.kind() == CXCursor_FunctionDecl)
    refuse(node, fmt::format("takes the address of the function '{}'; call it by its name", node.name()));
  if (const auto own = std::ranges::find(variables_, declared, &variable::declared); own != variables_.end())
    return {own->name, memory::own, own->is_pointer ? own->points_into : memory::own};
  if (!declared.has_static_storage())
    refuse(node,
           fmt::format(
               "uses '{}', a variable of the function that calls the skeleton; give it to mapls or maprs",
               node.name()));

  const std::optional<cursor> definition = site_->program->definition_of(declared);
  if (!definition)
    refuse(node, fmt::format("uses the global variable '{}', whose value is in none of this command's files",
                             node.name()));
  if (const std::optional<std::string> cause = site_->program->why_it_may_change(*definition))
    refuse(node,
           fmt::format("uses the {} variable '{}', which {}; make it const, or give it to mapls or maprs",
                       definition->is_external() ? "global" : "static", node.name(), *cause));
  site_->program->check_was_understood(*definition);
  return object(site_->text.add_constant(*definition), memory::constant, definition->type(), false);
}

function_writer::code function_writer::member(const cursor& node) {
  const cursor base = node.children().front();
  code whole = expression(base);
  const bool is_arrow = base.type().is_pointer_or_array();
  // In OpenCL C, an array in a value that is no object lies in no memory, and so has no address.
  if (!is_arrow && node.type().is_aggregate() && !is_object(base))
    whole.text = fmt::format("(*({0} = {1}, &{0}))", temporary(base.type(), node), whole.text);
  const c_type record = is_arrow ? base.type().inner() : base.type();
  return object(fmt::format("({}{}){}", is_arrow ? "*" : "", whole.text,
                            selector_of(record, path_to_field(record, node.referenced()))),
                is_arrow ? whole.points_into : whole.lies_in, node.type(), whole.has_effects);
}

function_writer::code function_writer::element(const cursor& node) {
  std::vector<cursor> parts = node.children();
  if (!parts[0].type().is_pointer_or_array()) std::swap(parts[0], parts[1]);
  std::array operands{expression(parts[0]), expression(parts[1])};
  const std::string first = in_order(operands, std::array{parts[0].type(), parts[1].type()}, node);
  ++cost_;
  const std::string text = first.empty()
                               ? fmt::format("{}[{}]", operands[0].text, operands[1].text)
                               : fmt::format("(*({}{} + {}))", first, operands[0].text, operands[1].text);
  return object(text, operands[0].points_into, node.type(), !first.empty());
}

void function_writer::check_writable(const code& target, const cursor& where) {
  if (target.lies_in == memory::array) refuse(where, "writes to an array that every element's call reads");
  if (target.lies_in == memory::constant) refuse(where, "writes to a constant");
}

function_writer::code function_writer::unary(const cursor& node) {
  const cursor operand = node.children().front();
  const CXUnaryOperatorKind sort = node.unary_operator();
  if (sort == CXUnaryOperator_Extension) return expression(operand);
  if (sort == CXUnaryOperator_Real || sort == CXUnaryOperator_Imag) refuse(node, "uses complex numbers");
  code value = sort == CXUnaryOperator_LNot ? condition(operand) : expression(operand);
  const bool is_after = sort == CXUnaryOperator_PostInc || sort == CXUnaryOperator_PostDec;
  const std::string sign = node.operator_spelling();
  const std::string text =
      is_after ? fmt::format("({}{})", value.text, sign) : fmt::format("({}{})", sign, value.text);
  if (sort == CXUnaryOperator_Deref) return object(text, value.points_into, node.type(), value.has_effects);
  if (sort == CXUnaryOperator_AddrOf) {
    const auto own = std::ranges::find(variables_, value.text, &variable::name);
    if (own != variables_.end() && own->is_pointer) unite(own->points_into, memory::own, node);
    return {text, memory::own, value.lies_in, value.has_effects};
  }
  ++cost_;
  if (sign == "++" || sign == "--") {
    check_writable(value, node);
    if (operand.type().kind() == CXType_Bool) refuse(node, "counts in a _Bool; assign to it instead");
    value.has_effects = true;
  }
  return {text, memory::own, value.points_into, value.has_effects};
}

// If an operand has side effects, this returns assignments that compute all but the last in their order, and
// puts temporaries in their places.
std::string function_writer::in_order(std::span<code> operands, std::span<const c_type> types,
                                      const cursor& where) {
  std::string assignments;
  if (std::ranges::none_of(operands, &code::has_effects)) return assignments;
  for (std::size_t i = 0; i + 1 < operands.size(); ++i) {
    if (operands[i].text == "0") continue;
    const std::string name = temporary(types[i], where, operands[i].points_into);
    assignments += fmt::format("{} = {}, ", name, std::exchange(operands[i].text, name));
  }
  return assignments;
}

// OpenCL C takes no floating-point condition.
function_writer::code function_writer::condition(const cursor& node) {
  code value = expression(node);
  if (node.type().is_real()) value.text = fmt::format("({} != 0)", value.text);
  return value;
}

function_writer::code function_writer::binary(const cursor& node) {
  const std::vector<cursor> parts = node.children();
  const std::string sign = node.operator_spelling();
  const bool is_logical = sign == "&&" || sign == "||";
  std::array operands{is_logical ? condition(parts[0]) : expression(parts[0]),
                      is_logical ? condition(parts[1]) : expression(parts[1])};
  const bool has_effects = operands[0].has_effects || operands[1].has_effects;
  cost_ += sign == "/" || sign == "%" ? cost_of_a_division : 1;
  const bool is_from_left = sign != "," && parts[0].type().is_pointer_or_array();
  memory points_into = operands[is_from_left ? 0 : 1].points_into;
  if (is_from_left && !is_logical && parts[1].type().is_pointer_or_array()) {
    unite(points_into, operands[1].points_into, node);
    for (std::size_t i = 0; i < operands.size(); ++i)
      operands.at(i) = pointer_into(points_into, operands.at(i), parts[i]);
  }
  const std::string first =
      is_logical || sign == "," ? "" : in_order(operands, std::array{parts[0].type(), parts[1].type()}, node);
  return {fmt::format("({}{} {} {})", first, operands[0].text, sign, operands[1].text), memory::own,
          points_into, has_effects};
}

// A value with side effects is computed before its target is read.
function_writer::code function_writer::assignment(const cursor& node) {
  const std::vector<cursor> parts = node.children();
  const std::string sign = node.operator_spelling();
  const code target = expression(parts[0]);
  check_writable(target, node);
  std::array operands{expression(parts[1]), target};
  memory points_into = target.points_into;
  if (parts[1].type().is_pointer_or_array()) {
    unite(points_into, operands[0].points_into, node);
    operands[0] = pointer_into(points_into, operands[0], parts[1]);
    if (const cursor name = parts[0].bare(); name.kind() == CXCursor_DeclRefExpr)
      variable_for(name.referenced()).points_into = points_into;
  }
  const std::string first = in_order(operands, std::array{parts[1].type()}, node);
  cost_ += sign == "/=" || sign == "%=" ? cost_of_a_division : 1;
  if (parts[0].type().kind() != CXType_Bool || sign == "=")
    return {fmt::format("({}{} {} {})", first, target.text, sign, operands[0].text), memory::own, points_into,
            true};
  if (target.has_effects) refuse(node, "updates a _Bool that it finds by a side effect; use two statements");
  return {.text = fmt::format("({0}{1} = ({1} {2} {3}) != 0)", first, target.text,
                              sign.substr(0, sign.size() - 1), operands[0].text),
          .has_effects = true};
}

function_writer::code function_writer::choice(const cursor& node) {
  const std::vector<cursor> parts = node.children();
  const code test = condition(parts[0]);
  const code yes = expression(parts[1]);
  const code no = expression(parts[2]);
  memory points_into = yes.points_into;
  if (node.type().is_pointer_or_array()) unite(points_into, no.points_into, node);
  ++cost_;
  return {fmt::format("({} ? {} : {})", test.text, pointer_into(points_into, yes, parts[1]).text,
                      pointer_into(points_into, no, parts[2]).text),
          memory::own, points_into, test.has_effects || yes.has_effects || no.has_effects};
}

function_writer::code function_writer::compound_literal(const cursor& node) {
  const std::string name = fmt::format("t{}", temporary_count_++);
  temporaries_ += site_->text.declare(node.type(), name, node) + ";\n";
  const std::vector<std::string> assignments = initialise(name, node.type(), node.children().back());
  return object(fmt::format("(*({}, &{}))", fmt::join(assignments, ", "), name), memory::own, node.type(),
                true);
}

}  // namespace yoke::apps::cc
// NOLINTEND(misc-no-recursion)
