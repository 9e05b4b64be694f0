// The containers' accounts of the time lost by not moving them.
#pragma once

#include <optional>

#include <yoke/core/engine/pass.hpp>
#include <yoke/scheduler/detail/pass_advisor.hpp>

namespace yoke::detail {

/// Before the pass. Inputs that move to its processor start afresh, and the others add this pass's loss to
/// their regret. Returns what the results inherit, so that a loop through temporaries counts as one over the
/// same container.
double add_regret(const pass& work, double payment, std::optional<device> moving_to);

/// After it. `writer`, unless null, is told when the host wants the results.
void mark_results(const pass& work, double regret, pass_advisor* writer);

}  // namespace yoke::detail
