// Timing the GPUs' start-up.
#include <algorithm>
#include <atomic>
#include <exception>

#include <fmt/format.h>

#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>

namespace yoke::detail {
namespace {

constexpr double usual_startup = 0.4;  // seconds, for starting CUDA and compiling a kernel
constexpr double with_closing = 1.5;   // the process also waits at its end for the driver to close

std::atomic<double> finished_work = 0;  // NOLINT(*-avoid-non-const-global-variables)

struct machine_model {
  std::shared_ptr<job_costs> costs = costs_of({.name = "this machine"});
};

cost_curve& startups() { return machine_costs().on(host_device(), "starting a GPU").wholes; }

double remembered_startup() {
  const std::scoped_lock lock(machine_costs().mutex);
  const cost_curve::timing* known = startups().nearest(1);
  return with_closing * (known != nullptr ? known->seconds : usual_startup);
}

}  // namespace

void count_finished_work(double seconds) noexcept {
  finished_work.fetch_add(seconds, std::memory_order_relaxed);
}
double seconds_of_finished_work() noexcept { return finished_work.load(std::memory_order_relaxed); }

job_costs& machine_costs() { return *immortal<machine_model>().costs; }

std::optional<double> gpu_startup_seconds() {
  return expected_gpu_startup([] { return remembered_startup(); });
}

void start_gpus(std::span<const kernel> kernels, const std::stop_token& stop,
                function_ref<bool(device)> found) {
  const double began = seconds_now();
  bool is_first = !has_loaded_a_driver();
  try {
    find_gpus(kernels, stop, [&](device gpu) {
      if (std::exchange(is_first, false) && gpu.info().is_gpu) {
        const std::scoped_lock lock(machine_costs().mutex);
        startups().record(1, seconds_now() - began);
        machine_costs().unsaved_seconds += seconds_now() - began;
      }
      return found(gpu);
    });
  } catch (const std::exception& failure) {
    log_warning(fmt::format("auto: going on without a GPU: {}", failure.what()));
  }
}

}  // namespace yoke::detail
