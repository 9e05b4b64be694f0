// The declarations that stand ahead of a pass's kernel. engine/device_part.cpp passes the arguments to match.
#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/engine/kernel_writer.hpp>
#include <yoke/core/engine/pass.hpp>

#include "portable/library.hpp"
#include "portable/reach.hpp"
#include "portable/tokens.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view position_text =
#include "position.cl.inc"
    ;
constexpr std::string_view nvidia_text =
#include "nvidia.cl.inc"
    ;
constexpr std::string_view window_text =
#include "window.cl.inc"
    ;
constexpr std::string_view expression_text =
#include "expression.cl.inc"
    ;

// The sum of a position's coordinates, each times its stride, but for the slots in `left_out`.
std::string offset_text(std::string_view position, std::string_view strides, std::size_t rank,
                        unsigned left_out) {
  std::string sum = "0";
  for (std::size_t slot = max_rank - rank; slot < max_rank; ++slot) {
    if ((left_out >> slot & 1) == 0)
      sum += fmt::format(" + {0}.yoke_along[{2}] * {1}.yoke_along[{2}]", position, strides, slot);
  }
  return sum;
}

// Whether the functions have few branches, calls and divisions. A hundred copies of any others can take a
// compiler minutes.
bool are_light(std::span<const binding> bindings) {
  constexpr std::size_t most_marks = 4;
  constexpr std::size_t most_tokens = 400;
  std::size_t marks = 0;
  std::size_t tokens = 0;
  for (const binding& each : bindings) {
    if (each.definition().kind == definition::form::constant) continue;
    token before;
    for (const token& own : tokens_of(each.definition().text)) {
      if (own.kind == token::sort::blank) continue;
      const bool is_call = own.text == "(" && before.kind == token::sort::word && before.text != "return";
      const bool is_logical = (own.text == "&" || own.text == "|") && before.text == own.text;
      if (is_call) marks += is_inexact_function(before.text) ? most_marks + 1 : 2;
      if (is_logical || own.text == "?" || own.text == "/" || own.text == "%") ++marks;
      before = own;
      ++tokens;
    }
  }
  return marks <= most_marks && tokens <= most_tokens;
}

// OpenCL C takes no `bool` among a kernel's arguments, however deep it lies.
bool has_bool(const stored_type& type) {
  return type.structure &&
         type_mentions(type.structure->definition().call[0], *type.structure->definition().scope, "bool");
}

stored_type coordinates_type() { return {"yoke_coordinates", sizeof(coordinates)}; }

}  // namespace

stored_type pointer_to(stored_type elements) {
  elements.name = fmt::format("YOKE_GLOBAL const {}*", elements.name);
  return elements;
}

stored_type stored_class(const type_spelling& type, const source_file& scope) {
  const std::string name = alias_of(type);
  return {
      name, type.size,
      binding(name, {.kind = definition::form::type, .scope = &scope, .call = {&type, 1}, .caller = &scope})};
}

kernel_writer::kernel_writer(const kernel_tuning& tuned, std::size_t width, bool checks_reads)
    : tuned_(&tuned), width_(width), group_size_(tuned.group_size), forms_{.checks_reads = checks_reads} {}

// No function need name a structure that is only moved.
void kernel_writer::introduce(const stored_type& type) {
  if (type.structure && std::ranges::count(bindings_, type.structure->name(), &binding::name) == 0)
    bindings_.insert(bindings_.begin(), *type.structure);
  if (types_.find(type.declaration) == std::string::npos) types_ += type.declaration;
}

// Kernels name a user's structure only through an alias, which none of their variables can hide.
std::string kernel_writer::next_operand(const stored_type& type) {
  std::string number = std::to_string(operands_++);
  define_type("yoke_type_" + number, type);
  return number;
}

void kernel_writer::declare(std::string_view type, std::string_view name) {
  parameters_.declared += fmt::format(", {} {}", type, name);
  parameters_.passed += fmt::format(", {}", name);
}

kernel_writer::parameter_list kernel_writer::captures() const {
  if (captured_.passed.empty() || !forms_.checks_reads) return captured_;
  return {captured_.declared + ", YOKE_GLOBAL int64_t* yoke_fault", captured_.passed + ", yoke_fault"};
}

