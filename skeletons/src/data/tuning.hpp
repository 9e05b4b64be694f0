// The numbers that the data-parallel skeletons are tuned by.
#pragma once

#include <cstddef>
#include <cstdint>

namespace yoke::detail::tuning {

constexpr std::size_t group_size = 256;
constexpr std::size_t local_bytes = 8192;   ///< For a group's partial results; a scan takes twice as much.
constexpr std::size_t scan_run_bytes = 32;  ///< What a work-item scans by itself.

constexpr std::uint64_t most_blocks =
    2048;  ///< Of a fold: enough groups to fill a GPU, and few totals to fetch.
constexpr std::uint64_t usual_block = 2048;
constexpr std::uint64_t fewest_blocks = 16;  ///< So that a few costly elements still spread over the cores.

constexpr std::uint64_t column_work_items = 65536;  ///< Of a reduction by column.
constexpr std::uint64_t shortest_band = 16;         ///< In rows.

constexpr std::size_t register_window_bytes = 512;  ///< A stencil's window up to this size is unrolled.
constexpr std::size_t largest_window = 16384;       ///< In elements.

constexpr std::size_t streamed_bytes = std::size_t{64} << 20;  ///< Of one operand, in one piece.

constexpr double seconds_a_chunk = 5e-6;  ///< Less work than this is not worth another core.
constexpr double seconds_for_a_gpu =
    0.05;  ///< Under `auto`, a shorter pass over host data stays on the cores.

}  // namespace yoke::detail::tuning
