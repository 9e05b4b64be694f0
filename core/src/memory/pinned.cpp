// Which device pins a block, and getting the block back to its pool.
#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <new>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/pinned.hpp>

#include "devices/processor.hpp"
#include "memory/landing.hpp"

namespace yoke::detail {
namespace {

constexpr std::align_val_t ordinary_alignment{256};

constexpr std::size_t smallest_landing = std::size_t{256} << 10;
constexpr std::size_t most_landing_bytes = std::size_t{256}
                                           << 20;  // so a program that keeps its results pins no more

struct pinned_block {
  memory_pool* pool;
  std::unique_ptr<memory_block> memory;
  std::size_t bytes;
};

struct pinned_blocks {
  std::mutex mutex;
  std::map<void*, pinned_block> taken;
  std::atomic<std::size_t> landing_bytes = 0;
};

void* take_from(memory_pool& pool, std::size_t bytes) {
  std::unique_ptr<memory_block> block = pool.take(bytes);
  void* const memory = block->handle();
  auto& blocks = immortal<pinned_blocks>();
  const std::scoped_lock lock(blocks.mutex);
  blocks.taken.try_emplace(memory, pinned_block{&pool, std::move(block), bytes});
  return memory;
}

// Returns its size, or 0 if it is not pinned.
std::size_t give_back_to_pool(void* memory) {
  auto& blocks = immortal<pinned_blocks>();
  const std::scoped_lock lock(blocks.mutex);
  const auto pinned = blocks.taken.extract(memory);
  if (!pinned) return 0;
  auto& [pool, block, bytes] = pinned.mapped();
  pool->give_back(std::move(block), bytes);
  return bytes;
}

// Under `auto` the card is one that this process would use, and that can be started.
memory_pool* pinning_pool() {
  const context& where = current_context();
  for (const device each : where.automatic ? listing_of(backend::cuda).devices : where.devices) {
    if (each.info().backend == backend::cuda &&
        (where.automatic ? start_if_usable(each) : !each.processor().is_lost()))
      return &each.processor().pinned_memory();
  }
  return nullptr;
}

}  // namespace

void* take_pinned(std::size_t bytes) {
  memory_pool* const pool = bytes >= smallest_pinned_copy ? pinning_pool() : nullptr;
  return pool != nullptr ? take_from(*pool, bytes) : operator new(bytes, ordinary_alignment);
}

// NOLINTNEXTLINE(bugprone-exception-escape): the host would have no room for a map's node
void give_back_pinned(void* memory) noexcept {
  if (give_back_to_pool(memory) == 0) operator delete(memory, ordinary_alignment);
}

void* try_take_landing(device from, std::size_t bytes) try {
  std::atomic<std::size_t>& held = immortal<pinned_blocks>().landing_bytes;
  if (from.info().backend != backend::cuda || bytes < smallest_landing || held + bytes > most_landing_bytes)
    return nullptr;
  void* const memory = take_from(from.processor().pinned_memory(), bytes);
  held += bytes;
  return memory;
} catch (const device_error&) {
  return nullptr;
}

// NOLINTNEXTLINE(bugprone-exception-escape): as above
void give_back_landing(void* memory) noexcept {
  immortal<pinned_blocks>().landing_bytes -= give_back_to_pool(memory);
}

bool is_pinned_for(device where, std::span<const std::byte> memory) {
  return memory.size() >= smallest_pinned_copy && where.processor().own_channel().reaches(memory);
}

}  // namespace yoke::detail
