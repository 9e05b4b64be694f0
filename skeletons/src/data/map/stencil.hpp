// A stencil's kernel and its launch. A device keeps the windows in registers, in a group's memory, or in
// scratch.
#pragma once

#include <optional>

#include "data/map/outputs.hpp"

namespace yoke::detail {

class stencil_launch {
 public:
  stencil_launch(const tuning& tuned, const elementwise& work, std::span<const operand> inputs);

  /// What the text depends on, beside the windows.
  [[nodiscard]] program_cache::variant variant(const map_outputs& outputs) const noexcept;
  [[nodiscard]] std::optional<kernel> write(const map_outputs& outputs) const;

  [[nodiscard]] launch_shape shape_of(const launch_piece& piece) const;

 private:
  enum class window_place : std::uint8_t { registers, group_memory, scratch };

  [[nodiscard]] bool fits_registers(std::size_t element_size, std::size_t most_bytes);
  [[nodiscard]] bool fits_group_memory();
  [[nodiscard]] launch_shape shape_in_registers(const box& own, std::size_t group_size) const;

  const tuning* tuned_;
  const elementwise* work_;
  coordinates sizes_;
  coordinates reach_;
  std::size_t bytes_a_place_;
  std::size_t padding_ = 0;  // the most that may lie between the windows
  window_place place_ = window_place::scratch;
  coordinates tile_{1, 1, 1, 1};  // the results that come from one window
};

}  // namespace yoke::detail
