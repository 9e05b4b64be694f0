// An executor's life: its slot sets come, with what was learnt about them, and go.
#include <algorithm>
#include <utility>

#include <yoke/core/detail/observer.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>

#include "choices.hpp"
#include "jobs/executor.hpp"

namespace yoke::detail {

executor::executor(context run, sharing rules)
    : run_(std::move(run)), rules_(std::move(rules)), resources_(run_resources::of(run_)) {
  const std::scoped_lock lock(resources_->mutex);
  resources_->executors.push_back(this);
}

std::size_t executor::core_slot_sets() const noexcept {
  return static_cast<std::size_t>(std::ranges::count_if(slot_sets_, &device::is_host, &slot_set::where));
}

std::size_t executor::add_slot_set(device where, std::size_t slots) {
  slot_set& added = slot_sets_.emplace_back();
  added.place = {.devices = {where},
                 .in_worker = true,
                 .hands_back_faults = run_.automatic && rules_.is_retryable && !where.is_host(),
                 .stop = run_.stop,
                 .run = run_.run,
                 .tuned = run_.tuned};
  while (added.slots.size() < slots) added.slots.push_back({.is_gpu = !where.is_host(), .run = &added.place});

  const std::scoped_lock lock(rules_.costs->mutex);
  return planner_.add_slot_set(
      learns() ? resources_->shared_resource(where) : resources_->own_resource(where), slots,
      rules_.costs->on(where, form_of_parts).parts, !run_.automatic, seconds_now());
}

void executor::add_cores(device host, std::size_t cores) {
  const std::scoped_lock lock(resources_->mutex);
  add_slot_set(host, cores);
}

bool executor::add_gpu(device gpu) {
  const std::scoped_lock lock(resources_->mutex);
  const bool is_full =
      run_.automatic && rules_.workers && slot_sets_.size() - core_slot_sets() == rules_.workers->gpu;
  if (closed_ || is_full) return false;
  if (learns() && std::ranges::count(slot_sets_, gpu, &slot_set::where) != 0) return true;
  if (run_.automatic && learns() && core_slot_sets() != 0 && is_shunned(*rules_.costs, gpu)) return true;
  count_progress(seconds_now());
  const std::size_t index = add_slot_set(gpu, queue_threads_a_gpu);
  for (std::size_t queue_thread = 0; queue_thread < queue_threads_a_gpu; ++queue_thread)
    slot_sets_[index].queue_threads.emplace_back(
        [this, index, queue_thread] { serve_as_queue_thread({index, queue_thread}); });
  return true;
}

bool executor::has_gpu() const {
  const std::scoped_lock lock(resources_->mutex);
  return slot_sets_.size() > core_slot_sets();
}

double executor::seconds_backed_up() const {
  const std::scoped_lock lock(resources_->mutex);
  return planner_.seconds_backed_up(seconds_now());
}

std::optional<job_progress> executor::await_work(const std::stop_token& stop) {
  lock_type lock(resources_->mutex);
  gpu_starter_.wait(lock, stop, [&] { return closed_ || planner_.has_work(); });
  if (closed_ || stop.stop_requested()) return std::nullopt;
  return planner_.progress(seconds_now());
}

void executor::count_progress(double now) {
  if (!chooses_gpus()) return;
  // The skeletons of one run work at the same time.
  const job_progress progress = planner_.progress(now);
  const job_progress before = std::exchange(counted_, progress);
  const double seconds = (progress.seconds - before.seconds) /
                         static_cast<double>(std::max<std::size_t>(resources_->executors.size(), 1));
  const bool has_gpu = slot_sets_.size() > core_slot_sets();
  count_work({seconds, has_gpu ? progress.on_cores - before.on_cores : seconds, has_gpu});
}

void executor::remember() {
  const double now = seconds_now();
  const std::scoped_lock lock(rules_.costs->mutex);
  for (std::size_t index = 0; index < slot_sets_.size(); ++index)
    rules_.costs->on(slot_sets_[index].where(), form_of_parts).parts = planner_.learnt_of(index, now);
  const double spent = planner_.progress(now).seconds;
  rules_.costs->count_work(spent - std::exchange(seconds_remembered_, spent));
}

void executor::explain() const {
  if (!is_tracing() || !learns() || !rules_.explains_itself || (!chooses_gpus() && slot_sets_.size() == 1))
    return;
  std::vector<worker_share> shares;
  shares.reserve(slot_sets_.size());
  for (std::size_t index = 0; index < slot_sets_.size(); ++index)
    shares.push_back(
        {slot_sets_[index].where(), planner_.units_done_by(index), planner_.seconds_alone(index)});
  note_choice(rules_.costs->name, shares, planner_.progress(seconds_now()).seconds);
}

void executor::close() {
  {
    const std::scoped_lock lock(resources_->mutex);
    closed_ = true;
    std::erase(resources_->executors, this);
    planner_.leave_resources();
    remember();
    explain();
    wake_workers();
  }
  gpu_starter_.notify_all();
  for (slot_set& each : slot_sets_) each.has_work.notify_all();
  for (slot_set& each : slot_sets_) {
    each.queue_threads.clear();
    each.slots.clear();
  }
  save_if_due(*rules_.costs);
}

}  // namespace yoke::detail
