// When a `hyb_farm` launches its items together, and how many.
#include <algorithm>

#include <yoke/core/detail/observer.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>
#include <yoke/skeletons/hybrid/detail/launching_worker.hpp>

namespace yoke::detail {

// A recording shows shares by the scheduler's parts, so then it gets every batch.
launch_prospects::launch_prospects(const sharing& rules)
    : has_cores_(rules.is_left_to_yoke() && !is_tracing() &&
                 std::ranges::any_of(current_context().devices, &device::is_host)),
      is_automatic_(current_context().automatic),
      threads_(static_cast<double>(current_context().threads)),
      costs_(rules.costs),
      is_without_gpu_(has_cores_ && (is_automatic_ || !may_use_a_device())) {}

void launch_prospects::count(double seconds) {
  constexpr double between_looks = 2e-3;  // seconds, several times what the scheduler takes to start
  if (!is_automatic_ || !costs_) return;
  if (uncounted_seconds_.fetch_add(seconds) + seconds < between_looks * threads_) return;
  const double counted = uncounted_seconds_.exchange(0) / threads_;
  announce_job(costs_->key, 0);
  count_work({counted, counted});
  if (consider_gpus(0).prospect == gpu_prospect::wanted) is_without_gpu_ = false;
}

void launch_prospects::look_again() {
  if (has_cores_ && is_automatic_ && consider_gpus(0).prospect == gpu_prospect::none_here)
    is_without_gpu_ = true;
}

// A batch then takes up to a tenth of a second on all the threads, and not 600 microseconds on one.
double seconds_to_size_by(double seconds, std::size_t threads) {
  constexpr double longer = 160;
  return seconds / (longer * static_cast<double>(threads));
}

// Parts are dealt one at a time, and with shorter ones the cores would queue up for that.
job_size size_for_launches(std::uint64_t items) {
  constexpr double seconds_a_thread = 40e-6;
  return job_size(items).in_parts_of(seconds_a_thread * static_cast<double>(current_context().threads));
}

}  // namespace yoke::detail
