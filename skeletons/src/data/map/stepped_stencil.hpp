// The kernel that takes several steps of a stencil in one launch, and that launch.
#pragma once

#include <optional>

#include "data/map/outputs.hpp"

namespace yoke::detail {

/// A group's *window* is a tile of results and the halo that all steps read. Each work-item has a block of
/// it.
class stepped_launch {
 public:
  stepped_launch(const kernel_tuning& tuned, const elementwise& work, std::span<const operand> inputs);

  /// In one launch. Nothing else may be called if it is 1.
  [[nodiscard]] std::uint64_t most_steps() const noexcept { return most_steps_; }

  [[nodiscard]] program_cache::variant variant(const map_outputs& outputs) const noexcept;
  [[nodiscard]] std::optional<kernel> write(const map_outputs& outputs) const;
  [[nodiscard]] launch_shape shape_of(const launch_piece& piece, std::uint64_t steps) const;

 private:
  const kernel_tuning* tuned_;
  const elementwise* work_;
  coordinates reach_;
  extent block_;
  extent items_;
  std::uint64_t pitch_ = 0;  // in group memory, from one element of each block to the next
  std::uint64_t most_steps_ = 1;
};

}  // namespace yoke::detail
