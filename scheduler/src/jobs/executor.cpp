// Running parts on cores and queue threads. All else happens under the mutex of the run's resources.
#include "jobs/executor.hpp"

#include <algorithm>
#include <ctime>
#include <thread>
#include <utility>

#include <yoke/core/counters.hpp>
#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/failure.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/detail/thread_pool.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/placement.hpp>
#include <yoke/profiler/detail/notes.hpp>
#include <yoke/profiler/detail/part_timer.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>
#include <yoke/scheduler/divide.hpp>

#include "passes/copy_costs.hpp"

namespace yoke::detail {
namespace {

constexpr double seconds_between_rememberings = 1;

double processor_seconds_of_this_thread() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9;
}

// Of a part that ended without an exception.
std::uint64_t items_worked(const part_progress& progress, const job_size& size, index_range part) {
  return (progress.is_cut_short ? progress.done : size.indices_in(part)) - progress.skipped;
}

// The lock is held for microseconds, and a thread that sleeps on it is away for far longer.
void take_soon(std::unique_lock<std::mutex>& lock) {
  constexpr int tries = 100;
  for (int tried = 0; tried < tries; ++tried) {
    if (lock.try_lock()) return;
    std::this_thread::yield();
  }
  lock.lock();
}

}  // namespace

void executor::submit(const job_size& size, scheduler::part_body body, scheduler::completion done) {
  const std::scoped_lock lock(resources_->mutex);
  enqueue({.body = std::move(body), .done = std::move(done), .size = size});
  wake_workers();
}

void executor::run(const job_size& size, const scheduler::part_body& body) {
  run_and_wait({.body = body, .size = size});
}

void executor::calibrate(std::uint64_t size, const scheduler::part_body& body) {
  if (core_slot_sets() == 0 || !has_gpu()) return;
  const auto timer_on = [&](std::size_t index) {
    return [&, index](std::uint64_t items) {
      return run_and_wait({.body = body, .size = items, .trial_on = index});
    };
  };
  rules_.cut = measure_cut_rule(size / slot_sets_.size(), timer_on(0), timer_on(core_slot_sets()));
}

double executor::run_and_wait(job work) {
  bool ended = false;
  job_outcome outcome;
  work.done = [&](job_outcome told) {
    const std::scoped_lock lock(resources_->mutex);
    ended = true;
    outcome = std::move(told);
    callers_.notify_all();
  };

  const bool caller_is_a_core = !current_context().is_off_pool;
  const traced waiting(this_device(), occupation::none, {});
  lock_type lock(resources_->mutex);
  enqueue(std::move(work));
  while (!ended) {
    const double now = seconds_now();
    if (caller_is_a_core && serve_one_core_part(lock, now, false)) continue;
    wake_workers(now);
    callers_.wait(lock);
  }
  wake_workers();  // for other callers' jobs, which this one may have been serving
  if (outcome.failure) std::rethrow_exception(outcome.failure);
  return outcome.seconds;
}

void executor::enqueue(job work) {
  const double now = seconds_now();
  const piece whole{next_job_++, work.size, {0, work.size.items()}};
  if (chooses_gpus() && whole.job == 0) {
    const bool is_stream = work.size.has_calls() || work.size.shortest_part() > 0;
    announce_job(rules_.costs->key, is_stream ? 0 : whole.units());
  }
  if (work.trial_on) {
    planner_.pin(whole, *work.trial_on, now);
  } else {
    deal(whole, now);
  }
  jobs_.emplace(whole.job, std::move(work));
  gpu_starter_.notify_one();
}

void executor::share(const piece& whole, double now) {
  const std::span<const item_residence> residence = whole.whole.residence();
  if (residence.empty()) {
    planner_.share(whole, now);
    return;
  }
  for (const std::uint64_t index : whole.range) {
    const piece item{whole.job, whole.whole, {index, index + 1}};
    const auto& [holder, bytes] = residence[index];
    const auto home = holder ? std::ranges::find(slot_sets_, *holder, &slot_set::where) : slot_sets_.end();
    if (home == slot_sets_.end()) {
      planner_.share(item, now);
    } else {
      planner_.share_from(item, static_cast<std::size_t>(home - slot_sets_.begin()),
                          seconds_to_copy(home->where(), direction::download, static_cast<double>(bytes)),
                          now);
    }
  }
}

