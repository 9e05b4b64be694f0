// Starting a device, and sharing its channels and programs between threads.
#include "devices/processor.hpp"

#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/disk_cache.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>

#include "devices/counters.hpp"
#include "devices/guarded_queue.hpp"
#include "kernels/compile_turn.hpp"
#include "process/driver_scope.hpp"

namespace yoke::detail {
namespace {

constexpr std::uintmax_t most_cached_kernel_bytes = std::uintmax_t{256} << 20;

disk_cache cache_for(const source_code& source) {
  return source.has_unread_includes ? disk_cache({}, 0)
                                    : disk_cache::named("kernels-v1", most_cached_kernel_bytes);
}

}  // namespace

// The channels that one thread holds. Users' destructors may need one after this thread's own have run, so
// what is destroyed at the thread's end is only the hook that returns them.
struct processor::channel_leases {
  struct return_at_exit : immovable {
    ~return_at_exit() {
      for (auto& [owner, leased] : held->channels) {
        const std::scoped_lock lock(owner->mutex_);
        owner->idle_channels_.push_back(std::move(leased));
      }
      delete std::exchange(held, nullptr);  // NOLINT(cppcoreguidelines-owning-memory)
    }
  };

  static channel_leases& of_this_thread() {
    if (held == nullptr) held = new channel_leases;  // NOLINT(cppcoreguidelines-owning-memory)
    thread_local const return_at_exit hook;
    return *held;
  }

  std::map<processor*, std::unique_ptr<channel>> channels;
  static inline thread_local channel_leases* held = nullptr;  // NOLINT(*-avoid-non-const-global-variables)
};

processor::processor(found_device found) : found_(std::move(found)) {
  if (!found_.driver) return;
  memory_.emplace(*found_.driver, found_.info);
  if (memory_source* pinning = found_.driver->pinned_memory()) pinned_memory_.emplace(*pinning, found_.info);
}

void processor::refuse_if_inherited() const {
  if (!is_inherited()) return;
  throw device_lost(fmt::format(
      "{}: a driver does not survive fork; fork before Yoke first looks for devices, or call exec",
      info().name));
}

driver& processor::start() {
  refuse_if_inherited();
  if (!started_) {
    const std::scoped_lock lock(starting_);
    if (!started_) {
      const driver_scope starting;
      found_.driver->start();
      log_info(fmt::format("{}: started {}", info().name, info().description));
      started_ = true;
    }
  }
  return *found_.driver;
}

memory_pool& processor::memory() {
  start();
  return *memory_;  // NOLINT(bugprone-unchecked-optional-access): whatever can start has a pool
}

void processor::give_back(std::unique_ptr<memory_block> taken, std::size_t bytes) noexcept {
  if (!memory_ || is_inherited()) return;
  if (taken->is_exposed.exchange(false)) {
    const auto& leased = channel_leases::of_this_thread().channels;
    if (const auto own = leased.find(this); own != leased.end())
      taken->record(*own->second, {{0, bytes}, true});
  }
  memory_->give_back(std::move(taken), bytes);
}

memory_pool& processor::pinned_memory() {
  start();
  return *pinned_memory_;  // NOLINT(bugprone-unchecked-optional-access): as the contract says
}

void processor::finish_this_threads_commands() {
  for (const auto& [owner, leased] : channel_leases::of_this_thread().channels) {
    if (!owner->is_lost() && !leased->is_idle()) leased->wait();
  }
}

channel& processor::own_channel() {
  refuse_if_inherited();
  auto& leased = channel_leases::of_this_thread().channels;
  if (const auto own = leased.find(this); own != leased.end()) return *own->second;

  driver& started = start();
  const std::scoped_lock lock(mutex_);
  if (idle_channels_.empty()) {
    const float_mode_scope for_the_driver;  // rusticl computes here, and starts a thread
    idle_channels_.push_back(std::make_unique<channel>(device(*this), guarded(*this, started.make_queue())));
  }
  channel& taken = *(leased[this] = std::move(idle_channels_.back()));
  idle_channels_.pop_back();
  return taken;
}

std::string processor::key_of(const source_code& source) const {
  refuse_if_inherited();
  return disk_cache::key_of(found_.driver->compiler() + '\n' + source.entry + '\n' + source.text);
}

bool processor::has_cached(const source_code& source) const {
  return cache_for(source).read(key_of(source)).has_value();
}

std::unique_ptr<device_kernel> processor::load_or_compile(const source_code& source, const std::string& key) {
  if (!found_.driver->compiles_before_start()) start();
  const driver_scope compiling;
  const disk_cache cache = cache_for(source);
  std::optional<std::string> cached = cache.read(key);
  std::optional<compile_turn> turn;
  if (!cached) {
    turn.emplace(key);
    cached = cache.read(key);
  }
  if (cached) {
    driver& started = start();
    try {
      auto loaded = started.load(*cached, source.entry);
      log_debug(fmt::format("{}: kernel '{}' came from the cache", info().name, source.entry));
      return loaded;
    } catch (const error& refusal) {
      log_info(fmt::format("a cached kernel was refused, and is compiled again: {}", refusal.what()));
    }
  }
  log_info(fmt::format("{}: compiling kernel '{}'", info().name, source.entry));
  const std::string binary = found_.driver->compile(source);
  auto loaded = start().load(binary, source.entry);
  cache.write(key, binary);
  return loaded;
}

device_kernel& processor::load(const source_code& source) {
  const std::string key = key_of(source);
  program_slot& slot = [&]() -> program_slot& {
    const std::scoped_lock lock(mutex_);
    return programs_[key];
  }();
  const std::scoped_lock lock(slot.mutex);
  if (!slot.loaded) {
    slot.loaded = load_or_compile(source, key);
    slot.loaded->has_axes = source.has_axes;
    add_to_counter(&activity::kernels_compiled);
  }
  return *slot.loaded;
}

}  // namespace yoke::detail
