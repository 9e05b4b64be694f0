// What tells one hybrid skeleton's cost models from another's.
#include <yoke/core/detail/context.hpp>
#include <yoke/profiler/detail/job_costs.hpp>
#include <yoke/skeletons/hybrid/hybrid_settings.hpp>

namespace yoke::detail {

sharing with_costs(sharing rules, const stage_label& label, const std::type_info& type) {
  if (current_context().in_worker) return rules;
  const bool is_named = !label.name.empty();
  job_identity job{is_named ? label.name : std::string(label.kind), type.name(), &type, {}, is_named};
  for (const kernel& each : rules.kernels) job.code += text_of(each);
  rules.costs = costs_of(job);
  return rules;
}

}  // namespace yoke::detail
