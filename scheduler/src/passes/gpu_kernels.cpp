// Which passes matter, and when one waits for the start.
#include "passes/gpu_kernels.hpp"

#include <algorithm>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>

#include "passes/operand_bytes.hpp"
#include "start/compilers.hpp"

namespace yoke::detail {
namespace {

constexpr double worth_a_compilation = 1e-3;  // seconds, of such passes in all
constexpr double compile_backoff = 4;
constexpr double usual_compilation = 0.15;  // seconds

}  // namespace

void prepare_gpus_for(const pass& work, pass_advisor& advisor) {
  // Nothing is known to be ahead. A long pass is shared, and its scheduler sees how long it is.
  const gpu_prospect prospect = consider_gpus(0);
  const kernel& code = *work.code->device_code();
  if (prospect == gpu_prospect::none_here || !ready_gpus({&code, 1}).may_be_more) return;
  double never_asked = 0;
  const bool is_new = advisor.next_compile.compare_exchange_strong(never_asked, worth_a_compilation);
  double spent = advisor.seconds_spent();
  for (const operand& each : work.operands)
    spent += bytes_missing_on(host_device(), each) / hoped_bytes_a_second;
  const bool matters = prospect == gpu_prospect::wanted && spent >= advisor.next_compile;
  if (matters) advisor.next_compile = compile_backoff * spent;
  if (!is_new && !matters) return;

  if (is_worth_waiting(speed_up_by_gpus(), bytes_kept_by(work.operands))) await_gpus();
  for (const device gpu : ready_gpus({}).ready) {
    if (code.runs_on(gpu) && is_cached_for(code, gpu)) make_ready(gpu, {&code, 1});
  }
  if (!ready_gpus({&code, 1}).may_be_more) return;
  if (matters) {
    compile_in_background(code);
  } else if (is_first_run() || ready_gpus({}).ready.empty()) {
    compile_when_started(code);
  }
}

double seconds_to_compile(const pass& work, device gpu) {
  return is_compiled_for(*work.code->device_code(), gpu) ? 0 : usual_compilation;
}

}  // namespace yoke::detail