std::string kernel_writer::declare_array(const stored_type& type, std::string_view qualifier) {
  std::string number = next_operand(type);
  declare(fmt::format("YOKE_GLOBAL {} yoke_type_{}*", qualifier, number), "yoke_array_" + number);
  declare("uint64_t", "yoke_offset_" + number);
  return number;
}

// A stride of 0 is left out of the text, so that the compiler sees which loads are the same.
std::string kernel_writer::declare_strides(const array_view& array, std::string_view position) {
  return offset_text(position, value(coordinates_type()), array.shape.rank, array.repeating_slots());
}

void kernel_writer::define_loader(const std::string& number, std::size_t size) {
  define_pack("yoke_one_type_" + number, "yoke_type_" + number, size, "1");
  types_ += fmt::format(
      "YOKE_FUNCTION yoke_type_{0} yoke_one_{0}(YOKE_GLOBAL const yoke_type_{0}* yoke_from) {{"
      " const yoke_one_type_{0} yoke_one = *(YOKE_GLOBAL const yoke_one_type_{0}*)yoke_from; return "
      "yoke_one.yoke_elements[0]; }}\n",
      number);
}

std::string kernel_writer::element(const stored_type& type) {
  const std::string number = declare_array(type, "const");
  define_loader(number, type.size);
  define_pack("yoke_pack_type_" + number, "yoke_type_" + number, type.size, "yoke_width");
  packed_loads_ += fmt::format(
      "const yoke_pack_type_{0} yoke_pack_{0} = *(YOKE_GLOBAL const yoke_pack_type_{0}*)(YOKE_ARRAY({0}) + "
      "yoke_start); ",
      number);
  return fmt::format("YOKE_ELEMENT({})", number);
}

std::string kernel_writer::strided_element(const stored_type& type, const array_view& array) {
  shape(array.shape.rank);
  const std::string number = declare_array(type, "const");
  define_loader(number, type.size);
  std::string load =
      fmt::format("yoke_one_{0}(YOKE_ARRAY({0}) + ({1}))", number, declare_strides(array, "yoke_here"));
  const unsigned repeats = array.repeating_slots() >> 1;
  if (type.size > bytes_to_stage_ || (repeats != 0b010 && repeats != 0b100)) return load;
  bytes_to_stage_ -= type.size;
  define_macro("YOKE_UNSTAGED_" + number, load);
  const std::string arguments = fmt::format("({}, {})", number, repeats == 0b100 ? row_slot : column_slot);
  staged_ += "apply" + arguments;
  return "YOKE_STAGED" + arguments;
}

std::string kernel_writer::single(const stored_type& type) { return ranged_input(type) + "[0]"; }

std::string kernel_writer::ranged_input(const stored_type& type) {
  return fmt::format("YOKE_ARRAY({})", declare_array(type, "const"));
}

std::string kernel_writer::table_and_size(const stored_type& type) {
  const std::size_t number = operands_;
  return fmt::format("{}, yoke_size_{}", table(type), number);
}

std::string kernel_writer::table(const stored_type& type) {
  const std::string number = declare_array(type, "const");
  declare("uint64_t", "yoke_size_" + number);
  return fmt::format("YOKE_ARRAY({})", number);
}

std::string kernel_writer::whole(const stored_type& type) {
  const std::size_t number = operands_;
  std::string values = table(type);
  if (!forms_.checks_reads) return values;
  notes_ += fmt::format("yoke_index_note yoke_note_{} = {{0, 0, 0}}; ", number);
  reports_ += fmt::format("yoke_report_index(yoke_fault, yoke_note_{0}, yoke_size_{0}); ", number);
  return fmt::format("yoke_array_of((YOKE_GLOBAL const char*){1}, yoke_size_{0}, &yoke_note_{0})", number,
                     values);
}

