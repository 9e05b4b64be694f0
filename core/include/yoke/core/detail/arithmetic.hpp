// Whole-number division that rounds up.
#pragma once

#include <cstdint>

namespace yoke::detail {

[[nodiscard]] constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t by) noexcept {
  return count / by + (count % by != 0 ? 1 : 0);
}

[[nodiscard]] constexpr std::uint64_t round_up(std::uint64_t count, std::uint64_t step) noexcept {
  return divide_up(count, step) * step;
}

}  // namespace yoke::detail
