// The calls that one pass fuses: those that give a node's elements from stored arrays, values and indices.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <yoke/core/engine/kernel_writer.hpp>
#include <yoke/core/engine/pass.hpp>

#include "c/node.hpp"

namespace yoke::detail::c {

/// The nodes must outlive it, and stay as they are.
class chain {
 public:
  struct input {
    const yoke_parameter* parameter = nullptr;  ///< The first that takes it.
    const call_argument* given = nullptr;
  };

  /// An input, or an earlier step's result.
  struct source {
    bool is_step = false;
    std::size_t number = 0;
  };

  struct step {
    node* made = nullptr;
    std::array<source, most_parameters> sources{};
    std::uint64_t cost = 0;  ///< Of an element, with the steps and loads that lead to it.
    long other_owners = 0;   ///< References to its node from outside the chain, unless it is the root.
  };

  /// A node that several calls take is one step. A stored root has no steps.
  explicit chain(node& root);

  [[nodiscard]] const node& root() const noexcept { return *root_; }
  [[nodiscard]] const std::vector<input>& inputs() const noexcept { return inputs_; }

  /// Each comes after those that it takes, so the root is last.
  [[nodiscard]] const std::vector<step>& steps() const noexcept { return steps_; }

  /// Whether its kernel would take too long to compile or have too many arguments, or it keeps too many large
  /// arrays alive, as a loop does that adds new data to a total.
  [[nodiscard]] bool is_too_long() const noexcept;

  /// Equal for chains with the same text and loops.
  [[nodiscard]] std::vector<std::uintptr_t> form() const;

  [[nodiscard]] operand_list operands() const;

  /// Declares the operands and the functions, and returns the text of the root's element.
  [[nodiscard]] std::string write(kernel_writer& writer, const yoke_type& result) const;

 private:
  void add_step(node& made);
  source add_operand(const std::shared_ptr<node>& made);
  source add_input(const yoke_parameter& parameter, const call_argument& given);

  const node* root_;
  std::vector<input> inputs_;
  std::vector<step> steps_;
};

[[nodiscard]] stored_type type_on_devices(const yoke_type& type);

/// Puts the function's text into the kernel.
void declare_function(kernel_writer& writer, const yoke_function& function);

}  // namespace yoke::detail::c