std::string kernel_writer::value(const stored_type& type) {
  const std::string number = next_operand(type);
  const bool is_in_memory = type.size > largest_value_argument;
  if (!is_in_memory && has_bool(type)) {
    types_ += fmt::format(
        "typedef struct {{ uint8_t yoke_all[{1}]; }} yoke_raw_{0};\n"
        "YOKE_FUNCTION yoke_type_{0} yoke_from_raw_{0}(yoke_raw_{0} yoke_raw) {{ "
        "union {{ yoke_raw_{0} yoke_in; yoke_type_{0} yoke_out; }} yoke_both; yoke_both.yoke_in = yoke_raw; "
        "return yoke_both.yoke_out; }}\n",
        number, type.size);
    declare("yoke_raw_" + number, "yoke_value_" + number);
    return fmt::format("yoke_from_raw_{0}(yoke_value_{0})", number);
  }
  declare(
      fmt::format(fmt::runtime(is_in_memory ? "YOKE_GLOBAL const yoke_type_{}*" : "yoke_type_{}"), number),
      "yoke_value_" + number);
  return fmt::format("({}yoke_value_{})", is_in_memory ? "*" : "", number);
}

void kernel_writer::shape(std::size_t rank) {
  if (!shape_.empty()) return;
  shape_ = value(coordinates_type());
  rank_ = std::max<std::size_t>(rank, 1);
}

std::string kernel_writer::coordinate(const tensor_shape& extents, std::size_t slot) {
  shape(extents.rank);
  return fmt::format("yoke_here.yoke_along[{}]", slot);
}

std::string kernel_writer::number_in(const strided_layout& layout) {
  shape(layout.shape.rank);
  const std::string first = value(stored_type_of<std::uint64_t>());
  return fmt::format("({} + {})", first,
                     offset_text("yoke_here", value(coordinates_type()), layout.shape.rank, 0));
}

std::string kernel_writer::output(const stored_type& type) {
  return fmt::format("YOKE_ARRAY({})", declare_array(type, ""));
}

std::string kernel_writer::strided_output(const stored_type& type, const array_view& array) {
  shape(array.shape.rank);
  const std::string first = output(type);
  return fmt::format("{}[{}]", first, declare_strides(array, "(here)"));
}

void kernel_writer::strided_target(const stored_type& type, const array_view& array) {
  define_macro("YOKE_STORE(here, value)", fmt::format("{{ {} = value; }}", strided_output(type, array)));
}

void kernel_writer::target(const stored_type& type) {
  define_macro("YOKE_TARGET(at)", output(type) + "[at]");
  define_type("yoke_target", type);
  define_pack("yoke_target_pack", "yoke_target", type.size, "yoke_width");
}

void kernel_writer::scratch(std::string_view type) {
  declare(fmt::format("YOKE_GLOBAL {}*", type), "yoke_scratch");
}

std::string kernel_writer::call(const definition& function, const std::vector<std::string>& arguments) {
  const binding& bound = bindings_.emplace_back(fmt::format("yoke_function_{}", own_functions_++), function);
  return fmt::format("{}({})", bound.name(), fmt::join(arguments, ", "));
}

std::string kernel_writer::call_closure(const stored_type& result, const std::vector<stored_type>& parameters,
                                        function_ref<std::string()> write,
                                        const std::vector<std::string>& arguments) {
  std::string notes;
  std::string reports;
  const auto exchange_lists = [&] {
    std::swap(parameters_, captured_);
    notes.swap(notes_);
    reports.swap(reports_);
  };
  exchange_lists();
  const std::string value = write();
  exchange_lists();
  return call_text(result, parameters,
                   fmt::format("{}const $R $result = {}; {}return $result;", notes, value, reports),
                   arguments);
}

std::string kernel_writer::call_text(const stored_type& result, const std::vector<stored_type>& parameters,
                                     std::string_view body, const std::vector<std::string>& arguments) {
  introduce(result);
  std::vector<std::string> declared;
  for (const stored_type& each : parameters) {
    introduce(each);
    declared.push_back(fmt::format("{} ${}", each.name, declared.size()));
  }
  const std::string name = fmt::format("yoke_text_{}", own_functions_++);
  for (const char each : fmt::format("YOKE_FUNCTION {0} {1}({2}{3}) {{ typedef {0} $R; {4} }}\n", result.name,
                                     name, fmt::join(declared, ", "), captures().declared, body))
    each == '$' ? types_ += "yoke_own_" : types_ += each;
  return fmt::format("{}({}{})", name, fmt::join(arguments, ", "), captures().passed);
}

