// One part of a data-parallel job on one processor, with the copies that it needs.
#pragma once

#include <yoke/skeletons/data/detail/job.hpp>

namespace yoke::detail {

/// Brings the part's inputs to the host; and afterwards records that its results are there.
void prepare_on_host(const data_job& job, index_range part);
void commit_on_host(const data_job& job, index_range part);

/// Compiles the job's kernel for those that are not the host, so that an error comes before anything is
/// written.
void compile_for(const data_job& job, std::span<const device> devices);

/// Whether the device has room for its own copy of every operand.
[[nodiscard]] bool can_all_stay_on(const data_job& job, device where);

/// Containers stay on the device afterwards. Wrapped memory, and what does not fit, streams through in
/// pieces.
void run_on_device(const data_job& job, device where, index_range part);

}  // namespace yoke::detail
