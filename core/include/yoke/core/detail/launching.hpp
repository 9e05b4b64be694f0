// What Yoke's own floors ask of a kernel.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/device.hpp>
#include <yoke/core/grid.hpp>
#include <yoke/core/kernel_argument.hpp>

namespace yoke {

class kernel;

namespace detail {

/// Along the second and the third axis of a grid.
constexpr std::size_t most_groups_across = 65535;

/// A grid as a back end takes it.
struct lattice {
  std::array<std::size_t, 3> groups{1, 1, 1};
  std::array<std::size_t, 3> group_size{1, 1, 1};
  std::uint32_t dimensions = 1;

  [[nodiscard]] grid in_a_line() const noexcept {
    return {groups[0] * groups[1] * groups[2], group_size[0] * group_size[1] * group_size[2]};
  }
  [[nodiscard]] static lattice of(const grid& shape) noexcept;
};

enum class writing : std::uint8_t { never, perhaps, surely };

/// What a kernel's text says of a parameter, which no driver tells.
struct kernel_parameter {
  std::string declaration;  ///< As the compiler sees it, for messages.
  std::optional<std::size_t>
      pointers{};                  ///< 0 for a scalar, and 2 for a table of arrays; nothing if unknown.
  value_layout type{};             ///< Its own, or that which it points to.
  std::size_t least_elements = 0;  ///< If it is declared as an array of that length.
  bool is_local = false;
  bool is_const = false;  ///< What it points to.
  writing writes = writing::never;

  friend bool operator==(const kernel_parameter&, const kernel_parameter&) = default;
};

/// What the `array` and `neighbours` parameters of portable functions become in a kernel.
struct accessor_forms {
  bool checks_reads = false;
  std::string_view window_memory{};  ///< `YOKE_LOCAL` or `YOKE_GLOBAL`; empty for a work-item's own.
};

struct kernel_state;
[[nodiscard]] kernel_state& state_of(const kernel& held) noexcept;

/// What a generated kernel's text was written for, or less on a device that has no such groups.
[[nodiscard]] std::size_t group_size_of(const kernel& generated, device where);

/// Launches a user's kernel on its target, and waits.
void launch_checked(const kernel& code, const grid& shape, std::span<const argument> arguments);

/// For Yoke's own kernels, which write every element of an output. A launch that leaves nothing to download
/// is not waited for.
void launch(const context& run, const kernel& code, device where, const grid& shape,
            std::span<const argument> arguments);

/// The same for a vendor's library on a CUDA device. `enqueue` queues its kernels on the `cudaStream_t` that
/// it is given, and returns a `cudaError_t`. The arguments are the device memory that those use.
void launch_foreign(const context& run, std::string_view name, device where,
                    std::span<const argument> arguments, function_ref<int(void* stream)> enqueue);

/// Launches `count` times and waits, taking each list of buffers in turn.
/// Throws `cancelled` if the run is stopped.
void launch_in_turn(const context& run, const kernel& code, device where, const lattice& shape,
                    std::span<const std::vector<argument>> turns, std::uint64_t count);

/// As that device's compiler sees them; nothing if the text does not tell.
[[nodiscard]] const std::optional<std::vector<kernel_parameter>>& parameters_of(const kernel& code,
                                                                                device where);

/// Whether an array of that type may be passed for that pointer.
[[nodiscard]] bool can_point_to(const kernel_parameter& pointer, const value_layout& elements);

/// As in "32-bit signed integers".
[[nodiscard]] std::string name_of_elements(const value_layout& type);

/// While it stays the same, no kernel of the calling thread's has begun to write.
[[nodiscard]] std::uint64_t launches_by_this_thread() noexcept;

[[nodiscard]] bool is_for(const kernel& code, backend kind) noexcept;
[[nodiscard]] bool is_compiled_for(const kernel& code, device where);
[[nodiscard]] bool is_cached_for(const kernel& code, device where);  ///< On disk, so that it loads at once.
[[nodiscard]] const std::string& text_of(const kernel& code) noexcept;

/// The `file:line` of the last function that is bound to it; empty if there is none.
[[nodiscard]] const std::string& origin_of(const kernel& code) noexcept;

}  // namespace detail
}  // namespace yoke
