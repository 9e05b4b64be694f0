// One call of a data-parallel skeleton: its inputs, and the passes that it runs over them.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/engine/pass.hpp>

namespace yoke::detail {

/// A skeleton describes each pass, and the plan decides which processors do which part. Devices may still be
/// working when a call returns.
class plan : immovable {
 public:
  /// Throws `argument_error`, which begins with `name`, if a guard holds an input or it was written after its
  /// expression was built.
  plan(std::string_view name, operand_list inputs, const context& run = current_context());

  [[nodiscard]] std::string_view name() const noexcept { return name_; }
  [[nodiscard]] const context& run() const noexcept { return *run_; }
  [[nodiscard]] const tuning& tuned() const noexcept { return *run_->tuned; }

  /// The inputs; and the inputs followed by more. Each of the latter calls ends the life of any earlier
  /// result.
  [[nodiscard]] std::span<const operand> inputs() const noexcept {
    return std::span(operands_).first(inputs_);
  }
  [[nodiscard]] operand_list& inputs_to_add_to();
  [[nodiscard]] std::span<const operand> inputs_and(std::span<const operand> more);
  [[nodiscard]] std::span<const operand> inputs_and(std::initializer_list<operand> more) {
    return inputs_and(std::span(more));
  }

  /// Where passes can write what is meant for `target`: itself, or a temporary if that could spoil a read.
  /// With `checks_reads`, also if a read that fails would leave an input half overwritten. Throws as the
  /// constructor does.
  [[nodiscard]] array_view place_for(const array_view& target, bool checks_reads) const;

  /// Moves the results from that place to the target.
  void deliver(const array_view& place, const array_view& target) const;

  /// As `programs.get`, for a pass of this plan.
  [[nodiscard]] program& program_from(program_cache& programs, const program_cache::variant& which,
                                      function_ref<std::optional<kernel>()> write) const;

  /// Runs a pass where the placement says.
  void execute(const pass& work) const;

  /// Runs a short pass over a temporary, its first operand, where an earlier pass has left that.
  void execute_after(const pass& work) const;

  /// The CUDA device to which the placement gives all of a pass over those operands, if there is one.
  [[nodiscard]] std::optional<device> sole_cuda_device(std::span<const operand> operands,
                                                       std::uint64_t size) const;

  /// For a choice between two algorithms: whether the placement leaves out the cores, or under `auto` the
  /// inputs are on a GPU or are due to move there.
  [[nodiscard]] bool belongs_on_devices(std::span<const operand> inputs) const;

  /// Runs a pass of the algorithm for the cores. Under `auto` its time counts towards starting a GPU, and
  /// towards moving its inputs.
  void execute_for_want_of_a_gpu(const pass& work) const;

  /// Runs a pass there as one launch. Returns false, with its inputs as they were, if its operands do not fit
  /// or, under `auto`, the device fails.
  [[nodiscard]] bool execute_at_once(const pass& work, device gpu) const;

 private:
  std::string_view name_;
  const context* run_;
  operand_list operands_;
  std::size_t inputs_;
};

}  // namespace yoke::detail
