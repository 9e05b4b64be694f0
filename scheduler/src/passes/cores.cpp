// Timing a pass on a core, and sharing it out.
#include "passes/cores.hpp"

#include <algorithm>
#include <bit>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/core_reservation.hpp>
#include <yoke/core/detail/thread_pool.hpp>

#include "passes/records.hpp"

namespace yoke::detail {
namespace {

void run_timed(const pass& work, index_range part) {
  const double began = seconds_now();
  work.on_core(part);
  work.code->seconds_an_element.store((seconds_now() - began) / elements_in(work, part),
                                      std::memory_order_relaxed);
}

// Cuts a part into nearly equal chunks of whole grains. The first to run is timed.
class chunks {
 public:
  chunks(const context& run, const pass& work, index_range part, std::uint64_t wanted)
      : run_(&run),
        work_(&work),
        on_core_(work.on_core),
        part_(part),
        grain_(work.grain),
        grains_(divide_up(part.size(), grain_)),
        count_(std::min(wanted, grains_)) {}

  [[nodiscard]] std::size_t count() const noexcept { return count_; }

  void operator()(std::size_t chunk) const { (*this)(chunk, chunk + 1); }

  void operator()(std::size_t first, std::size_t last) const {
    const index_range own{start_of(first), start_of(last)};
    const traced_part shown(*run_, *work_, host_, own);
    if (first == 0) {
      run_timed(*work_, own);
    } else {
      on_core_(own);
    }
  }

 private:
  [[nodiscard]] std::uint64_t start_of(std::uint64_t chunk) const noexcept {
    return std::min(part_.first + grains_ * chunk / count_ * grain_, part_.last);
  }

  // What each core needs is copied here, so that it fetches few of the caller's cache lines.
  const context* run_;
  const pass* work_;
  function_ref<void(index_range)> on_core_;
  index_range part_;
  std::uint64_t grain_;
  std::uint64_t grains_;
  std::uint64_t count_;
  device host_ = host_device();
};

// A tiny share's time is mostly the cache misses that sharing causes, so one slow timing could keep a small
// pass shared for good. It now and then runs on one core: twice, since the first finds its data elsewhere.
bool is_due_to_run_alone(const pass& work, index_range part, std::uint64_t shares) {
  constexpr std::uint64_t most_shares = 64;
  constexpr double most_elements = 16384;
  constexpr unsigned period = 127;  // a prime, so that each pass of a loop has its turn
  thread_local unsigned passes = 0;
  thread_local const program* owed_a_second = nullptr;
  if (shares > most_shares || elements_in(work, part) > most_elements) return false;
  const bool is_first = ++passes % period == 0;
  if (!is_first && owed_a_second != work.code) return false;
  owed_a_second = is_first ? work.code : nullptr;
  return true;
}

void share_out(const context& run, const pass& work, index_range part) {
  const tuning& tuned = *run.tuned;
  const double seconds = seconds_on_one_core(work, part);
  if (seconds > tuned.seconds_for_stealing * static_cast<double>(run.threads)) {
    const chunks many(run, work, part, tuned.chunks_a_thread * run.threads);
    parallel_ranges(run, many.count(), many);
  } else {
    // A power of two, so that noise in the timing seldom moves the data to other cores.
    const auto worth = std::bit_floor(static_cast<std::uint64_t>(seconds / tuned.seconds_a_share));
    const std::size_t threads = std::min(run.threads, core_count() - core_reservation::count());
    const bool is_alone = worth < tuned.fewest_shares || is_due_to_run_alone(work, part, worth);
    const chunks few(run, work, part, is_alone ? 1 : std::min(worth, threads));
    parallel_shares(run, few.count(), few);
  }
}

}  // namespace

double seconds_on_one_core(const pass& work, index_range part) {
  return work.code->seconds_an_element.load(std::memory_order_relaxed) * elements_in(work, part);
}

index_range after_probe(const context& run, const pass& work, index_range part) {
  if (work.code->seconds_an_element.load(std::memory_order_relaxed) != 0) return part;
  const std::uint64_t size = round_up(part.size() / run.tuned->probes_a_pass + 1, work.grain);
  const index_range probe{part.first, std::min(part.last, part.first + size)};
  fetch_to_host(run, work, probe);
  const traced_part shown(run, work, host_device(), probe);
  write_on_host(run, work, probe, [&] { run_timed(work, probe); });
  return {probe.last, part.last};
}

void run_on_cores(const context& run, const pass& work, index_range part) {
  if (run.threads > 1) part = after_probe(run, work, part);
  if (part.empty()) return;
  fetch_to_host(run, work, part);
  write_on_host(run, work, part, [&] { share_out(run, work, part); });
}

void run_part(const context& run, const pass& work, device where, index_range part, residence kept) {
  if (part.empty()) return;
  if (where.is_host()) {
    run_on_cores(run, work, part);
  } else {
    const traced_part shown(run, work, where, part);
    run_on_device(run, work, where, part, kept);
  }
}

}  // namespace yoke::detail
