// How long it takes to move a container to a GPU or back, as learnt from every large copy.
#pragma once

#include <yoke/core/detail/observer.hpp>
#include <yoke/scheduler/detail/pass_advisor.hpp>

namespace yoke::detail {

/// The first call begins the learning.
[[nodiscard]] double seconds_to_copy(device gpu, direction way, double bytes);

/// `seconds_to_copy`, made safe to call with a job's mutex held.
[[nodiscard]] pass_advisor::copy_timer timer_of_copies();

}  // namespace yoke::detail
