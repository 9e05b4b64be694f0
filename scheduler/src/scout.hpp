// Resolving `auto` while the cores already work.
#pragma once

#include <memory>
#include <vector>

#include "engine.hpp"

namespace yoke::detail {

/// Watches the engine from a background thread. Once its work looks long enough, starts the GPUs, compiles
/// `kernels` and adds each GPU when it is ready. The engine never waits for any of that.
void send_scout(std::shared_ptr<engine> watched, std::vector<kernel> kernels);

}  // namespace yoke::detail