std::string kernel_writer::convert(scalar_type from, scalar_type to, std::string_view value) {
  using enum scalar_type::family;
  if (from.kind != floating || to.kind == floating || to.kind == boolean)
    return fmt::format("({})({})", type_name(to), value);

  const bool is_signed = to.kind == signed_integer;
  const std::size_t digits = 8 * to.bytes - (is_signed ? 1 : 0);
  const std::string beyond = fmt::format("0x1p{}f", digits);
  const std::string greatest = fmt::format("({}){}ul", type_name(to), UINT64_MAX >> (64 - digits));
  const std::string name = fmt::format("yoke_saturate_{}", own_functions_++);
  types_ += fmt::format(
      "YOKE_FUNCTION {0} {1}({2} yoke_v) {{ return yoke_v >= {3} ? {4} : yoke_v > {5} ? ({0})yoke_v : yoke_v "
      "<= {5} ? {6} : 0; }}\n",
      type_name(to), name, type_name(from), beyond, greatest, is_signed ? '-' + beyond : "0",
      is_signed ? '~' + greatest : "0");
  return fmt::format("{}({})", name, value);
}

void kernel_writer::define_type(std::string_view name, const stored_type& type) {
  introduce(type);
  types_ += fmt::format("typedef {} {};\n", type.name, name);
}

// A pack begins at a multiple of its length, so it is aligned to its size, as far as that is a power of two.
void kernel_writer::define_pack(std::string_view name, std::string_view element_type,
                                std::size_t element_size, std::string_view length) {
  const std::size_t alignment = std::size_t{1} << std::countr_zero(element_size);
  types_ += fmt::format(
      "typedef struct YOKE_DETAIL_ALIGNED({0} * {1} < {2} ? {0} * {1} : {2}) {{ {3} yoke_elements[{1}]; }} "
      "{4};\n",
      alignment, length, widest_load, element_type, name);
}

void kernel_writer::define_constant(std::string name, std::size_t value) {
  bindings_.emplace(bindings_.begin(), std::move(name), static_cast<int>(value));
}

void kernel_writer::define_macro(std::string_view head, std::string_view body) {
  types_ += fmt::format("#define {} {}\n", head, body);
}

kernel kernel_writer::build(const std::string& value, const stored_type& type, std::string_view text,
                            std::string_view name, const source_file& scope) {
  define_macro("YOKE_CAPTURES", captures().declared);
  define_macro("YOKE_CAPTURED", captures().passed);
  parameters_ = {parameters_.declared + captured_.declared, parameters_.passed + captured_.passed};
  if (forms_.checks_reads) {
    declare("YOKE_GLOBAL int64_t*", "yoke_fault");
    define_macro("YOKE_CHECKS_READS", "");
  }
  if (!windows_.empty()) define_windows();
  define_constant("yoke_width", width_);
  define_constant("yoke_first_slot", max_rank - rank_);
  define_macro("YOKE_SHAPE", shape_.empty() ? "yoke_no_shape()" : shape_);
  define_type("yoke_value", type);
  define_macro("YOKE_PARAMETERS", parameters_.declared);
  define_macro("YOKE_ARGUMENTS", parameters_.passed);
  define_macro("YOKE_PACKED_LOADS", packed_loads_);
  define_macro("YOKE_BEGIN_CHECKS", notes_);
  define_macro("YOKE_END_CHECKS", reports_);
  define_macro("YOKE_EACH_STAGED(apply)", staged_);
  define_macro("YOKE_IS_LIGHT", !is_costly_ && are_light(bindings_) ? "1" : "0");
  define_macro("YOKE_VALUE", value);
  return {fmt::format("#define yoke_group_size {}\n{}{}{}{}{}{}", group_size_, nvidia_text, position_text,
                      types_, windows_.empty() ? "" : window_text, expression_text, text),
          name,
          bindings_,
          scope,
          forms_,
          group_size_};
}

}  // namespace yoke::detail
