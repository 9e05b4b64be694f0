// Pinned memory for the containers that a stream downloads, one after another.
#pragma once

#include <cstddef>

#include <yoke/core/device.hpp>

namespace yoke::detail {

/// Null unless that device pins memory, the size is worth it, and such blocks hold little so far. It is not
/// cleared.
[[nodiscard]] void* try_take_landing(device from, std::size_t bytes);

void give_back_landing(void* memory) noexcept;

}  // namespace yoke::detail
