// The job's items are the pass's grains.
#include "passes/shared.hpp"

#include <algorithm>
#include <cmath>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/scheduler/detail/run_scope.hpp>
#include <yoke/scheduler/detail/scheduler.hpp>

#include "passes/cores.hpp"
#include "passes/records.hpp"

namespace yoke::detail {

void run_shared(const context& run, const pass& work, index_range part, bool explains_itself) {
  compile_for(work, run.devices);
  const auto do_part = [&](slot& own, index_range grains) {
    const device where = own.run->devices.front();
    const damage_watch watch(work);
    try {
      run_part(*own.run, work, where,
               {part.first + grains.first * work.grain,
                std::min(part.first + grains.last * work.grain, part.last)},
               run.automatic ? residence::none : residence::whole_pass);
      where.wait();
    } catch (...) {
      own.progress.is_spoilt = watch.has_spoilt_an_input();
      throw;
    }
  };
  const double elements_a_grain = elements_in(work, {0, work.grain});
  const run_scope scope({}, {any_width});
  sharing rules;
  rules.kernels = {*work.code->device_code()};
  rules.is_retryable = true;
  rules.explains_itself = explains_itself;
  rules.costs = advisor_of(*work.code).costs();
  const job_size grains(divide_up(part.size(), work.grain), elements_a_grain);
  scheduler(rules).run(grains.in_blocks_of(static_cast<std::uint64_t>(elements_a_grain),
                                           static_cast<std::uint64_t>(std::round(elements_in(work, part)))),
                       do_part);
}

}  // namespace yoke::detail
