// One part of a data-parallel job on one processor, with the copies that it needs.
#pragma once

#include <yoke/skeletons/data/detail/job.hpp>

namespace yoke::detail {

/// Brings the part's inputs to the host; and afterwards records that its results are there.
void prepare_on_host(const data_job& job, index_range part);
void commit_on_host(const data_job& job, index_range part);

/// Containers stay on the device afterwards. Wrapped memory, and what does not fit, streams through in
/// pieces.
void run_on_device(const data_job& job, device where, index_range part);

}  // namespace yoke::detail
