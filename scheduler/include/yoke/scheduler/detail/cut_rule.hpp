// Lapedo's single cut, and how its numbers are measured.
#pragma once

#include <cstdint>

#include <yoke/core/detail/function_ref.hpp>

namespace yoke::detail {

/// The arguments that `divide` needs.
struct cut_rule {
  std::uint64_t chunk = 1;
  double ratio = 1;
};

/// Finds the smallest chunk, up to `largest`, that keeps the GPU nearly as busy as any, and the ratio there.
/// Each timer does that many items on one worker and returns the seconds.
[[nodiscard]] cut_rule measure_cut_rule(std::uint64_t largest,
                                        function_ref<double(std::uint64_t)> time_on_core,
                                        function_ref<double(std::uint64_t)> time_on_gpu);

}  // namespace yoke::detail