void executor::deal(const piece& whole, double now) {
  switch (rules_.how) {
    case sharing::method::learnt: share(whole, now); return;
    case sharing::method::round_robin:
      next_in_turn_ = whole.whole.first_turn().value_or(next_in_turn_);
      for (const std::uint64_t item : whole.range)
        planner_.pin({whole.job, whole.whole, {item, item + 1}}, next_in_turn_++ % slot_sets_.size(), now);
      return;
    case sharing::method::one_cut:
      const division parts = divide(whole.range.size(), rules_.cut.chunk, rules_.cut.ratio, core_slot_sets(),
                                    slot_sets_.size() - core_slot_sets());
      auto on_cores = parts.cpu.begin();
      auto on_gpus = parts.gpu.begin();
      index_range own;
      for (std::size_t index = 0; index < slot_sets_.size(); ++index) {
        own = {own.last, own.last + *(slot_sets_[index].where().is_host() ? on_cores : on_gpus)++};
        if (!own.empty()) planner_.pin({whole.job, whole.whole, own}, index, now);
      }
  }
}

void executor::serve_as_queue_thread(slot_id own) {
  ask_for_prompt_wakeups();
  lock_type lock(resources_->mutex);
  slot_set& home = slot_sets_[own.slot_set];
  while (!closed_) {
    const double now = seconds_now();
    if (const auto part = planner_.take(own, now)) {
      execute(*part, lock);
    } else {
      wake_workers(now);
      home.has_work.wait(lock);
    }
  }
  lock.unlock();
  const context_scope scope(home.place);
  home.slots[own.slot].state = {};  // here, where its device is current
}

bool executor::serve_one_core_part(lock_type& lock, double now, bool defers) {
  for (std::size_t index = 0; index < slot_sets_.size(); ++index) {
    const auto free_slot =
        slot_sets_[index].where().is_host() ? planner_.first_free_slot(index) : std::nullopt;
    if (const auto part = free_slot ? planner_.take(*free_slot, now, defers) : std::nullopt) {
      execute(*part, lock);
      return true;
    }
  }
  return false;
}

executor::part_outcome executor::perform(const assignment& part, const job& work, slot_set& home) {
  slot& own = home.slots[part.taker.slot];
  own.failed_item = work.failed_item.get();
  own.progress = {};
  try {
    const task_scope scope(home.place);
    if (run_.stop.stop_requested()) throw cancelled();
    const traced working(home.where(), occupation::work, rules_.costs->name);
    if (own.is_gpu) make_current(home.where());
    part_timer timer(work.trial_on ? nullptr : rules_.record, home.where());
    try {
      work.body(own, part.range);
    } catch (...) {
      timer.count(own.progress.done - own.progress.skipped);
      throw;
    }
    timer.count(items_worked(own.progress, work.size, part.range));
  } catch (...) {
    const bool may_retry = home.place.hands_back_faults && !own.progress.is_spoilt;
    return {std::current_exception(), part.range.first + own.progress.done,
            may_retry && is_device_fault(std::current_exception())};
  }
  return {};
}

executor::part_outcome executor::perform_on_queue_thread(const assignment& part, const job& work,
                                                         slot_set& home) {
  allow_spinning(part.may_spin);
  const double before = processor_seconds_of_this_thread();
  const std::uint64_t compiled = counters().kernels_compiled;
  part_outcome outcome = perform(part, work, home);
  outcome.has_compiled = counters().kernels_compiled != compiled;
  outcome.core_seconds = processor_seconds_of_this_thread() - before;
  return outcome;
}

