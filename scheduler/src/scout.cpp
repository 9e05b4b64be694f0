// The scout's loop.
#include "scout.hpp"

#include <chrono>
#include <exception>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/detail/log.hpp>

namespace yoke::detail {
namespace {

constexpr std::chrono::milliseconds between_looks(5);

bool await_long_work(engine& watched, const std::stop_token& stop) {
  while (const std::optional<cpu_progress> progress = watched.await_work(stop)) {
    const std::optional<double> startup = expected_gpu_startup();
    if (!startup) return false;
    if (gpu_is_worth_starting(*progress, *startup)) {
      log_debug(fmt::format("auto: looking for GPUs after {:.3f} s of work", progress->seconds));
      return true;
    }
    sleep_unless_stopped(between_looks, stop);
  }
  return false;
}

}  // namespace

void send_scout(std::shared_ptr<engine> watched, std::vector<kernel> kernels, std::size_t most) {
  if (!expected_gpu_startup()) return;
  in_background(
      [watched = std::move(watched), kernels = std::move(kernels), most](const std::stop_token& stop) {
        try {
          if (!await_long_work(*watched, stop)) return;
          std::size_t added = 0;
          find_gpus(kernels, stop, [&](device gpu) { return watched->add_gpu(gpu) && ++added < most; });
        } catch (const std::exception& failure) {
          log_warning(fmt::format("auto: going on without a GPU: {}", failure.what()));
        }
      });
}

}  // namespace yoke::detail
