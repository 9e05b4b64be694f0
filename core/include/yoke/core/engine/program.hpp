// The code of a pass. Compiled kernels and cost models belong to it, and not to a C++ type.
#pragma once

#include <array>
#include <atomic>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/engine/tuning.hpp>
#include <yoke/core/kernel.hpp>

namespace yoke::detail {

struct operand;

/// It is never destroyed.
class program : immovable {
 public:
  /// The one with that name and device text, which may have been made at run time. With no text the program
  /// is new, and only the cores run it. `origin` is an address in the executable or library that holds its
  /// host loop.
  [[nodiscard]] static program& intern(std::string_view name, std::optional<kernel> device_code,
                                       const void* origin);

  program(std::string_view name, std::optional<kernel> device_code, const void* origin);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

  /// For a report, where a callable keeps it on the cores.
  [[nodiscard]] const std::string& name_on_the_cores() const noexcept { return name_on_the_cores_; }

  [[nodiscard]] const kernel* device_code() const noexcept { return device_code_ ? &*device_code_ : nullptr; }
  [[nodiscard]] const void* origin() const noexcept { return origin_; }

  // The scheduler's. They change, so they have a cache line of their own.
  alignas(64) std::atomic<double> seconds_an_element = 0;  ///< On one core; 0 until it is measured.
  std::atomic<void*> advisor = nullptr;

 private:
  alignas(64) std::string name_;
  std::string name_on_the_cores_;
  std::optional<kernel> device_code_;
  const void* origin_;
};

/// Spares a call in a loop the writing of its text: each instantiation of a skeleton keeps one, as a static.
class program_cache : immovable {
 public:
  /// All that the text depends on beside the skeleton's types, the tuning and the inputs' strides,
  /// windows and functions: a few numbers and flags.
  struct variant {
    template <std::integral... Numbers>
    // NOLINTNEXTLINE(google-explicit-constructor): written as a list
    variant(Numbers... given) noexcept : numbers{static_cast<std::uint64_t>(given)...} {}

    friend bool operator==(const variant&, const variant&) = default;

    std::array<std::uint64_t, 6> numbers;
  };

  /// Calls `write` the first time for each form of the text. That gives nothing if a device cannot
  /// run it.
  [[nodiscard]] program& get(std::string_view name, const kernel_tuning& tuned,
                             std::span<const operand> inputs, const variant& which,
                             function_ref<std::optional<kernel>()> write);

 private:
  struct entry;

  std::atomic<const entry*> first_ = nullptr;
};

}  // namespace yoke::detail
