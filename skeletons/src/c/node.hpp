// The value of an array: elements in memory, or a call that gives them from other nodes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <yoke/c.h>
#include <yoke/core/detail/array_view.hpp>

namespace yoke::detail::c {

constexpr std::size_t most_parameters = 8;

struct node;

/// What a call gives one parameter. An index needs neither member.
struct call_argument {
  std::shared_ptr<node> array{};
  std::vector<std::byte> value{};
};

/// Its value changes only while nothing else refers to it, so a call that runs late reads what it was given.
struct node {
  std::uint64_t length = 0;
  std::size_t element_size = 0;

  /// Until it is stored, this is empty, or memory that its target had before and that it may reuse.
  array_view elements{};

  const yoke_function* function = nullptr;  ///< Null once it is stored.
  std::vector<call_argument> arguments{};
  std::uint64_t spent = 0;  ///< On each element, by passes that did not store it.

  [[nodiscard]] bool is_stored() const noexcept { return function == nullptr; }
};

[[nodiscard]] inline std::span<const yoke_parameter> parameters_of(const yoke_function& function) noexcept {
  return {function.parameters, function.parameter_count};
}

}  // namespace yoke::detail::c
