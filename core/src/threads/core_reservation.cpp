// The sleepers are tasks in an arena that oneTBB serves before any other.
#include <atomic>
#include <chrono>

#include <oneapi/tbb/task_arena.h>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/core_reservation.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/detail/thread_pool.hpp>

namespace yoke::detail {
namespace {

constexpr std::chrono::seconds longest_reservation(2);  // so that a driver which hangs keeps no core

constinit std::atomic<std::size_t> reserved_cores = 0;  // NOLINT(*-avoid-non-const-global-variables)

struct sleepers {
  tbb::task_arena tasks{static_cast<int>(core_count() / 2), 0, tbb::task_arena::priority::high};
};

}  // namespace

core_reservation::core_reservation() {
  std::size_t before = reserved_cores;
  do {
    if (2 * (before + 1) >= core_count() || !has_shared_threads()) return;
  } while (!reserved_cores.compare_exchange_weak(before, before + 1));
  immortal<sleepers>().tasks.enqueue([ended = ended_.get_token()] {
    sleep_unless_stopped(longest_reservation, ended);
    --reserved_cores;
  });
}

core_reservation::~core_reservation() { ended_.request_stop(); }

std::size_t core_reservation::count() noexcept { return reserved_cores.load(std::memory_order_relaxed); }

}  // namespace yoke::detail
