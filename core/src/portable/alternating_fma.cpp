// Searching a loop's x86 machine code for the fused instructions that g++ 12.2 emits unasked. A match inside
// another instruction costs only speed.
#include <algorithm>
#include <array>
#include <cstddef>
#include <ranges>
#include <span>

#include <unwind.h>

#include <yoke/core/vectorized.hpp>

namespace yoke::detail {
namespace {

using machine_code = std::span<const std::uint8_t>;

// By the unwinder's tables. Empty if it has none.
machine_code code_of(const void* function) {
  constexpr std::size_t longest = std::size_t{1} << 26;
  const auto* first = static_cast<const std::uint8_t*>(function);
  const auto is_inside = [=](std::size_t offset) {
    // NOLINTNEXTLINE(*-const-cast): it only compares the address, which it takes for one to return to
    return _Unwind_FindEnclosingFunction(const_cast<std::uint8_t*>(first + offset + 1)) == function;
  };
  const auto offsets = std::views::iota(std::size_t{0}, longest);
  return {first,
          static_cast<std::size_t>(std::ranges::partition_point(offsets, is_inside) - offsets.begin())};
}

// All are in the opcode map 0F38 with the prefix 66, under a VEX of three bytes or an EVEX.
bool begins_with_alternating_fma(machine_code code) {
  constexpr std::array<std::uint8_t, 6> opcodes{0x96, 0x97, 0xA6, 0xA7, 0xB6, 0xB7};
  const bool is_vex = code[0] == 0xC4 && (code[1] & 0x1F) == 2;
  const bool is_evex = code[0] == 0x62 && (code[1] & 0x07) == 2;
  return (is_vex || is_evex) && (code[2] & 3) == 1 && std::ranges::count(opcodes, code[is_vex ? 3 : 4]) != 0;
}

}  // namespace

bool has_alternating_fma(const void* function) noexcept {
  constexpr std::size_t shortest = 5;
  const machine_code code = code_of(function);
  for (std::size_t at = 0; at + shortest <= code.size(); ++at) {
    if (begins_with_alternating_fma(code.subspan(at))) return true;
  }
  return code.empty();
}

}  // namespace yoke::detail
