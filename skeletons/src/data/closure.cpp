// Bringing a closure's containers to the host, for a call that is in no pass.
#include <yoke/scheduler/detail/plan.hpp>
#include <yoke/skeletons/data/closure.hpp>

namespace yoke::detail {

void fetch_captured(const operand_list& captures) {
  const plan checked("closure", captures);
  for (const operand& each : captures) {
    if (each.array != nullptr) each.array->data->fetch(checked.run(), nullptr, each.array->range());
  }
}

}  // namespace yoke::detail
