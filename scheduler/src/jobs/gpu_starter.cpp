// The GPU starter's loop.
#include "jobs/gpu_starter.hpp"

#include <chrono>
#include <utility>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/core_reservation.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>

#include "start/compilers.hpp"

namespace yoke::detail {
namespace {

constexpr std::chrono::milliseconds between_looks(5);

bool await_long_work(executor& watched, const std::stop_token& stop) {
  while (const std::optional<job_progress> progress = watched.await_work(stop)) {
    const gpu_prospect prospect = consider_gpus(progress->ahead()).prospect;
    if (prospect != gpu_prospect::not_worth_starting) return prospect == gpu_prospect::wanted;
    sleep_unless_stopped(between_looks, stop);
  }
  return false;
}

}  // namespace

void start_gpus_when_worthwhile(std::shared_ptr<executor> watched, std::vector<kernel> kernels) {
  in_background([watched = std::move(watched), kernels = std::move(kernels)](const std::stop_token& stop) {
    if (!await_long_work(*watched, stop)) return;
    const core_reservation own_core;
    make_gpus_ready(kernels, stop, [&](device gpu) { return watched->add_gpu(gpu); });
  });
}

}  // namespace yoke::detail
