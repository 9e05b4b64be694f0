// Detached threads, and the wait for them at exit.
#include <array>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/detail/thread.hpp>

namespace yoke::detail {
namespace {

struct background_threads {
  std::mutex mutex;
  std::condition_variable ended;
  std::size_t running = 0;
  std::stop_source exiting;
};

// A driver registers its exit handlers when it is first called, so they would run before any of ours. Only
// the main thread's thread-local destructors are sure to come earlier.
struct exit_guard : immovable {
  ~exit_guard() { end_background_work(); }
};

[[gnu::constructor]] void guard_loading_thread() {
  thread_local const exit_guard guard;
  // A forked child has none of the threads, and one of them may have held the mutex.
  pthread_atfork(nullptr, nullptr, [] { std::construct_at(&immortal<background_threads>()); });
}

thread_local bool spins_in_waits = true;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace

void in_background(std::function<void(const std::stop_token&)> work) {
  auto& threads = immortal<background_threads>();
  const std::scoped_lock lock(threads.mutex);
  thread([&threads, work = std::move(work), stop = threads.exiting.get_token()]() mutable {
    std::exchange(work, nullptr)(stop);
    const std::scoped_lock ending(threads.mutex);
    --threads.running;
    threads.ended.notify_all();
  }).detach();
  ++threads.running;
}

void end_background_work() {
  auto& threads = immortal<background_threads>();
  std::unique_lock lock(threads.mutex);
  threads.exiting.request_stop();
  threads.ended.wait(lock, [&] { return threads.running == 0; });
  threads.exiting = {};  // the library may have been loaded by a thread that ends before the process
}

// A thread with a shorter time slice may take the core from one with a longer. glibc has no call for it yet.
void ask_for_prompt_wakeups() noexcept {
  struct {
    std::uint32_t size = 0;
    std::uint32_t policy = 0;
    std::uint64_t flags = 0;
    std::int32_t nice = 0;
    std::uint32_t priority = 0;
    std::uint64_t slice_nanoseconds = 0;
    std::array<std::uint64_t, 2> for_deadlines{};
  } own;
  if (syscall(SYS_sched_getattr, 0, &own, sizeof own, 0) != 0 || own.policy != SCHED_OTHER) return;
  own.slice_nanoseconds = 100'000;
  syscall(SYS_sched_setattr, 0, &own, 0);
}

void allow_spinning(bool is_allowed) noexcept { spins_in_waits = is_allowed; }
bool may_spin() noexcept { return spins_in_waits; }

bool sleep_unless_stopped(std::chrono::duration<double> time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace yoke::detail
