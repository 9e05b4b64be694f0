// Whether a worker's parts have been too short to say how fast it is.
#pragma once

#include <yoke/profiler/detail/cost_model.hpp>

namespace yoke::detail {

/// Busy cores may delay a GPU's part by many launches, and a small part leaves most of the GPU idle.
[[nodiscard]] inline bool may_be_all_latency(const cost_model& parts, bool is_gpu) noexcept {
  constexpr double launches_of_a_gpu = 16;
  constexpr double latencies_of_a_core = 4;
  return parts.saved().typical.seconds <
         (is_gpu ? launches_of_a_gpu : latencies_of_a_core) * parts.quickest();
}

}  // namespace yoke::detail
