// The copies and records around a part on the cores.
#include <algorithm>

#include <yoke/core/engine/part.hpp>

#include "engine/footprint.hpp"
#include "engine/gap_claim.hpp"

namespace yoke::detail {

void fetch_to_host(const context& run, const pass& work, index_range part) {
  for (const operand& each : work.operands) {
    if (each.is_input()) fetch_used(run, work, each, nullptr, part);
  }
}

void fetch_element(const context& run, std::span<const operand> inputs, std::uint64_t size,
                   std::uint64_t index) {
  const auto on_core = [](index_range) {};
  const auto on_device = [](const launch_piece&) { return launch_shape(); };
  const pass reading{.blocks = {{size, 1}}, .operands = inputs, .on_core = on_core, .on_device = on_device};
  for (const operand& each : inputs) {
    if (each.is_input()) fetch_used(run, reading, each, nullptr, {index, index + 1});
  }
}

void write_on_host(const context& run, const pass& work, index_range part, function_ref<void()> loop) {
  const gap_claim claim(work, part, true);
  for (const operand& each : work.operands) {
    if (!each.is_output()) continue;
    if (each.needs_old_elements()) fetch_used(run, work, each, nullptr, part);
    // This allocates a new array, for whose lock the cores would otherwise queue.
    static_cast<void>(each.array->data->host({}));
    if (each.before == prior::zeros)
      std::ranges::fill(each.array->data->host(hull_used(work, each, part)), std::byte{0});
  }
  const open_outputs outputs(work, part);
  try {
    loop();
  } catch (...) {
    outputs.record(false);
    throw;
  }
  outputs.record(true);
}

}  // namespace yoke::detail
