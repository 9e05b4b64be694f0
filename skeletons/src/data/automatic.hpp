// A data-parallel job under `auto`.
#pragma once

#include <optional>

#include <yoke/skeletons/data/detail/job.hpp>

namespace yoke::detail {

/// Runs it where the advisor says. If a GPU fails and the job can be done again, the cores do it.
void run_automatically(const data_job& job);

/// A running GPU that has all the inputs, if the job is large enough to be sure that it belongs there.
[[nodiscard]] std::optional<device> gpu_holding_all_of(const data_job& job);

/// Calls `attempt`, which uses that GPU. Returns false, after a warning, if the GPU failed and left the job
/// fit to be done again.
[[nodiscard]] bool try_on_gpu(const data_job& job, device gpu, function_ref<void()> attempt);

/// Tells the containers that only the host can do this job.
void note_host_only(const data_job& job);

}  // namespace yoke::detail
