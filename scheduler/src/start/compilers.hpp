// The threads that compile kernels for the GPUs while the cores go on.
#pragma once

#include <span>
#include <stop_token>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/kernel.hpp>

namespace yoke::detail {

/// The kernel that was asked for last is compiled first. Each compile runs beside others, and beside the
/// start of the GPU itself.
void compile_in_background(const kernel& code);

/// The same, but only once `compile_deferred_kernels` has been called.
void compile_when_started(const kernel& code);
void compile_deferred_kernels();

[[nodiscard]] bool is_compiling();

/// For a forked child, which has none of the threads.
void forget_compilers();

/// As `find_gpus`, with the kernels compiled side by side. A failure is a warning.
void make_gpus_ready(std::span<const kernel> kernels, const std::stop_token& stop,
                     function_ref<bool(device)> found);

}  // namespace yoke::detail
