// The processors of this machine.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <yoke/core/detail/abi.hpp>

// The types behind CUDA's and OpenCL's handles, so that no vendor's header is needed here.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
struct CUstream_st;
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace yoke {

/// How Yoke reaches a device.
enum class backend : std::uint8_t { host, cuda, opencl };

/// What a device is and what it can hold. Sizes are in bytes, and 0 for the host.
struct device_info {
  std::string name;                       ///< Its placement word: `seq`, `cpu`, `cuda:N` or `opencl:N`.
  std::string description;                ///< For people.
  yoke::backend backend = backend::host;  ///< How it is reached.
  bool is_gpu = false;             ///< False for the host, and for an OpenCL device that is really the CPU.
  bool has_double = true;          ///< Whether kernels may use `double`.
  std::size_t units = 1;           ///< Cores, or multiprocessors.
  std::size_t memory = 0;          ///< All of its memory.
  std::size_t largest_buffer = 0;  ///< The most that one buffer holds.
  bool has_cpp = true;             ///< Whether portable text may be C++ beyond what OpenCL C has.
};

/// `cudaStream_t`, `cl_command_queue`, `cl_context` or `cl_device_id`.
template <class T>
concept native_handle = std::same_as<T, CUstream_st*> || std::same_as<T, _cl_command_queue*> ||
                        std::same_as<T, _cl_context*> || std::same_as<T, _cl_device_id*>;

namespace detail {

class processor;

enum class handle_kind : std::uint8_t { cuda_stream, opencl_queue, opencl_context, opencl_device };

template <native_handle T>
constexpr handle_kind kind_of_handle = std::same_as<T, CUstream_st*>         ? handle_kind::cuda_stream
                                       : std::same_as<T, _cl_command_queue*> ? handle_kind::opencl_queue
                                       : std::same_as<T, _cl_context*>       ? handle_kind::opencl_context
                                                                             : handle_kind::opencl_device;

}  // namespace detail

/// A cheap handle to one processor, valid until the process ends. All cores together are the one device
/// `cpu`.
class device {
 public:
  /// What it is.
  [[nodiscard]] const device_info& info() const noexcept;

  /// Its placement word.
  [[nodiscard]] const std::string& name() const noexcept { return info().name; }

  /// Its model, for people.
  [[nodiscard]] const std::string& description() const noexcept { return info().description; }

  /// Whether it is `cpu` or `seq`.
  [[nodiscard]] bool is_host() const noexcept { return info().backend == backend::host; }

  /// The vendor's handle, for users' own CUDA or OpenCL code. A stream or queue is the calling thread's own.
  /// Throws `argument_error` if this device has no handle of that type.
  template <native_handle Handle>
  [[nodiscard]] Handle native() const {
    return static_cast<Handle>(handle(detail::kind_of_handle<Handle>));
  }

  /// Waits for what the calling thread has queued on this device. Under `auto`, `cpu` stands for them all.
  void wait() const;

  /// Yoke keeps a device's freed memory for reuse, pinned memory too. This gives it back, for other
  /// libraries.
  void release_idle_memory() const;

  /// @cond detail
  explicit device(detail::processor& processor) noexcept : processor_(&processor) {}
  [[nodiscard]] detail::processor& processor() const noexcept { return *processor_; }
  /// @endcond

  /// Whether they are handles to one processor.
  friend bool operator==(device, device) = default;

 private:
  [[nodiscard]] void* handle(detail::handle_kind kind) const;

  detail::processor* processor_;
};

/// A back end that offers no device.
struct absent_backend {
  std::string name;    ///< `cuda` or `opencl`.
  std::string reason;  ///< Why, and what to install.
};

/// The devices that were found, as a range, and the back ends that had none.
struct device_list : std::vector<device> {
  std::vector<absent_backend> absent;  ///< Empty if both offer a device.
};

/// `cpu`, then every CUDA device, then every OpenCL device. The first call loads the drivers.
[[nodiscard]] device_list devices();

namespace detail {

/// `cpu`, with no driver loaded.
[[nodiscard]] device host_device();

}  // namespace detail

}  // namespace yoke
