// All that a back end supplies: memory, copy, compile, launch and wait. It knows no skeleton.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/device.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/kernel.hpp>

namespace yoke::detail {

/// The shared dialect is written out in the common part of C++ and OpenCL C where that can be, and as C++.
enum class language : std::uint8_t { dialect, dialect_in_cpp, opencl_c, cuda_cpp, ptx };

/// A whole text for one back end's compiler.
struct source_code {
  detail::language language = language::dialect;
  std::string text;
  std::string entry;
  std::map<std::string, std::string_view> macros;  ///< The portable macros in it, by `file:line`.
  bool has_unread_includes = false;  ///< So the text does not tell what the compiler will make of it.
  bool is_generated = false;  ///< By a skeleton, and so it needs only the engine's part of the dialect.
  bool has_axes = true;       ///< Otherwise it is launched with its groups and work-items in a line.

  [[nodiscard]] bool is_dialect() const noexcept {
    return language == language::dialect || language == language::dialect_in_cpp;
  }
};

/// A kernel's argument as a launch takes it: a scalar's bytes, or else device memory, which may be null.
struct launch_argument {
  std::span<const std::byte> scalar;
  void* memory = nullptr;

  /// The value that the kernel's parameter gets.
  [[nodiscard]] std::span<const std::byte> bytes() const noexcept {
    return scalar.empty() ? std::as_bytes(std::span(&memory, 1)) : scalar;
  }
};

/// A kernel that is loaded on a device.
struct device_kernel : immovable {
  virtual ~device_kernel() = default;

  std::string name;
  std::optional<std::size_t> parameters;  ///< Their number, which an old CUDA driver does not tell.
  std::size_t max_group_size = 0;
  bool has_axes = true;  ///< As its source.
};

/// In place of a kernel, for CUDA alone: as `launch_foreign`'s `enqueue`.
struct foreign_kernel final : device_kernel {
  explicit foreign_kernel(function_ref<int(void*)> call) noexcept : enqueue(call) {}

  function_ref<int(void* stream)> enqueue;
};

/// What `queue::launch` throws when the argument at `index`, from 0, is not of its parameter's size.
[[nodiscard]] signature_mismatch wrong_argument_size(const device_kernel& kernel, std::size_t index,
                                                     std::size_t bytes);

/// Runs commands in order, and returns before they end. One thread adds to it, and any may wait.
class queue : immovable {
 public:
  virtual ~queue() = default;

  /// Host memory that the device can copy at full speed, freed with the queue. Called once at most.
  virtual std::span<std::byte> pin(std::size_t bytes) = 0;

  /// Whether that memory of the user's is as good.
  [[nodiscard]] virtual bool reaches(std::span<const std::byte> /*host*/) const { return false; }
  [[nodiscard]] virtual bool kernels_reach_pinned_memory() const noexcept { return false; }

  virtual void upload(std::span<const std::byte> from, void* to, std::size_t offset) = 0;
  virtual void download(void* from, std::size_t offset, std::span<std::byte> to) = 0;
  virtual void copy(void* from, std::size_t from_offset, std::size_t bytes, void* to, std::size_t offset) = 0;

  /// Repeats `word`. Unless its four bytes are equal, the offset and the length are multiples of four.
  virtual void fill(void* memory, std::size_t offset, std::size_t bytes, std::uint32_t word) = 0;
  virtual void launch(device_kernel& kernel, const lattice& shape,
                      std::span<const launch_argument> arguments) = 0;

  /// A launch that is to be made many times, and so may be set up once. What it is given must outlive it.
  virtual std::function<void()> bind(device_kernel& kernel, const lattice& shape,
                                     std::span<const launch_argument> arguments) {
    return [this, &kernel, &shape, arguments] { launch(kernel, shape, arguments); };
  }

  /// Returns when every command has ended, and keeps no core busy for long.
  virtual void wait() = 0;

  /// Null if this back end has no such handle.
  virtual void* native(handle_kind kind) = 0;
};

class memory_source : immovable {
 public:
  virtual ~memory_source() = default;

  /// Throws `out_of_memory`.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) = 0;
};

/// One device, and the source of its memory. Any thread may call it; `start` comes once, before anything
/// but `compiler`.
class driver : public memory_source {
 public:
  virtual void start() = 0;
  virtual void make_current() {}

  /// Null if this back end cannot pin memory for users.
  virtual memory_source* pinned_memory() { return nullptr; }
  virtual std::unique_ptr<queue> make_queue() = 0;

  /// Names all that decides what `compile` makes of a text, for the cache's key.
  virtual std::string compiler() = 0;
  virtual std::string compile(const source_code& source) = 0;

  /// Whether `compile` too may come before `start`, or beside it.
  [[nodiscard]] virtual bool compiles_before_start() const noexcept { return false; }

  virtual std::unique_ptr<device_kernel> load(const std::string& binary, const std::string& name) = 0;
};

struct found_device {
  device_info info;
  std::string uuid;  ///< The same for one card under CUDA and OpenCL; empty if unknown.
  std::unique_ptr<detail::driver> driver;
};

/// Each returns one device or more, or else throws a `device_error` that gives the reason.
std::vector<found_device> list_cuda_devices();
std::vector<found_device> list_opencl_devices();

/// Compiles with no device and discards the result. Returns false if NVRTC is not installed.
bool check_with_nvrtc(const source_code& source);

}  // namespace yoke::detail