// Returns the items that were done before the fault.
std::uint64_t executor::hand_back(const assignment& part, const std::exception_ptr& failure, double now) {
  const device gpu = slot_sets_[part.taker.slot_set].where();
  const std::uint64_t done = slot_sets_[part.taker.slot_set].slots[part.taker.slot].progress.done;
  if (!planner_.is_retired(part.taker.slot_set)) report_gpu_failure(gpu, failure);
  shun(*rules_.costs, gpu);
  if (core_slot_sets() == 0) add_slot_set(run_.devices.front(), learns() ? run_.threads : 1);
  planner_.share({part.job, part.whole, {part.range.first + done, part.range.last}}, now);
  for (std::size_t index = 0; index < slot_sets_.size(); ++index) {
    if (slot_sets_[index].where() == gpu) planner_.retire(index, now);
  }
  return done;
}

// Whoever calls this takes another part or calls `wake_workers` afterwards, so nothing is left lying.
void executor::execute(const assignment& part, lock_type& lock) {
  job& work = jobs_.at(part.job);
  slot_set& home = slot_sets_[part.taker.slot_set];
  wake_workers();
  lock.unlock();
  part_outcome outcome =
      home.where().is_host() ? perform(part, work, home) : perform_on_queue_thread(part, work, home);
  take_soon(lock);

  const double now = seconds_now();
  const bool is_earliest = outcome.failure && outcome.failed_item < *work.failed_item;
  const bool is_retried = is_earliest && outcome.is_handed_back;
  work.items_left -= is_retried ? hand_back(part, outcome.failure, now) : part.range.size();
  const part_progress& progress = home.slots[part.taker.slot].progress;
  const bool succeeded = !outcome.failure && !work.failure;
  const bool is_whole = succeeded && !progress.is_cut_short && progress.skipped == 0;
  const double seconds = planner_.finish(part, {is_whole, outcome.core_seconds, outcome.has_compiled}, now);
  work.seconds += seconds;
  if (succeeded && !work.trial_on)
    note(part_note{rules_.costs->name, home.where(), items_worked(progress, work.size, part.range), seconds,
                   is_whole ? part.predicted : 0});
  if (is_earliest && !is_retried) {
    work.failure = outcome.failure;
    *work.failed_item = outcome.failed_item;
    work.items_left -= planner_.drop(part.job, outcome.failed_item, now);
  }
  outcome.failure = nullptr;
  if (work.items_left == 0) complete(part.job, now, lock);
}

void executor::complete(std::uint64_t number, double now, lock_type& lock) {
  count_progress(now);
  const double spent = planner_.progress(now).seconds;
  job ended = std::move(jobs_.extract(number).mapped());
  const bool is_time_to_remember = spent > seconds_remembered_ + seconds_between_rememberings;
  if (is_time_to_remember) remember();
  lock.unlock();
  if (is_time_to_remember) save_if_due(*rules_.costs);
  ended.body = nullptr;
  std::exchange(ended.done,
                nullptr)({std::exchange(ended.failure, nullptr), *ended.failed_item, ended.seconds});
  take_soon(lock);
}

void executor::wake_workers(double now) {
  std::size_t for_queue_threads = 0;
  for (executor* each : resources_->executors) {
    each->wake_own_workers(now);
    for_queue_threads = std::max(for_queue_threads, each->planner_.cores_left_to_queue_threads(now));
  }
  if (run_.pool != nullptr) resources_->leave_cores_free(for_queue_threads, *run_.pool);
}

void executor::wake_own_workers(double now) {
  std::size_t cores = 0;
  for (std::size_t index = 0; index < slot_sets_.size(); ++index) {
    const std::size_t wanted = planner_.slots_wanted(index, now);
    if (slot_sets_[index].where().is_host()) {
      cores += wanted;
    } else if (wanted != 0) {
      slot_sets_[index].has_work.notify_all();
    }
  }
  if (cores != 0) callers_.notify_all();

  // A task does one part and ends, so that the stream's other stages get their turn on the thread pool.
  for (; run_.pool != nullptr && cores_on_their_way_ < cores; ++cores_on_their_way_) {
    run_.pool->enqueue([self = shared_from_this()] {
      lock_type lock(self->resources_->mutex, std::defer_lock);
      take_soon(lock);
      --self->cores_on_their_way_;
      if (!self->closed_) self->serve_one_core_part(lock, seconds_now(), true);
      self->wake_workers();
    });
  }
}

}  // namespace yoke::detail
