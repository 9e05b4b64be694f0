// A pass on several processors at once, as a job of the scheduler that hybrid skeletons use.
#pragma once

#include <yoke/core/detail/context.hpp>
#include <yoke/core/engine/pass.hpp>

namespace yoke::detail {

/// `part` begins at a multiple of the grain. Under `auto` the data stays on the host, and streams through the
/// GPUs.
void run_shared(const context& run, const pass& work, index_range part, bool explains_itself = true);

}  // namespace yoke::detail
