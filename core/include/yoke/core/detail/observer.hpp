// How the floors above hear what the processors do. Core only calls what it has been given.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/device.hpp>

namespace yoke::detail {

enum class direction : std::uint8_t { upload, download };

/// What a thread has a device do.
enum class occupation : std::uint8_t { work, copy, none };

/// A time in which one thread did one thing on one device.
struct stretch {
  device where;
  occupation kind = occupation::work;
  std::string_view name;
  double began = 0;
  double ended = 0;
};

/// Any thread may call these, and none may throw. Each is null while nobody listens.
struct observers {
  std::atomic<void (*)(const stretch&)> of_stretches = nullptr;
  std::atomic<void (*)(device, direction, std::uint64_t)> of_bytes = nullptr;

  /// Gets the bytes and the seconds of each large copy of a container or a buffer.
  std::atomic<void (*)(device, direction, std::uint64_t, double)> of_copy_times = nullptr;
};

constinit inline observers observing;  // NOLINT(*-avoid-non-const-global-variables)

[[nodiscard]] inline bool is_tracing() noexcept {
  return observing.of_stretches.load(std::memory_order_relaxed) != nullptr;
}

/// Tells a trace, if there is one, what this thread does for one block. An inner one interrupts the one
/// around it, so a thread is in one place at a time. `name` must outlive it.
class traced : immovable {
 public:
  traced(device where, occupation kind, std::string_view name) noexcept : own_{where, kind, name} {
    if (is_tracing()) begin();
  }
  ~traced() {
    if (is_open_) end();
  }

  /// Whether this thread is already traced as working on that device.
  [[nodiscard]] static bool is_at_work_on(device where) noexcept;

 private:
  void begin() noexcept;
  void end() noexcept;
  void report(double now) noexcept;

  stretch own_;
  traced* outer_ = nullptr;
  bool is_open_ = false;
};

}  // namespace yoke::detail
