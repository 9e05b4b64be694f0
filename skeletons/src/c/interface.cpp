// The functions of <yoke/c.h>: checking their arguments, and turning exceptions into messages.
#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <new>

#include <fmt/format.h>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/vectorized.hpp>

#include "c/passes.hpp"

struct yoke_array {
  std::shared_ptr<yoke::detail::c::node> value;
};

namespace yoke::detail::c {
namespace {

// It takes no memory when there is none, and has no destructor to run while its thread exits.
thread_local std::array<char, 4096> last_error{};  // NOLINT(*-avoid-non-const-global-variables)

// Arrays share nodes, and a read may store one.
struct interface_lock : std::mutex {};

int fail(std::string_view message) noexcept {
  last_error.at(message.copy(last_error.data(), last_error.size() - 1)) = '\0';
  return 1;
}

template <class Work>
int attempt(const Work& work) noexcept {
  try {
    const std::scoped_lock lock(immortal<interface_lock>());
    work();
    return 0;
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory");
  } catch (const std::exception& failure) {
    return fail(failure.what());
  } catch (...) {
    return fail("a function's loop threw an exception");
  }
}

template <class T>
T* present(T* pointer, std::string_view what) {
  if (pointer == nullptr) throw argument_error(fmt::format("{} is null", what));
  return pointer;
}

const std::shared_ptr<node>& value_of(const yoke_array* array) { return present(array, "the array")->value; }

void check_element_size(const node& array, const yoke_type& wanted) {
  if (array.element_size != wanted.size)
    throw argument_error(fmt::format("the array's elements have {} bytes, and the function takes {}",
                                     array.element_size, wanted.size));
}

index_range checked_range(const node& array, std::uint64_t first, std::uint64_t count) {
  if (first > array.length || count > array.length - first)
    throw argument_error(fmt::format("{} elements from the index {} are out of range for {} elements", count,
                                     first, array.length));
  return {first, first + count};
}

void assign(yoke_array** target, std::shared_ptr<node> value) {
  if (*present(target, "the target") == nullptr) *target = new yoke_array;  // NOLINT(*-owning-memory)
  (*target)->value = std::move(value);
}

// A target's memory serves its next value if nothing else can read it, which spares a loop its page faults.
array_view reusable_memory(yoke_array** target, const node& next) {
  if (*present(target, "the target") == nullptr) return {};
  const std::shared_ptr<node>& old = (*target)->value;
  const bool fits = old->length == next.length && old->element_size == next.element_size;
  return fits && old.use_count() == 1 ? old->elements : array_view();
}

void write_elements(const node& target, index_range range, const void* elements) {
  if (range.empty()) return;
  storage& data = *target.elements.data;
  data.begin_access("yoke_write", range, access::overwrite);
  const std::span<std::byte> place = data.host(range);
  std::memcpy(place.data(), elements, place.size());
  data.mark_written(nullptr, range);
}

call_argument argument_from(const yoke_parameter& parameter, const void* operand, std::uint64_t length) {
  if (parameter.access == yoke_by_index) return {};
  if (parameter.access == yoke_by_value) {
    const auto* const bytes = static_cast<const std::byte*>(present(operand, "a value"));
    return {.value = {bytes, bytes + parameter.type.size}};
  }
  const std::shared_ptr<node>& array = value_of(static_cast<const yoke_array*>(operand));
  check_element_size(*array, parameter.type);
  if (parameter.access == yoke_whole) {
    store(*array);
  } else if (array->length != length) {
    throw argument_error(fmt::format("the arrays have unequal lengths, {} and {}", length, array->length));
  }
  return {array};
}

void copy_in(const void* elements, std::uint64_t length, std::size_t element_size, yoke_array** target) {
  if (element_size == 0) throw argument_error("an element has no bytes");
  if (length != 0) present(elements, "the memory");
  auto made = std::make_shared<node>(node{length, element_size});
  made->elements = reusable_memory(target, *made);
  if (!made->elements.data) made->elements = array_view::fresh(tensor_shape::of({length}), element_size);
  write_elements(*made, {0, length}, elements);
  assign(target, std::move(made));
}

void map_later(const yoke_function& function, const void* const* operands, std::uint64_t length,
               yoke_array** target) {
  if (function.parameter_count == 0 || function.parameter_count > most_parameters || function.map == nullptr)
    throw argument_error(fmt::format("the function needs a loop, and 1 to {} parameters", most_parameters));
  auto made = std::make_shared<node>(node{length, function.result.size, {}, &function});
  made->arguments.reserve(function.parameter_count);
  for (const yoke_parameter& each : parameters_of(function))
    made->arguments.push_back(argument_from(each, operands[made->arguments.size()], length));
  shorten(*made);
  made->elements = reusable_memory(target, *made);
  assign(target, std::move(made));
}

// A loop that reads one element at a time would otherwise wait for a device at each.
index_range blocks_around(const node& array, index_range range) {
  constexpr std::uint64_t block_bytes = 65536;
  const std::uint64_t block = std::max<std::uint64_t>(block_bytes / array.element_size, 1);
  return {range.first / block * block, std::min(array.length, (range.last + block - 1) / block * block)};
}

void read_elements(node& source, index_range range, void* elements) {
  if (range.empty()) return;
  present(elements, "the memory");
  store(source);
  storage& data = *source.elements.data;
  const index_range fetched = blocks_around(source, range);
  data.begin_access("yoke_read", fetched, access::read);
  data.fetch(current_context(), nullptr, fetched);
  const std::span<const std::byte> place = data.host(range);
  std::memcpy(elements, place.data(), place.size());
}

// Calls that have not run yet, and other references, keep the old elements.
void make_sole_owner(std::shared_ptr<node>& value) {
  store(*value);
  if (value.use_count() == 1) return;
  auto copy = std::make_shared<node>(
      node{value->length, value->element_size, value->elements.successor(value->elements.shape)});
  copy->elements.copy_from(current_context(), value->elements);
  value = std::move(copy);
}

}  // namespace
}  // namespace yoke::detail::c

