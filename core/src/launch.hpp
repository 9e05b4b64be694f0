// One launch of a loaded kernel, from upload to download.
#pragma once

#include <span>

#include "backend.hpp"

namespace yoke::detail {

/// As `kernel::launch`.
void run_launch(program& loaded, device where, grid shape, std::span<const argument> arguments, bool wait);

}  // namespace yoke::detail
