// GPU kernels, compiled from their text at run time. docs/kernels.md describes the shared dialect.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/detail/launching.hpp>
#include <yoke/core/device.hpp>
#include <yoke/core/grid.hpp>
#include <yoke/core/kernel_argument.hpp>
#include <yoke/core/portable.hpp>

namespace yoke {

/// A name that a kernel in the shared dialect may use, for a `YOKE_FN` or for a compile-time constant.
/// Each new value is a new kernel to compile, so values that vary belong in the arguments.
class binding {
 public:
  /// Lets the text call `function` by that name.
  template <portable_function F>
  binding(std::string name, const F& function) : name_(std::move(name)), definition_(function.definition()) {}

  /// Lets the text use `value` by that name, also as the size of an array.
  template <detail::device_number T>
  binding(std::string name, T value) : name_(std::move(name)), definition_(detail::constant_of(value)) {}

  /// @cond detail
  binding(std::string name, const detail::definition& defined)
      : name_(std::move(name)), definition_(defined) {}
  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const detail::definition& definition() const noexcept { return definition_; }
  /// @endcond

 private:
  std::string name_;
  detail::definition definition_;
};

/// One entry point in the shared dialect, or in plain OpenCL C, CUDA C++ or PTX; the text tells which.
///
/// A kernel is compiled when a device first needs it, once a process, and is cached on disk. Copies are
/// cheap, and any number of threads may launch one at once.
class kernel {
 public:
  /// Text in the shared dialect may use the portable definitions of the calling
  /// source file. So call this directly, and move the result: `make_unique` and `emplace` are compiled once
  /// for all files. Throws `compile_error` if the text has no kernel called `name`, or one name has two
  /// meanings.
  kernel(std::string_view source, std::string_view name, std::initializer_list<binding> bindings = {},
         const detail::source_file& caller = detail::this_source_file);

  /// The same, with bindings that were collected at run time.
  kernel(std::string_view source, std::string_view name, const std::vector<binding>& bindings,
         const detail::source_file& caller = detail::this_source_file);

  /// @cond detail
  /// For a text that a skeleton has generated.
  kernel(std::string_view source, std::string_view name, const std::vector<binding>& bindings,
         const detail::source_file& scope, detail::accessor_forms forms, std::size_t group_size);

  // Skeletons copy kernels many times, so these are compiled once.
  kernel(const kernel& other) noexcept;
  kernel& operator=(const kernel& other) noexcept;
  kernel(kernel&& other) noexcept;
  kernel& operator=(kernel&& other) noexcept;
  ~kernel();
  /// @endcond

  /// Runs the kernel on `target()`, and returns when its outputs are complete. A grid of no groups does
  /// nothing. Throws `argument_error` if an argument differs from its parameter in type or size, if the
  /// kernel writes to what is `in`, or if it cannot write to what is `out`.
  template <kernel_argument... Args>
  void operator()(const grid& shape, const Args&... arguments) const {
    const std::array<detail::argument, sizeof...(Args)> described{detail::with_type(arguments)...};
    detail::launch_checked(*this, shape, described);
  }

  /// Where a launch from this thread runs: in a hybrid worker, on that worker's processor; otherwise on the
  /// placement's first GPU that takes this language. The host runs kernels through an OpenCL driver for the
  /// CPU, such as PoCL. Throws `placement_error` if no device fits.
  [[nodiscard]] device target() const;

  /// Whether that device takes this kernel's language, and has the `double` and the C++ that it may need.
  [[nodiscard]] bool runs_on(device where) const noexcept;

  /// Compiles now what the first launch on that device would. Throws `compile_error`, or `device_error` for a
  /// `double` that the device lacks.
  void compile(device where) const;

  /// The largest `grid::group_size` with which this kernel runs on `target()`.
  [[nodiscard]] std::size_t max_group_size() const;

  /// The same on that device.
  [[nodiscard]] std::size_t max_group_size(device where) const;

  /// Its entry point's.
  [[nodiscard]] const std::string& name() const noexcept;

 private:
  friend detail::kernel_state& detail::state_of(const kernel& held) noexcept;

  std::shared_ptr<detail::kernel_state> state_;
};

/// Compiles a kernel for every back end at hand that takes its language, as for a portable function.
std::vector<std::string> check_portable(const kernel& checked);

}  // namespace yoke