using namespace yoke::detail::c;  // NOLINT(google-build-using-namespace): C has no namespaces

int yoke_from_memory(const void* elements, uint64_t length, size_t element_size, yoke_array** target) {
  return attempt([&] { copy_in(elements, length, element_size, target); });
}

int yoke_share(const yoke_array* source, yoke_array** target) {
  return attempt([&] { assign(target, value_of(source)); });
}

int yoke_map(const yoke_function* function, const void* const* operands, uint64_t length,
             yoke_array** target) {
  return attempt([&] {
    map_later(*present(function, "the function"), present(operands, "the operands"), length, target);
  });
}

int yoke_reduce(const yoke_function* operation, const yoke_array* source, void* total) {
  return attempt([&] {
    node& array = *value_of(source);
    if (present(operation, "the operation")->fold == nullptr)
      throw yoke::argument_error("the operation has no loop that folds");
    check_element_size(array, operation->result);
    if (array.length != 0) reduce_node(array, *operation, present(total, "the total"));
  });
}

int yoke_read(const yoke_array* source, uint64_t first, uint64_t count, void* elements) {
  return attempt([&] {
    node& array = *value_of(source);
    read_elements(array, checked_range(array, first, count), elements);
  });
}

int yoke_write(yoke_array* target, uint64_t first, uint64_t count, const void* elements) {
  return attempt([&] {
    const yoke::index_range range = checked_range(*value_of(target), first, count);
    if (range.empty()) return;
    present(elements, "the memory");
    make_sole_owner(target->value);
    write_elements(*target->value, range, elements);
  });
}

void yoke_release(yoke_array* array) {
  attempt([&] { delete array; });  // NOLINT(*-owning-memory)
}

const char* yoke_last_error() { return last_error.data(); }

yoke_activity yoke_counters() {
  yoke_activity counted{};
  attempt([&] { counted = activity_so_far(); });
  return counted;
}

int yoke_instruction_set() { return static_cast<int>(yoke::detail::best_instruction_set()); }

int yoke_has_alternating_fma(const void* function) {
  return yoke::detail::has_alternating_fma(function) ? 1 : 0;
}
