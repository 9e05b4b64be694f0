// Ordering a node's calls, and writing them as one function of a kernel.
#include "c/chain.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <yoke/core/detail/immortal.hpp>

namespace yoke::detail::c {
namespace {

constexpr std::size_t most_steps = 64;
constexpr std::size_t most_argument_bytes = 640;  // of OpenCL's 1,024, since a kernel has its own too
constexpr std::size_t array_argument_bytes = 24;
constexpr std::uint64_t large_array_bytes = 1 << 22;
constexpr std::size_t most_large_arrays = most_parameters;
constexpr std::uint64_t cost_of_a_load = 2;
constexpr std::uint64_t greatest_cost = 1 << 20;
constexpr std::uint64_t greatest_light_cost = 24;  // a reduction unrolls light functions a hundred times

// A stored node is not written while a pass reads it.
operand input_of(operand_access use, const node& stored) {
  return {use, &stored.elements, &immortal<write_watch>()};
}

std::string write_input(kernel_writer& writer, const yoke_parameter& parameter) {
  const stored_type type = type_on_devices(parameter.type);
  switch (parameter.access) {
    case yoke_by_element: return writer.element(type);
    case yoke_by_value: return writer.value(type);
    case yoke_whole: return writer.table(type);
    case yoke_by_index: break;
  }
  return "yoke_here.yoke_index";
}

}  // namespace

stored_type type_on_devices(const yoke_type& type) { return {type.name, type.size}; }

void declare_function(kernel_writer& writer, const yoke_function& function) {
  if (function.cost > greatest_light_cost) writer.mark_costly();
  const std::string text = fmt::format("{}\n", function.text);
  writer.define_type(fmt::format("yoke_result_of_{}", function.name),
                     {function.result.name, function.result.size, {}, text});
}

chain::chain(node& root) : root_(&root) {
  if (!root.is_stored()) add_step(root);
}

chain::source chain::add_operand(const std::shared_ptr<node>& made) {  // NOLINT(misc-no-recursion)
  auto found = std::ranges::find(steps_, made.get(), &step::made);
  if (found == steps_.end()) {
    add_step(*made);
    found = steps_.end() - 1;
    found->other_owners = made.use_count();
  }
  --found->other_owners;
  return {true, static_cast<std::size_t>(found - steps_.begin())};
}

void chain::add_step(node& made) {  // NOLINT(misc-no-recursion)
  step own{.made = &made, .cost = made.function->cost};
  for (std::size_t i = 0; i < made.arguments.size(); ++i) {
    const yoke_parameter& parameter = made.function->parameters[i];
    const call_argument& given = made.arguments[i];
    const bool is_step = given.array && !given.array->is_stored();
    const source from = own.sources.at(i) = is_step ? add_operand(given.array) : add_input(parameter, given);
    own.cost += is_step ? steps_[from.number].cost : given.array ? cost_of_a_load : 0;
  }
  own.cost = std::clamp<std::uint64_t>(own.cost, 1, greatest_cost);
  steps_.push_back(own);
}

chain::source chain::add_input(const yoke_parameter& parameter, const call_argument& given) {
  const auto found = std::ranges::find_if(inputs_, [&](const input& each) {
    return given.array && each.given->array == given.array && each.parameter->access == parameter.access &&
           std::string_view(each.parameter->type.name) == parameter.type.name;
  });
  const auto number = static_cast<std::size_t>(found - inputs_.begin());
  if (found == inputs_.end()) inputs_.push_back({&parameter, &given});
  return {false, number};
}

bool chain::is_too_long() const noexcept {
  std::size_t bytes = 0;
  std::size_t large_arrays = 0;
  for (const input& each : inputs_) {
    const node* const array = each.given->array.get();
    const std::size_t size = each.given->value.size();
    bytes += array != nullptr || size > largest_value_argument ? array_argument_bytes : size + sizeof(double);
    if (array != nullptr && array->length * array->element_size >= large_array_bytes) ++large_arrays;
  }
  return steps_.size() > most_steps || bytes > most_argument_bytes || large_arrays > most_large_arrays;
}

std::vector<std::uintptr_t> chain::form() const {
  std::vector<std::uintptr_t> numbers;
  numbers.reserve(3 * steps_.size() + 1);
  for (const step& each : steps_) {
    numbers.push_back(reinterpret_cast<std::uintptr_t>(each.made->function));
    for (const source& from : std::span(each.sources).first(each.made->arguments.size()))
      numbers.push_back(2 * from.number + (from.is_step ? 1 : 0));
  }
  return numbers;
}

operand_list chain::operands() const {
  if (steps_.empty()) return {input_of(operand_access::by_element, *root_)};
  operand_list all;
  all.reserve(inputs_.size() + 3);  // and the skeleton's own
  for (const auto& [parameter, given] : inputs_) {
    if (given->array) {
      all.push_back(
          input_of(parameter->access == yoke_whole ? operand_access::whole : operand_access::by_element,
                   *given->array));
    } else if (parameter->access == yoke_by_value) {
      all.push_back({.value = given->value});
    }
  }
  return all;
}

std::string chain::write(kernel_writer& writer, const yoke_type& result) const {
  if (steps_.empty()) return writer.element(type_on_devices(result));
  std::vector<const yoke_function*> declared;
  std::string body;
  for (std::size_t number = 0; number < steps_.size(); ++number) {
    const step& own = steps_[number];
    const yoke_function& function = *own.made->function;
    if (std::ranges::count(declared, &function) == 0)
      declare_function(writer, *declared.emplace_back(&function));
    std::vector<std::string> arguments;
    for (const source& from : std::span(own.sources).first(function.parameter_count))
      arguments.push_back(fmt::format("${}{}", from.is_step ? "step_" : "", from.number));
    body += fmt::format("const {} $step_{} = {}({}); ", function.result.name, number, function.name,
                        fmt::join(arguments, ", "));
  }
  if (steps_.back().cost > 2 * greatest_light_cost) writer.mark_costly();

  std::vector<stored_type> parameters;
  std::vector<std::string> arguments;
  for (const input& each : inputs_) {
    const stored_type type = type_on_devices(each.parameter->type);
    parameters.push_back(each.parameter->access == yoke_whole ? pointer_to(type) : type);
    arguments.push_back(write_input(writer, *each.parameter));
  }
  return writer.call_text(type_on_devices(result), parameters,
                          fmt::format("{}return $step_{};", body, steps_.size() - 1), arguments);
}

}  // namespace yoke::detail::c
