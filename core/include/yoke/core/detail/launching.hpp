// What Yoke's own floors ask of a kernel.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <yoke/core/grid.hpp>
#include <yoke/core/kernel_argument.hpp>

namespace yoke {

class kernel;

namespace detail {

/// A grid of up to three dimensions, for plain OpenCL C, CUDA C++ and PTX.
struct lattice {
  std::array<std::size_t, 3> groups{1, 1, 1};
  std::array<std::size_t, 3> group_size{1, 1, 1};
  std::uint32_t dimensions = 1;

  [[nodiscard]] grid in_a_line() const noexcept {
    return {groups[0] * groups[1] * groups[2], group_size[0] * group_size[1] * group_size[2]};
  }
  [[nodiscard]] static lattice of(grid line) noexcept {
    return {{line.groups, 1, 1}, {line.group_size, 1, 1}};
  }
};

/// What a kernel's text says of a parameter, which no driver tells.
struct kernel_parameter {
  argument_kind kind = argument_kind::other;  ///< `other` for a vector, or a type of the user's own.
  number_type numbers{};                      ///< Of which it, or what it points to, consists.
  bool is_local = false;
  bool is_const = false;  ///< What it points to.
  bool is_table = false;  ///< It points to pointers.
};

struct kernel_state;
[[nodiscard]] kernel_state& state_of(const kernel& held) noexcept;

/// A launch that leaves nothing to download need not `wait`.
void launch(const kernel& code, device where, grid shape, std::span<const argument> arguments, bool wait);

/// Launches `count` times and waits, taking each list of buffers in turn. The shared dialect gets its groups
/// in a line. Throws `cancelled` if the run is stopped.
void launch_in_turn(const kernel& code, device where, const lattice& shape,
                    std::span<const std::vector<argument>> turns, std::uint64_t count);

/// While it stays the same, no kernel of the calling thread's has begun to write.
[[nodiscard]] std::uint64_t launches_by_this_thread() noexcept;

[[nodiscard]] bool is_for(const kernel& code, backend kind) noexcept;
[[nodiscard]] bool is_compiled_for(const kernel& code, device where);
[[nodiscard]] const std::vector<kernel_parameter>& parameters_of(const kernel& code) noexcept;
[[nodiscard]] const std::string& text_of(const kernel& code) noexcept;

/// The `file:line` of the last function that is bound to it; empty if there is none.
[[nodiscard]] const std::string& origin_of(const kernel& code) noexcept;

}  // namespace detail
}  // namespace yoke
