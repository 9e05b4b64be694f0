// Host memory for containers that a stream makes and drops at every item.
#pragma once

#include <cstddef>

namespace yoke::detail {

/// As `calloc` and `free`. Blocks of the size of a picture are kept for reuse, 8 MiB of them for each core,
/// since `free` would give their pages back to the system. Faulting those in again takes ten times as long as
/// clearing them, and holds up a GPU's driver too.
[[nodiscard]] void* take_host_block(std::size_t bytes);
void give_back_host_block(void* memory) noexcept;

}  // namespace yoke::detail
