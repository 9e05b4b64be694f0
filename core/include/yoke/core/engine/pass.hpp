// One fused pass over some elements, as a value. What to copy, what may alias, where to cut and how to stream
// all follow from its operands' accesses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <yoke/core/detail/array_view.hpp>
#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/engine/program.hpp>
#include <yoke/core/engine/window.hpp>

namespace yoke::detail {

enum class operand_access : std::uint8_t {
  value,       ///< The same for every element.
  shape,       ///< A value: the pass's extents, for a kernel that needs coordinates.
  window,      ///< No argument. It says how far the operands with a halo are read.
  function,    ///< No argument. Its value tells texts of one type apart, and is empty if it is not portable.
  single,      ///< An array of one element, which goes to all.
  by_element,  ///< Read at the pass's own elements.
  with_halo,   ///< Read there, and as far as the pass's windows reach.
  whole,       ///< Read anywhere.
  written,     ///< Written at the pass's own elements.
  combined,    ///< Written at one element for each block.
  scratch,     ///< Device memory for one launch.
};

/// What an output holds when its part begins.
enum class prior : std::uint8_t {
  none,  ///< Anything, since every element is written.
  zeros,
  kept,  ///< Its old elements.
};

/// From some blocks to the indices of an operand that they use. Any thread may call it.
using block_ranges = function_ref<index_range(index_range blocks)>;

struct operand {
  operand_access use = operand_access::value;
  const array_view* array = nullptr;   ///< Null unless the access reads or writes one.
  const write_watch* watch = nullptr;  ///< On an input, since its expression was built.
  std::span<const std::byte> value{};
  const window_form* window = nullptr;
  bool holds_numbers = false;  ///< So one store writes an element.
  bool is_strided = false;     ///< The kernel takes the array's strides. Otherwise it is dense.

  /// For a dense array that is not used at the pass's own elements. What it gives may reach past the array's
  /// end.
  const block_ranges* ranges = nullptr;
  prior before = prior::none;
  bool may_stay_on_host = false;  ///< If a device has no room for a piece, the cores then do that.
  bool is_captured =
      false;  ///< By an operation. Such operands become a kernel's last arguments, in their order.

  [[nodiscard]] bool is_output() const noexcept {
    return use == operand_access::written || use == operand_access::combined;
  }
  [[nodiscard]] bool is_input() const noexcept { return array != nullptr && !is_output(); }
  [[nodiscard]] bool is_read_whole() const noexcept {
    return use == operand_access::whole || use == operand_access::single;
  }

  /// An output whose range holds other elements too. A processor must have those before it writes.
  [[nodiscard]] bool has_gaps() const noexcept { return is_strided && is_output() && !array->is_dense(); }

  [[nodiscard]] bool needs_old_elements() const noexcept {
    return is_input() || has_gaps() || before == prior::kept;
  }

  [[nodiscard]] std::size_t element_size() const noexcept { return array->data->element_size(); }
};

using operand_list = std::vector<operand>;

/// Whether an operation reads one of them anywhere, so that the pass must check its reads.
[[nodiscard]] bool has_captured_array(std::span<const operand> operands) noexcept;

/// Whether one stands for a callable that is not portable.
[[nodiscard]] bool has_host_function(std::span<const operand> operands) noexcept;

/// In one pass.
constexpr std::size_t most_outputs = 4;

/// Adds the `shape` operand, unless it is there. `kernel_writer::shape` declares it likewise.
void add_shape(operand_list& all, const tensor_shape& shape);

/// Has each input that is read by element be read with a halo.
void read_with_halos(operand_list& inputs) noexcept;

/// The farthest that any window among the operands reaches, along each axis.
[[nodiscard]] coordinates reach_of(std::span<const operand> operands) noexcept;

/// The sum of the windows' element sizes.
[[nodiscard]] std::size_t bytes_a_place(std::span<const operand> operands) noexcept;

/// The widest load, in bytes, and so also the most elements that a work-item moves as one pack.
constexpr std::size_t widest_load = 16;

/// A value of more bytes reaches a kernel through memory, since all its arguments may have only 1,024.
constexpr std::size_t largest_value_argument = 128;

/// A pass's elements, cut into the blocks that it is shared out by. Blocks are numbered row by row, and those
/// at the right and the bottom may be smaller.
struct blocking {
  extent shape;
  extent block{1, 1};

  [[nodiscard]] std::uint64_t across() const noexcept;
  [[nodiscard]] std::uint64_t count() const noexcept;

  /// A range that holds those blocks' elements: exactly, unless blocks have several rows.
  [[nodiscard]] index_range elements_of(index_range blocks) const noexcept;

  /// The first block that `elements_of` puts at that element or later.
  [[nodiscard]] std::uint64_t block_from(std::uint64_t element) const noexcept;

  /// How many blocks it puts wholly before that element.
  [[nodiscard]] std::uint64_t blocks_before(std::uint64_t element) const noexcept;
};

/// The blocks that one launch covers.
struct launch_piece {
  index_range blocks;
  index_range elements;
  std::size_t group_size = 0;  ///< The kernel's own, or less on a small device.
};

struct launch_shape {
  std::uint64_t groups = 0;
  std::vector<std::uint64_t> numbers{};  ///< The kernel's parameters between `YOKE_PIECE` and its operands.
  std::size_t scratch_bytes = 0;
  bool clears_scratch = false;
};

struct pass {
  program* code = nullptr;
  blocking blocks;
  std::uint64_t grain = 1;              ///< In blocks. Parts on the cores begin at its multiples.
  std::uint64_t steps = 1;              ///< How many times its windows' reach is read.
  const tensor_shape* boxes = nullptr;  ///< If each launch must cover a box, the shape that they lie in.
  std::span<const operand> operands;
  bool checks_reads = false;  ///< As its kernel was written. Each launch is then waited for.

  /// Does those blocks on the calling thread.
  function_ref<void(index_range)> on_core;

  function_ref<launch_shape(const launch_piece&)> on_device;
  std::size_t largest_group = SIZE_MAX;  ///< For kernels that must agree on a small device.
  std::uint64_t most_blocks_a_launch = std::uint64_t{1} << 32;

  /// Takes the place of a launch, where a device needs several. It moves its data and records its writes
  /// itself.
  std::optional<function_ref<void(const context&, device, index_range)>> in_steps{};

  /// Whether it is one block of steps, so that one processor, or all cores, must do it all.
  [[nodiscard]] bool is_indivisible() const noexcept { return in_steps && blocks.count() == 1; }

  [[nodiscard]] index_range all_blocks() const noexcept { return {0, blocks.count()}; }
};

/// A grain for that many elements. It depends on nothing else, since a callable that is not portable may
/// give other last bits in a loop's vector body than in its scalar end.
[[nodiscard]] std::uint64_t grain_for(const tuning& tuned, std::uint64_t size) noexcept;

/// How many elements a work-item takes at once, so that it loads `widest_load` bytes where it can.
[[nodiscard]] std::size_t pack_width(const kernel_tuning& tuned, std::span<const operand> operands,
                                     std::size_t value_size) noexcept;

/// Whether writing `target` element by element could spoil a read of those operands.
[[nodiscard]] bool would_spoil(const array_view& target, std::span<const operand> inputs);

/// Whether an input shares an element with `target`.
[[nodiscard]] bool is_read(const array_view& target, std::span<const operand> inputs);

}  // namespace yoke::detail
