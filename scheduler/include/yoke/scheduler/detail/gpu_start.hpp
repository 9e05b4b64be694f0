// Starting GPUs under `auto`. It is decided for the whole process, since the start-up is paid once.
#pragma once

#include <cstdint>
#include <string_view>

#include <yoke/profiler/detail/job_costs.hpp>
#include <yoke/scheduler/detail/start_policy.hpp>

namespace yoke::detail {

/// Says that a job begins. The first finds what the program's earlier runs did. `size` is 0 for a stream.
void announce_job(std::string_view key, double size);
void count_work(finished_work work);

enum class gpu_prospect : std::uint8_t { none_here, not_worth_starting, wanted };

struct gpu_outlook {
  gpu_prospect prospect = gpu_prospect::none_here;
  double speed_up = 0;  ///< As `program_work`'s, like the next.
  bool is_first_run = false;
};

/// `ahead` is the work that is known to be coming, in seconds on the cores. Once GPUs are wanted, they are
/// being started in the background.
gpu_outlook consider_gpus(double ahead);

[[nodiscard]] bool are_gpus_starting();

/// Returns when they have started, or have taken twice as long as usual.
void await_gpus();

/// What is known of the machine, whatever the job.
[[nodiscard]] job_costs& machine_costs();

}  // namespace yoke::detail
