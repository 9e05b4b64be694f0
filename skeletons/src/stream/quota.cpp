// The thread that advances `coarse_clock`.
#include <chrono>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/fork.hpp>
#include <yoke/skeletons/stream/detail/quota.hpp>

namespace yoke::detail {
namespace {

constexpr std::chrono::milliseconds tick(10);
constexpr std::uint64_t idle_ticks = 10;  // after which the thread ends

// NOLINTBEGIN(*-avoid-non-const-global-variables)
constinit std::atomic<std::uint64_t> last_tick_wanted = 0;
constinit std::atomic<unsigned> ticking_generation = 0;  // one more than the fork's, or 0 with no thread
// NOLINTEND(*-avoid-non-const-global-variables)

bool is_tick_wanted() { return coarse_clock < last_tick_wanted + idle_ticks; }

void keep_ticking(const std::stop_token& stop) {
  do {
    while (is_tick_wanted() && sleep_unless_stopped(tick, stop)) ++coarse_clock;
    ticking_generation = 0;
  } while (!stop.stop_requested() && is_tick_wanted() &&
           ticking_generation.exchange(fork_generation() + 1) == 0);
}

}  // namespace

std::uint64_t tick_soon() {
  const std::uint64_t soon = coarse_clock + 2;
  if (last_tick_wanted < soon) last_tick_wanted = soon;
  const unsigned own = fork_generation() + 1;
  if (ticking_generation != own && ticking_generation.exchange(own) != own) in_background(keep_ticking);
  return soon;
}

std::uint64_t batch_limits::last_tick_for(std::size_t items) const {
  if (!is_timed || items <= 1) return UINT64_MAX;
  const bool is_overrun =
      of_source != nullptr && (of_source->cut_batches > 2 || of_source->bytes > bytes_of_source);
  return is_overrun ? 1 : tick_soon();
}

}  // namespace yoke::detail
