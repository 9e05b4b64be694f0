// A data-parallel job on several processors at once, through the engine of `hyb_cluster`.
#pragma once

#include <yoke/skeletons/data/detail/job.hpp>

namespace yoke::detail {

/// `part` begins at a multiple of the cores' grain. Under `auto` the data stays on the host, and streams
/// through the GPUs.
void run_together(const data_job& job, index_range part);

}  // namespace yoke::detail
