// Reading and writing the operands' histories.
#include "passes/regret.hpp"

#include <algorithm>
#include <atomic>

#include "passes/operand_bytes.hpp"

namespace yoke::detail {

double add_regret(const pass& work, double payment, std::optional<device> moving_to) {
  std::optional<double> least;
  for (const operand& each : work.operands) {
    if (!each.is_input() || each.array->data->is_borrowed()) continue;
    std::atomic<double>& paid = each.array->data->history().regret;
    const bool moves = moving_to && bytes_missing_on(*moving_to, each) > 0;
    const double now = regret_after(paid.load(std::memory_order_relaxed), payment, moves);
    paid.store(now, std::memory_order_relaxed);
    least = std::min(least.value_or(now), now);
  }
  return least.value_or(0);
}

void mark_results(const pass& work, double regret, pass_advisor* writer) {
  for (const operand& each : work.operands) {
    if (!each.is_output() || each.array->data->is_borrowed()) continue;
    each.array->data->history().regret.store(regret, std::memory_order_relaxed);
    each.array->data->history().writers_flag.store(writer != nullptr ? &writer->results_were_wanted : nullptr,
                                                   std::memory_order_release);
  }
}

}  // namespace yoke::detail
