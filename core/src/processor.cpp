// Starting a device, and sharing its channels and programs between threads.
#include "processor.hpp"

#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>

#include "counters.hpp"
#include "kernel_cache.hpp"

namespace yoke::detail {
namespace {

std::unique_ptr<program> load_or_compile(driver& device, const std::string& device_name,
                                         const source_code& source, const std::string& key) {
  const kernel_cache cache = kernel_cache::from_environment();
  if (const auto binary = cache.read(key)) {
    try {
      auto loaded = device.load(*binary, source.entry);
      log_debug(fmt::format("{}: kernel '{}' came from the cache", device_name, source.entry));
      return loaded;
    } catch (const error& refusal) {
      log_info(fmt::format("a cached kernel was refused, and is compiled again: {}", refusal.what()));
    }
  }
  log_info(fmt::format("{}: compiling kernel '{}'", device_name, source.entry));
  const std::string binary = device.compile(source);
  auto loaded = device.load(binary, source.entry);
  cache.write(key, binary);
  return loaded;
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
  if (found_.driver) memory_.emplace(*found_.driver, found_.info);
}

driver& processor::start() {
  if (!started_) {
    const std::scoped_lock lock(starting_);
    if (!started_) {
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

channel& processor::own_channel() {
  channel& own = leased_channel();
  const std::scoped_lock lock(unfinished_mutex_);
  std::erase_if(unfinished_, [&](channel* other) {
    if (other != &own) other->commands().wait();
    return other != &own;
  });
  return own;
}

void processor::leave_unfinished() {
  channel& own = leased_channel();
  const std::scoped_lock lock(unfinished_mutex_);
  unfinished_.insert(&own);
}

channel& processor::leased_channel() {
  auto& leased = channel_leases::of_this_thread().channels;
  if (const auto own = leased.find(this); own != leased.end()) return *own->second;

  driver& device = start();
  const std::scoped_lock lock(mutex_);
  if (idle_channels_.empty()) idle_channels_.push_back(std::make_unique<channel>(device.make_queue()));
  channel& taken = *(leased[this] = std::move(idle_channels_.back()));
  idle_channels_.pop_back();
  return taken;
}

program& processor::load(const source_code& source) {
  driver& device = start();
  const std::string key = kernel_cache::key_of(device.compiler() + '\n' + source.entry + '\n' + source.text);
  program_slot& slot = [&]() -> program_slot& {
    const std::scoped_lock lock(mutex_);
    return programs_[key];
  }();
  const std::scoped_lock lock(slot.mutex);
  if (!slot.loaded) {
    slot.loaded = load_or_compile(device, info().name, source, key);
    add_to_counter(&activity::kernels_compiled);
  }
  return *slot.loaded;
}

}  // namespace yoke::detail
