// The steps of a sort or a merge whose arrays all lie on one device.
#pragma once

#include <array>
#include <initializer_list>
#include <string_view>

#include <yoke/scheduler/detail/plan.hpp>

namespace yoke::detail {

/// While one lives, the calling thread's skeletons run on that device alone. All that takes memory there
/// throws `out_of_memory`.
class device_steps : immovable {
 public:
  device_steps(std::string_view name, const context& outer, device where);

  [[nodiscard]] const tuning& tuned() const noexcept { return steps_.tuned(); }
  [[nodiscard]] bool is_cuda() const noexcept { return where_.info().backend == backend::cuda; }

  [[nodiscard]] array_view fresh(std::uint64_t size, std::size_t element_size) const;

  /// The line itself, or a copy if it is the caller's memory on the host.
  [[nodiscard]] array_view with_elements(const array_view& line) const;

  /// The same with no elements copied.
  [[nodiscard]] array_view with_room(const array_view& line) const;

  /// A copy of a container's line, in the room of its target.
  [[nodiscard]] array_view copy_in(const array_view& line, const array_view& target) const;

  /// `place` is not used again.
  void deliver(const array_view& place, const array_view& target) const;

  /// The greatest power of two that both the tuning and that kernel allow.
  [[nodiscard]] std::size_t group_size_for(const program& code) const;

  /// One launch, which reads `inputs` and writes all of `outputs`. Those with no data are left out.
  void launch(program& code, const launch_shape& shape, std::size_t group_size,
              std::initializer_list<array_view> inputs, std::initializer_list<array_view> outputs,
              prior before = prior::none, std::span<const operand> of_function = {}) const;

  /// As `detail::launch_foreign`. `enqueue` also gets each array's address there, or null for one with no
  /// data.
  void launch_foreign(std::initializer_list<array_view> inputs, std::initializer_list<array_view> outputs,
                      function_ref<int(void* stream, std::span<void* const> memory)> enqueue,
                      bool writes_inputs = false) const;

 private:
  context run_;
  context_scope installed_{run_};
  plan steps_;
  device where_;
};

/// An array that several passes rewrite, each from one buffer to the other. With no data, it does nothing.
class ping_pong {
 public:
  ping_pong(const device_steps& on, const array_view& from, const array_view& to);

  /// So that the last of them writes the target, if it can.
  void expect(std::uint64_t passes);

  [[nodiscard]] const array_view& current() const noexcept { return current_; }
  [[nodiscard]] const array_view& next() const noexcept { return buffers_[0]; }
  void flip();

  void finish(const device_steps& on);

 private:
  array_view current_;
  std::array<array_view, 2> buffers_;
  array_view target_;
};

/// Gives `on_device` those blocks; or if it returns false for want of room, each half in turn. The cores get
/// a single block that does not fit.
void in_halves(index_range blocks, function_ref<bool(index_range)> on_device,
               function_ref<void(index_range)> on_core);

/// The line's place in the host's memory, as the caller's own: a device keeps no copy of it.
[[nodiscard]] array_view as_host_memory(const array_view& line);

}  // namespace yoke::detail
