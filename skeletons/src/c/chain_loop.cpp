// Sharing a few buffers among the steps, and going over the tiles.
#include "c/chain_loop.hpp"

#include <algorithm>
#include <array>

#include <yoke/skeletons/data/detail/scratch.hpp>

namespace yoke::detail::c {
namespace {

constexpr std::size_t bytes_a_buffer = 2048;
constexpr std::size_t whole_vectors = 16;  // so many elements of a number fill them
constexpr std::size_t bytes_on_the_stack = 16384;
constexpr std::size_t cache_line = 64;
constexpr std::uint64_t tiles_ahead = 2;

}  // namespace

// A step takes a buffer whose last reader came before it.
chain_loop::chain_loop(const chain& calls)
    : host_loop(tensor_shape::of({calls.root().length}), false), calls_(&calls) {
  const std::vector<chain::step>& steps = calls.steps();
  if (steps.size() < 2) return;
  std::vector<std::size_t> last_reader(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (const chain::source& from : steps[i].sources) {
      if (from.is_step) last_reader[from.number] = i;
    }
  }
  std::vector<std::size_t> busy_until;
  std::size_t widest = 1;
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
    const auto idle = std::ranges::find_if(busy_until, [&](std::size_t reader) { return reader < i; });
    const std::size_t buffer = buffer_of_.emplace_back(static_cast<std::size_t>(idle - busy_until.begin()));
    busy_until.resize(std::max(busy_until.size(), buffer + 1));
    busy_until[buffer] = last_reader[i];
    widest = std::max(widest, steps[i].made->element_size);
  }
  tile_ = std::max(bytes_a_buffer / widest / whole_vectors, std::size_t{1}) * whole_vectors;
  buffers_ = busy_until.size();
  buffer_bytes_ = (tile_ * widest + cache_line - 1) / cache_line * cache_line;
}

void chain_loop::run(const area& own, const strided_memory* /*inputs*/, const strided_memory* outputs) const {
  alignas(cache_line) std::array<std::byte, bytes_on_the_stack> on_the_stack;
  std::shared_ptr<void> on_the_heap;
  if (buffers_ * buffer_bytes_ > on_the_stack.size())
    on_the_heap = uninitialised_memory(buffers_ * buffer_bytes_, cache_line);
  std::byte* const buffers = on_the_heap ? static_cast<std::byte*>(on_the_heap.get()) : on_the_stack.data();

  const auto [rows, columns] = own.size;
  for (std::uint64_t row = 0; row < rows; ++row) {
    for (std::uint64_t done = 0, count = 0; done < columns; done += count) {
      count = std::min(tile_, columns - done);
      run_tile(own.index + row * own.pitch + done, count, buffers,
               outputs->first + (row * outputs->strides[row_slot] + done) * outputs->element_size);
    }
  }
}

// Only some steps read arrays. Each asks for a share of a later tile, so memory is busy during the others
// too.
void chain_loop::prefetch(std::uint64_t first, std::size_t step) const {
  if (first + tile_ > calls_->root().length) return;
  const std::size_t shares = calls_->steps().size();
  for (const auto& [parameter, given] : calls_->inputs()) {
    if (parameter->access != yoke_by_element) continue;
    const std::byte* const tile =
        host_elements<std::byte>(given->array->elements) + first * parameter->type.size;
    const std::size_t bytes = tile_ * parameter->type.size;
    for (std::size_t at = bytes * step / shares; at < bytes * (step + 1) / shares; at += cache_line)
      __builtin_prefetch(tile + at);
  }
}

void chain_loop::run_tile(std::uint64_t first, std::uint64_t count, std::byte* buffers,
                          std::byte* results) const {
  const auto address_of = [&](const chain::source& from) -> const void* {
    if (from.is_step) return buffers + buffer_of_[from.number] * buffer_bytes_;
    const auto& [parameter, given] = calls_->inputs()[from.number];
    if (parameter->access == yoke_by_index) return &first;
    if (parameter->access == yoke_by_value) return given->value.data();
    return host_elements<std::byte>(given->array->elements) +
           (parameter->access == yoke_whole ? 0 : first * parameter->type.size);
  };
  const std::vector<chain::step>& steps = calls_->steps();
  std::array<const void*, most_parameters> arguments{};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps.size() > 1) prefetch(first + tiles_ahead * tile_, i);
    const yoke_function& function = *steps[i].made->function;
    std::ranges::transform(std::span(steps[i].sources).first(function.parameter_count), arguments.begin(),
                           address_of);
    function.map(i + 1 < steps.size() ? buffers + buffer_of_[i] * buffer_bytes_ : results, arguments.data(),
                 count);
  }
}

}  // namespace yoke::detail::c
