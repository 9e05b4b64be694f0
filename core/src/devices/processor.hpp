// What stands behind a `device`: its driver, and all that every back end shares. Never destroyed.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <yoke/core/detail/fork.hpp>

#include "devices/backend.hpp"
#include "devices/channel.hpp"
#include "memory/memory_pool.hpp"

namespace yoke::detail {

class processor : immovable {
 public:
  /// The host has no driver, and only its `info` may be asked for.
  explicit processor(found_device found);

  [[nodiscard]] const device_info& info() const noexcept { return found_.info; }
  [[nodiscard]] const std::string& uuid() const noexcept { return found_.uuid; }
  [[nodiscard]] bool is_started() const noexcept { return started_; }

  /// Whether its driver was loaded before this process was forked, and so would hang here.
  [[nodiscard]] bool is_inherited() const noexcept { return generation_ != fork_generation(); }

  /// Throws `device_lost` if it is.
  void refuse_if_inherited() const;

  /// Whether it is known that nothing more can be done on it.
  [[nodiscard]] bool is_lost() const noexcept { return health_ != health::sound || is_inherited(); }
  void set_lost(bool is_lost) noexcept { health_ = is_lost ? health::lost : health::sound; }

  /// Marks it as lost, and returns whether this is the first such call since it was.
  [[nodiscard]] bool announce_loss() noexcept {
    return health_.exchange(health::announced) != health::announced;
  }

  /// The driver, started if it was not yet. The functions below start it too.
  driver& start();

  memory_pool& memory();
  /// To `memory()`. A forked child may destroy what its parent took, and keeps none of it.
  void give_back(std::unique_ptr<memory_block> taken, std::size_t bytes) noexcept;

  /// Only CUDA devices have one.
  memory_pool& pinned_memory();

  /// The calling thread's channel. It passes to another thread when this one ends.
  channel& own_channel();

  /// Waits for what the calling thread has queued, on every device that is not lost.
  static void finish_this_threads_commands();

  /// From this process's programs, or else the disk cache, or else the compiler.
  device_kernel& load(const source_code& source);
  [[nodiscard]] bool has_cached(const source_code& source) const;

 private:
  enum class health : std::uint8_t { sound, lost, announced };
  struct channel_leases;

  struct program_slot {
    std::mutex mutex;  // held while compiling, so that threads which want one kernel compile it once
    std::unique_ptr<device_kernel> loaded;
  };

  [[nodiscard]] std::string key_of(const source_code& source) const;
  [[nodiscard]] std::unique_ptr<device_kernel> load_or_compile(const source_code& source,
                                                               const std::string& key);

  found_device found_;
  unsigned generation_ = fork_generation();
  std::mutex starting_;
  std::atomic<bool> started_ = false;
  std::atomic<health> health_ = health::sound;
  std::optional<memory_pool> memory_;
  std::optional<memory_pool> pinned_memory_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<channel>> idle_channels_;
  std::map<std::string, program_slot> programs_;
};

/// The devices of one back end.
struct backend_listing {
  std::vector<device> devices;
  std::string absence;  ///< The reason, if there are none.
};

/// The first call for a back end loads its driver, which takes up to a few hundred milliseconds.
const backend_listing& listing_of(backend which);

/// Null until `listing_of` has returned for that back end.
const backend_listing* known_listing_of(backend which);

device seq_device();

}  // namespace yoke::detail
