// A pass as a crew's job, whose items are grains.
#include "data/together.hpp"

#include <algorithm>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/placement.hpp>
#include <yoke/scheduler/detail/crew.hpp>
#include <yoke/skeletons/stream/detail/run_scope.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

#include "data/cores.hpp"
#include "data/kinds.hpp"
#include "data/parts.hpp"

namespace yoke::detail {

void run_together(const data_job& job, index_range part) {
  compile_for(job, current_context().devices);
  data_job shared = job;
  shared.stays_on_host = current_context().automatic;
  const std::uint64_t grain = grain_on_cores(job);
  const auto do_part = [&](seat& own, index_range grains) {
    const damage_watch watch(job);
    try {
      run_part(shared, this_device(),
               {part.first + grains.first * grain, std::min(part.first + grains.last * grain, part.last)});
      this_device().wait();
    } catch (...) {
      own.progress.is_spoilt = watch.has_spoilt_an_input();
      throw;
    }
  };
  const run_scope scope({}, any_width);
  crew({.kernels = {*job.device_kernel},
        .is_retryable = true,
        .grain = grain,
        .costs = advisor_of(job).costs()})
      .run({divide_up(part.size(), grain), static_cast<double>(grain)}, do_part);
}

}  // namespace yoke::detail
