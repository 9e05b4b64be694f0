// Which passes matter, and when one waits for the start.
#include "passes/gpu_kernels.hpp"

#include <vector>

#include <yoke/core/detail/context.hpp>

#include "passes/operand_bytes.hpp"
#include "start/compilers.hpp"

namespace yoke::detail {
namespace {

constexpr double worth_a_compilation = 1e-3;  // seconds, of such passes in all
constexpr double compile_backoff = 4;
constexpr double usual_compilation = 0.15;  // seconds

}  // namespace

gpus_at_hand prepare_gpus_for(const pass& work, pass_advisor& advisor, const gpu_outlook& outlook) {
  if (outlook.prospect == gpu_prospect::none_here) return {};
  const kernel& code = *work.code->device_code();
  gpus_at_hand with_kernel = ready_gpus({&code, 1});
  if (!with_kernel.may_be_more) return with_kernel;
  double never_asked = 0;
  const bool is_new = advisor.next_compile.compare_exchange_strong(never_asked, worth_a_compilation);
  double spent = advisor.seconds_spent();
  for (const operand& each : work.operands)
    spent += bytes_missing_on(host_device(), each) / hoped_bytes_a_second;
  const bool matters = outlook.prospect == gpu_prospect::wanted && spent >= advisor.next_compile;
  if (matters) advisor.next_compile = compile_backoff * spent;
  if (!is_new && !matters) return with_kernel;

  if (is_worth_waiting(outlook.speed_up, bytes_kept_by(work.operands))) await_gpus();
  const std::vector<device> running = ready_gpus({}).ready;
  for (const device gpu : running) {
    if (code.runs_on(gpu) && is_cached_for(code, gpu)) make_ready(gpu, {&code, 1});
  }
  with_kernel = ready_gpus({&code, 1});
  if (with_kernel.may_be_more && matters) {
    compile_in_background(code);
  } else if (with_kernel.may_be_more && (outlook.is_first_run || running.empty())) {
    compile_when_started(code);
  }
  return with_kernel;
}

double seconds_to_compile(const pass& work, device gpu) {
  return is_compiled_for(*work.code->device_code(), gpu) ? 0 : usual_compilation;
}

}  // namespace yoke::detail
