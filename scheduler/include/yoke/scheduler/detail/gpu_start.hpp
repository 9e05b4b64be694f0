// When `auto` starts the GPUs, and how long that takes on this machine.
#pragma once

#include <optional>
#include <span>
#include <stop_token>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/kernel.hpp>
#include <yoke/profiler/detail/job_costs.hpp>

namespace yoke::detail {

/// Over the whole process, since many short jobs are as good a reason to start a GPU as one long one.
void count_finished_work(double seconds) noexcept;
[[nodiscard]] double seconds_of_finished_work() noexcept;

/// As `expected_gpu_startup`, with the time that earlier processes have measured.
[[nodiscard]] std::optional<double> gpu_startup_seconds();

/// As `find_gpus`, and measures the start-up. A failure is a warning.
void start_gpus(std::span<const kernel> kernels, const std::stop_token& stop,
                function_ref<bool(device)> found);

/// What is known of the machine, whatever the job.
[[nodiscard]] job_costs& machine_costs();

}  // namespace yoke::detail
