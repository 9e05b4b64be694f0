// Placing the arrays, and launching passes of one block.
#include "algorithms/sorting/device_steps.hpp"

#include <algorithm>
#include <bit>

#include <yoke/core/engine/part.hpp>
#include <yoke/skeletons/algorithms/detail/source.hpp>

#include "algorithms/elements.hpp"

namespace yoke::detail {
namespace {

context on_one_device(context run, device where) {
  run.devices = {where};
  run.automatic = false;
  run.in_worker = true;
  return run;
}

}  // namespace

device_steps::device_steps(std::string_view name, const context& outer, device where)
    : run_(on_one_device(outer, where)), steps_(name, {}, run_), where_(where) {}

array_view device_steps::fresh(std::uint64_t size, std::size_t element_size) const {
  return with_room(fresh_line(size, element_size));
}

array_view device_steps::with_room(const array_view& line) const {
  array_view held =
      line.data->is_borrowed() ? fresh_line(line.shape.size(), line.data->element_size()) : line;
  static_cast<void>(held.data->replica_on(where_, held.range()));
  return held;
}

array_view device_steps::with_elements(const array_view& line) const {
  array_view held = with_room(line);
  if (held.data == line.data) return held;
  const std::shared_ptr<replica> copy = held.data->replica_on(where_, held.range());
  copy->memory.upload(run_, line.data->host(line.range()), 0);
  held.data->mark_written(copy.get(), held.range());
  return held;
}

array_view device_steps::copy_in(const array_view& line, const array_view& target) const {
  array_view copy = with_room(target);
  copy.copy_from(run_, line);
  return copy;
}

void device_steps::deliver(const array_view& place, const array_view& target) const {
  if (!target.data->is_borrowed()) {
    steps_.deliver(place, target);
    return;
  }
  const std::shared_ptr<replica> held = place.data->replica_on(where_, place.range());
  held->memory.download(run_, target.data->host(target.range()), held->bytes_of(place.range()).first);
  target.data->mark_written(nullptr, target.range());
}

std::size_t device_steps::group_size_for(const program& code) const {
  return std::bit_floor(group_size_of(*code.device_code(), where_));
}

void device_steps::launch(program& code, const launch_shape& shape, std::size_t group_size,
                          std::initializer_list<array_view> inputs, std::initializer_list<array_view> outputs,
                          prior before, std::span<const operand> of_function) const {
  const auto all_of_it = [](index_range) { return index_range{0, UINT64_MAX}; };
  const block_ranges everything = all_of_it;
  operand_list operands(of_function.begin(), of_function.end());
  for (const array_view& each : inputs) {
    if (each.data)
      operands.push_back({.use = operand_access::by_element, .array = &each, .ranges = &everything});
  }
  for (const array_view& each : outputs) {
    if (each.data)
      operands.push_back(
          {.use = operand_access::written, .array = &each, .ranges = &everything, .before = before});
  }
  run_on_device(run_,
                {.code = &code,
                 .blocks = {{1, 1}},
                 .operands = operands,
                 .checks_reads = has_captured_array(of_function),
                 .on_core = [](index_range) {},
                 .on_device = [&](const launch_piece&) { return shape; },
                 .largest_group = group_size},
                where_, {0, 1}, residence::own_part);
}

void device_steps::launch_foreign(std::initializer_list<array_view> inputs,
                                  std::initializer_list<array_view> outputs,
                                  function_ref<int(void*, std::span<void* const>)> enqueue,
                                  bool writes_inputs) const {
  std::vector<argument> arguments;
  std::vector<void*> memory;
  std::vector<std::pair<const array_view*, std::shared_ptr<replica>>> written;
  std::vector<std::shared_ptr<replica>> held;
  bool uses_the_callers_memory = false;
  const auto add = [&](const array_view& each, bool is_input) {
    memory.push_back(nullptr);
    if (!each.data) return;
    const std::shared_ptr<replica>& own = held.emplace_back(each.data->replica_on(where_, each.range()));
    uses_the_callers_memory = uses_the_callers_memory || each.data->has_home();
    if (is_input) each.data->fetch(run_, own.get(), each.range());
    const bool writes = writes_inputs || !is_input;
    arguments.push_back({.use = writes ? access::update : access::read,
                         .resident = &own->memory,
                         .touched = own->bytes_of(each.range())});
    memory.back() = static_cast<std::byte*>(own->memory.handle()) + arguments.back().touched.first;
    if (writes) written.emplace_back(&each, own);
  };
  for (const array_view& each : inputs) add(each, true);
  for (const array_view& each : outputs) add(each, false);
  detail::launch_foreign(run_, steps_.name(), where_, arguments,
                         [&](void* stream) { return enqueue(stream, memory); });
  for (const auto& [array, own] : written) array->data->mark_written(own.get(), array->range());
  if (uses_the_callers_memory) where_.wait();
}

ping_pong::ping_pong(const device_steps& on, const array_view& from, const array_view& to) : target_(to) {
  if (!from.data) return;
  current_ = on.with_elements(from);
  const bool is_a_copy = current_.data != from.data;
  buffers_ = {is_a_copy && to.data->is_borrowed() ? current_ : on.with_room(to),
              on.fresh(to.shape.size(), to.data->element_size())};
}

void ping_pong::expect(std::uint64_t passes) {
  if (current_.data && (passes % 2 == 0 || buffers_[0].coincides_with(current_)))
    std::swap(buffers_[0], buffers_[1]);
}

void ping_pong::flip() {
  current_ = buffers_[0];
  std::swap(buffers_[0], buffers_[1]);
}

void ping_pong::finish(const device_steps& on) {
  if (!current_.data || current_.coincides_with(target_)) return;
  if (current_.coincides_with(buffers_[0]) || current_.coincides_with(buffers_[1])) {
    on.deliver(current_, target_);
  } else {
    target_.copy_from(current_context(), current_);  // the input, which was in order already
  }
}

void in_halves(index_range blocks, function_ref<bool(index_range)> on_device,  // NOLINT(misc-no-recursion)
               function_ref<void(index_range)> on_core) {
  if (on_device(blocks)) return;
  if (blocks.size() == 1) {
    on_core(blocks);
    return;
  }
  const std::uint64_t middle = blocks.first + blocks.size() / 2;
  in_halves({blocks.first, middle}, on_device, on_core);
  in_halves({middle, blocks.last}, on_device, on_core);
}

array_view as_host_memory(const array_view& line) {
  return line.data ? borrow(host_address(line), line.data->element_size(), line.shape.size(), line.shape)
                   : line;
}

}  // namespace yoke::detail
