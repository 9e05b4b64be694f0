// Launches of a loaded kernel, from upload to download.
#pragma once

#include <cstdint>
#include <span>

#include "devices/backend.hpp"

namespace yoke::detail {

/// A user's kernel is waited for, and is not trusted to write all of an output.
enum class author : std::uint8_t { yoke, user };

/// As `launch` and `launch_checked`, but for the check of types.
void run_launch(const context& run, device_kernel& loaded, device where, const lattice& shape,
                std::span<const argument> arguments, author by);

/// As `launch_in_turn`.
void run_launches(const context& run, device_kernel& loaded, device where, const lattice& given,
                  std::span<const std::vector<argument>> turns, std::uint64_t count);

}  // namespace yoke::detail
