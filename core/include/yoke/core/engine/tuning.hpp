// The numbers that passes are tuned by. A run carries them, so a test or a benchmark can try others. None of
// them changes the result of a reduction.
#pragma once

#include <cstddef>
#include <cstdint>

namespace yoke::detail {

/// Those that go into kernels' texts. Sizes of groups, tiles and batches are powers of two.
struct kernel_tuning {
  std::uint32_t group_size = 256;
  std::uint32_t largest_pack = 128;  ///< In bytes: the most that a work-item holds of one operand at once.
  std::uint32_t group_memory = 32 << 10;    ///< In bytes: the least that an OpenCL 1.2 device has.
  std::uint32_t largest_shared_value = 64;  ///< In bytes. A group keeps larger ones in global memory.
  std::uint32_t large_value_group_size = 64;

  std::uint32_t gather_groups =
      4;  ///< On a multiprocessor: few, so that a loop over an array has many registers.
  std::uint32_t gather_rows = 4;  ///< That a work-item computes, in a large map over rows and columns.

  std::uint32_t reduce_loads = 8;   ///< That a work-item has in flight.
  std::uint32_t reduce_batch = 16;  ///< The same, in elements, within a leaf.

  std::uint32_t product_tile = 4;  ///< A work-item's totals along each axis, where operands repeat.

  std::uint32_t scan_bytes = 32;         ///< What a work-item scans by itself.
  std::uint32_t cuda_scan_bytes = 128;   ///< The same in the one-pass scan.
  std::uint32_t cuda_scan_loads = 8;     ///< The most that it takes for them.
  std::uint32_t cuda_scan_groups = 4;    ///< On a multiprocessor, so that some load while others wait.
  std::uint32_t look_back_window = 128;  ///< In tiles: more than begin while one looks back.

  std::uint32_t register_radius = 9;          ///< A stencil that reaches further gets a tile in group memory.
  std::uint32_t register_window_bytes = 384;  ///< So does one whose least window is half as large again.
  std::uint32_t register_rows = 6;            ///< The most results, one above another, from one such window.
  std::uint32_t stencil_tile = 1024;          ///< The results of a group that loads a tile.
  std::uint32_t repeated_halo = 6;            ///< How far the steps of one pass of `times` reach together.

  std::uint32_t selection_rounds = 4;      ///< A work-item's eights of elements, in the one-pass selection.
  std::uint32_t segment_group_size = 128;  ///< About as many as a tile has short segments.
  std::uint32_t radix_rounds = 16;         ///< A work-item's keys in a tile of a radix sort.
  std::uint32_t merge_items = 17;          ///< The same in a merge of words. It is odd.

  friend bool operator==(const kernel_tuning&, const kernel_tuning&) = default;
};

struct tuning {
  kernel_tuning kernels;

  // Launches.
  std::size_t streamed_bytes = std::size_t{64} << 20;  ///< Of one operand, in one launch.
  std::size_t worker_streamed_bytes = 16 << 20;        ///< The same, where two queues take turns on the bus.
  std::size_t scratch_bytes = std::size_t{256} << 20;  ///< The most for one launch.
  std::uint64_t large_gather = 1 << 21;  ///< In elements: enough to fill a GPU at several a work-item.

  // Reductions and scans: enough blocks to fill a GPU or to spread costly elements over the cores, and few
  // totals.
  std::uint64_t most_blocks = 4096;
  std::uint64_t fewest_blocks = 16;
  std::uint64_t usual_block = 2048;      ///< In elements.
  std::uint64_t totals_bytes = 1 << 20;  ///< Large totals are fewer, to stay within it.
  std::uint64_t columns_a_group = 64;    ///< In a reduction by column.
  std::uint64_t many_lines = 1 << 16;    ///< Enough totals to fill a GPU at a tile of them to a work-item.
  std::uint64_t chunk_bytes = 16 << 10;  ///< That a core evaluates before it combines them.

  std::uint64_t most_tables = 8192;  ///< In which devices combine the values of a `group_by`.

  // Sorts and merges. Beyond either limit, the work is cut up.
  bool sorts_by_cub = true;  ///< Where the build has it.
  std::uint64_t radix_groups = 2048;
  std::uint64_t most_keys_on_a_device = std::uint64_t{1} << 31;
  std::uint64_t most_keys_on_a_core = 1 << 15;

  // The cores.
  std::uint64_t usual_grains = 128;       ///< In a pass.
  std::uint64_t short_grain = 16;         ///< In elements.
  std::uint64_t probes_a_pass = 1024;     ///< A new program is first timed on one such share.
  double seconds_a_share = 0.2e-6;        ///< Less work than this is not worth another core.
  std::uint64_t fewest_shares = 8;        ///< Fewer are not worth a fork.
  double seconds_for_stealing = 200e-6;   ///< With more work than this for each core, they balance it.
  std::uint64_t chunks_a_thread = 8;      ///< When they do.
  std::uint64_t window_row_bytes = 4096;  ///< Of a stencil's window.
  std::uint64_t window_bytes =
      128 << 10;  ///< Of its results: with the halo, they stay in a core's own cache.

  // Under `auto`.
  double trivial_pass = 3e-6;                     ///< Seconds on one core: less than any launch.
  double seconds_before_a_probe = 1e-3;           ///< Of the cores, while a GPU holds the data.
  std::uint64_t smallest_pass_at_once = 1 << 18;  ///< A smaller one that needs CUDA takes its portable form.
};

inline constexpr tuning usual_tuning;

}  // namespace yoke::detail
