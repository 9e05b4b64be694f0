// One fused pass over some elements, as the code that places it sees it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/kernel.hpp>

namespace yoke::detail {

struct operand {
  enum class role : std::uint8_t { by_element, whole, scalar, target };

  role use = role::scalar;
  const region* array = nullptr;
  const write_watch* watch = nullptr;  ///< On an input, since its expression was built.
  argument scalar{};

  [[nodiscard]] bool is_input() const noexcept { return use == role::by_element || use == role::whole; }
};

using operand_list = std::vector<operand>;

/// Elements that one launch covers, with every operand in place on the device.
struct device_piece {
  device where;
  index_range range;
  std::span<const argument> operands;  ///< A scalar, or an array and the index in it of the job's element 0.
  bool is_aligned = false;             ///< Whether each array's first element is at a multiple of 16.

  /// Launches with the piece's first element, its size, `is_aligned`, then `own`, then the operands.
  void launch(const kernel& launched, grid shape, std::initializer_list<argument> own = {}) const;
};

/// What the element operands of a stencil must supply around each part.
struct halo {
  std::uint64_t elements = 0;
  bool wraps = false;
};

class pass_advisor;

/// What is kept from one pass to the next of the same types.
struct alignas(64) pass_kind {
  std::atomic<double> seconds_an_element = 0;  ///< On one core; 0 until it is measured.
  std::atomic<pass_advisor*> advisor = nullptr;
};

template <class...>
inline pass_kind kind_of_pass;  // NOLINT(*-avoid-non-const-global-variables)

struct data_job {
  std::string_view name;
  extent shape;
  std::uint64_t grain = 1;  ///< Parts begin at multiples of it.
  halo around{};
  std::span<const operand> operands;
  pass_kind* kind = nullptr;

  /// Does those elements on the calling thread, and with `true` checks every read.
  function_ref<void(index_range, bool)> on_core;

  /// Null if a function is not portable, in which case the host does all.
  const kernel* device_kernel = nullptr;
  function_ref<void(const device_piece&)> on_device;

  bool stays_on_host = false;  ///< Even containers stream through a device, unless they are read whole.
};

/// Runs the job under the current placement. Throws `argument_error` if an operand was written after its
/// expression was built, or a guard holds one. Devices may still be working when it returns.
void execute(const data_job& job);

/// Runs the job as one launch, if the placement gives it all to one CUDA device that can hold its operands.
/// Otherwise returns false, with its inputs as they were.
[[nodiscard]] bool execute_at_once_on_cuda(const data_job& job);

/// False if writing `target` could spoil a read. With `by_element`, each result needs only its own element of
/// the operands.
[[nodiscard]] bool can_write_directly(const region& target, const operand_list& inputs, bool by_element);

/// Calls `write` with `target`, or if need be with a fresh region that is copied to it afterwards; and with
/// the inputs, followed by that region.
void write_safely(const region& target, operand_list inputs, bool by_element,
                  function_ref<void(const region&, const operand_list&)> write);

/// The elements whose results are combined first. It depends on nothing but `size`, so sums repeat exactly.
[[nodiscard]] std::uint64_t block_size_for(std::uint64_t size) noexcept;

/// A core's vector loops start afresh at each multiple of it. It too depends on nothing but `size`, since a
/// maths function's last bit may differ between a loop's vector body and its scalar end.
[[nodiscard]] std::uint64_t stride_for(std::uint64_t size) noexcept;

}  // namespace yoke::detail
