// The pool's size classes and its bound.
#include "memory_pool.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/error.hpp>

#include "counters.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t smallest_step = 256;
constexpr std::size_t classes_a_doubling = 8;
constexpr std::size_t idle_share_of_memory = 8;  // an eighth

}  // namespace

void* memory_pool::take(std::size_t bytes) {
  const std::size_t size = size_class(bytes);
  std::unique_lock lock(mutex_);
  if (auto idle = idle_.extract(size)) {
    idle_bytes_ -= size;
    return idle.mapped();
  }
  if (idle_bytes_ > device_->memory / idle_share_of_memory) release_idle();
  lock.unlock();  // pinning a few megabytes may take 20 ms, in which others take and give back
  void* fresh = nullptr;
  try {
    fresh = source_->allocate(size);
  } catch (const out_of_memory&) {
    trim();
    fresh = source_->allocate(size);
  }
  add_to_counter(&activity::bytes_reserved, size);
  return fresh;
}

void memory_pool::give_back(void* memory, std::size_t bytes) {
  const std::size_t size = size_class(bytes);
  const std::scoped_lock lock(mutex_);
  idle_.emplace(size, memory);
  idle_bytes_ += size;
}

void memory_pool::trim() {
  const std::scoped_lock lock(mutex_);
  release_idle();
}

std::size_t memory_pool::size_class(std::size_t bytes) const {
  const std::size_t step = std::max(smallest_step, std::bit_floor(bytes) / classes_a_doubling);
  return std::max(bytes, std::min(round_up(bytes, step), device_->largest_buffer));
}

void memory_pool::release_idle() {
  add_to_counter(&activity::bytes_released, std::exchange(idle_bytes_, 0));
  for (const auto& [size, memory] : std::exchange(idle_, {})) source_->release(memory);
}

}  // namespace yoke::detail
