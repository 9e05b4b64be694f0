// A pass under `auto`.
#pragma once

#include <optional>
#include <span>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/engine/pass.hpp>

namespace yoke::detail {

/// Runs it where the advisor says. If a GPU fails and the pass can be done again, the cores do it.
void run_automatically(const context& run, const pass& work);

/// A running GPU that has all the inputs.
[[nodiscard]] std::optional<device> gpu_holding_all_of(std::span<const operand> operands);

/// Calls `attempt`, which uses that GPU. Returns false, after a warning, if the GPU failed and left the pass
/// fit to be done again.
[[nodiscard]] bool try_on_gpu(const pass& work, device gpu, function_ref<void()> attempt);

/// Tells the containers that only the host can do this pass.
void note_host_only(const pass& work);

/// Whether an input is mostly on a GPU, or one is running and the time lost without it has paid for moving
/// them all.
[[nodiscard]] bool are_bound_for_a_gpu(std::span<const operand> inputs);

/// On the cores, for a pass whose work a GPU would do by another algorithm.
void run_in_place_of_a_gpu(const context& run, const pass& work);

}  // namespace yoke::detail
