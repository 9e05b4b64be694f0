// The blocks that are kept. Nobody waits for their lock, so it cannot hang a forked child.
#include "memory/host_blocks.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <vector>

#include <malloc.h>

#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/detail/thread_pool.hpp>

// NOLINTBEGIN(*-no-malloc, *-owning-memory)
namespace yoke::detail {
namespace {

constexpr std::size_t smallest_kept_block = std::size_t{256} << 10;
constexpr std::size_t largest_kept_block = std::size_t{32} << 20;
constexpr std::size_t kept_bytes_a_core = std::size_t{8} << 20;

struct kept_blocks {
  kept_blocks() { oldest_first.reserve(most_bytes / smallest_kept_block + 1); }

  std::mutex mutex;
  std::size_t most_bytes = kept_bytes_a_core * core_count();
  std::size_t bytes = 0;
  std::vector<void*> oldest_first;
};

bool is_worth_keeping(std::size_t bytes) {
  return bytes >= smallest_kept_block && bytes <= largest_kept_block;
}

void* kept_block_of(std::size_t bytes) {
  auto& kept = immortal<kept_blocks>();
  const std::unique_lock lock(kept.mutex, std::try_to_lock);
  if (!lock) return nullptr;
  const auto fits = [=](void* each) {
    return malloc_usable_size(each) - bytes < bytes / 8;
  };  // or wraps round
  const auto found = std::ranges::find_if(kept.oldest_first, fits);
  if (found == kept.oldest_first.end()) return nullptr;
  void* const memory = *found;
  kept.oldest_first.erase(found);
  kept.bytes -= malloc_usable_size(memory);
  return memory;
}

}  // namespace

void* take_host_block(std::size_t bytes) {
  void* const memory = is_worth_keeping(bytes) ? kept_block_of(bytes) : nullptr;
  return memory != nullptr ? std::memset(memory, 0, bytes) : std::calloc(bytes, 1);
}

// NOLINTNEXTLINE(bugprone-exception-escape): taking such a block made the list, with room for all
void give_back_host_block(void* memory) noexcept {
  const std::size_t bytes = malloc_usable_size(memory);
  std::unique_lock<std::mutex> lock;
  if (is_worth_keeping(bytes)) lock = std::unique_lock(immortal<kept_blocks>().mutex, std::try_to_lock);
  if (!lock) {
    std::free(memory);
    return;
  }
  auto& kept = immortal<kept_blocks>();
  kept.oldest_first.push_back(memory);
  for (kept.bytes += bytes; kept.bytes > kept.most_bytes;
       kept.oldest_first.erase(kept.oldest_first.begin())) {
    kept.bytes -= malloc_usable_size(kept.oldest_first.front());
    std::free(kept.oldest_first.front());
  }
}

}  // namespace yoke::detail
// NOLINTEND(*-no-malloc, *-owning-memory)
