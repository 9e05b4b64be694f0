// EGL's devices, and the threads that hold their contexts. Neither is ever destroyed.
#pragma once

#include <cstddef>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/function_ref.hpp>

#include "process/driver_scope.hpp"
#include "shaders/api.hpp"

namespace yoke::detail::opengl {

class canvas;

/// While a driver starts or compiles. `exit` waits for it, since LLVM crashes if it is torn down in mid-call.
/// Throws `device_lost` once that has happened.
class compiling_scope : immovable {
 public:
  compiling_scope();

 private:
  std::promise<void> ended_;  // by its destructor
  driver_scope driver_;
};

/// Throws `device_lost` once `exit` has come to the drivers, whose handlers free what any call may read.
/// It waits for the calls that are running, so a long one asks this now and then.
void refuse_if_exiting();

/// What only a context can tell.
struct renderer_facts {
  std::string description;
  bool is_software = false;
  std::size_t longest_side = 0;
  std::size_t most_inputs = 0;
  std::size_t most_outputs = 0;
};

/// One device of EGL. Its contexts are current on threads of their own, so a caller's context is not touched.
class renderer : immovable {
 public:
  explicit renderer(EGLDeviceEXT handle);

  [[nodiscard]] bool is_card() const noexcept { return is_card_; }
  [[nodiscard]] bool is_nvidias() const noexcept { return is_nvidias_; }

  /// Whether CUDA's or OpenCL's device is this card.
  [[nodiscard]] bool is(device gpu) const;

  /// Starts it. Nothing if it does not start, and then `failure` says why.
  [[nodiscard]] const std::optional<renderer_facts>& start();
  [[nodiscard]] const std::string& failure() const noexcept { return failure_; }

  /// Calls `work` in a context that no other call is using, and waits for it. In software, calls take turns.
  void perform(function_ref<void(canvas&)> work);

 private:
  class context_thread;

  EGLDeviceEXT handle_;
  bool is_card_ = false;
  bool is_nvidias_ = false;
  std::string uuid_;

  std::once_flag starting_;
  std::optional<renderer_facts> facts_;
  std::string failure_;

  std::mutex mutex_;
  std::vector<context_thread*> idle_;
};

/// The first call loads EGL. Throws `placement_error` if there is none, and `device_lost` after a `fork`.
[[nodiscard]] std::deque<renderer>& renderers();

struct shader_place {
  renderer* drawer;
  const renderer_facts* facts;
  device where;
};

/// The started renderer that the placement asks for. Throws `placement_error`, which says what to install.
[[nodiscard]] shader_place place_shader(const context& run);

}  // namespace yoke::detail::opengl
