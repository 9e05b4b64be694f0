// Running parts on cores and lanes. Everything but the parts themselves happens under the engine's one mutex.
#include "engine.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include <yoke/core/detail/team.hpp>
#include <yoke/core/error.hpp>
#include <yoke/profiler/detail/part_timer.hpp>
#include <yoke/scheduler/divide.hpp>

namespace yoke::detail {
namespace {

constexpr std::size_t lanes_a_gpu = 2;

// Over the whole process, since many short runs are as good a reason to start a GPU as one long one.
std::atomic<double> seconds_of_finished_jobs = 0;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace

std::size_t engine::add_station(device where, std::size_t seats) {
  station& added = stations_.emplace_back();
  added.place = {.devices = {where}, .in_worker = true, .stop = run_.stop};
  added.seats.resize(seats, seat{.is_gpu = !where.is_host()});
  return planner_.add_station(seats, !where.is_host());
}

void engine::add_cores(device host, std::size_t cores) {
  const std::scoped_lock lock(mutex_);
  core_stations_ = add_station(host, cores) + 1;
}

bool engine::add_gpu(device gpu) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return false;
  const std::size_t index = add_station(gpu, lanes_a_gpu);
  for (std::size_t lane = 0; lane < lanes_a_gpu; ++lane) {
    stations_[index].lanes.emplace_back([this, index, lane] { serve_as_lane({index, lane}); });
  }
  return true;
}

bool engine::has_gpu() const {
  const std::scoped_lock lock(mutex_);
  return stations_.size() > core_stations_;
}

void engine::close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  scout_.notify_all();
  for (station& each : stations_) {
    each.has_work.notify_all();
    each.lanes.clear();
    each.seats.clear();
  }
}

std::optional<cpu_progress> engine::await_work(const std::stop_token& stop) {
  lock_type lock(mutex_);
  scout_.wait(lock, stop, [&] { return closed_ || planner_.has_work(); });
  if (closed_ || stop.stop_requested()) return std::nullopt;
  cpu_progress progress = planner_.progress(seconds_now());
  progress.earlier_seconds = seconds_of_finished_jobs;
  return progress;
}

void engine::submit(std::uint64_t size, crew::part_body body, crew::completion done) {
  const std::scoped_lock lock(mutex_);
  enqueue({.body = std::move(body), .done = std::move(done), .items_left = size});
  wake_workers();
}

void engine::run(std::uint64_t size, const crew::part_body& body) {
  run_and_wait({.body = body, .items_left = size});
}

void engine::calibrate(std::uint64_t size, const crew::part_body& body) {
  if (core_stations_ == 0 || !has_gpu()) return;
  const auto timer_on = [&](std::size_t index) {
    return [&, index](std::uint64_t items) {
      return run_and_wait({.body = body, .items_left = items, .trial_on = index});
    };
  };
  rules_.cut = measure_cut_rule(size / stations_.size(), timer_on(0), timer_on(core_stations_));
}

double engine::run_and_wait(job work) {
  bool ended = false;
  std::exception_ptr failure;
  double seconds = 0;
  work.done = [&](std::exception_ptr thrown, double taken) {
    const std::scoped_lock lock(mutex_);
    ended = true;
    failure = std::move(thrown);
    seconds = taken;
    callers_.notify_all();
  };

  const bool caller_is_a_core = !current_context().off_team;
  lock_type lock(mutex_);
  enqueue(std::move(work));
  while (!ended) {
    const double now = seconds_now();
    if (caller_is_a_core && serve_one_core_part(lock, now)) continue;
    wake_workers(now);
    callers_.wait(lock);
  }
  wake_workers();  // for other callers' jobs, which this one may have been serving
  if (failure) std::rethrow_exception(failure);
  return seconds;
}

void engine::enqueue(job work) {
  const double now = seconds_now();
  const piece whole{next_job_++, {0, work.items_left}};
  if (work.trial_on) {
    planner_.pin(whole, *work.trial_on, now);
  } else {
    deal(whole, now);
  }
  jobs_.emplace(whole.job, std::move(work));
  scout_.notify_one();
}

void engine::deal(piece whole, double now) {
  switch (rules_.how) {
    case sharing::method::learnt: planner_.share(whole, now); return;
    case sharing::method::round_robin:
      for (const std::uint64_t item : whole.range) {
        planner_.pin({whole.job, {item, item + 1}}, next_in_turn_++ % stations_.size(), now);
      }
      return;
    case sharing::method::one_cut:
      division parts = divide(whole.range.size(), rules_.cut.chunk, rules_.cut.ratio, core_stations_,
                              stations_.size() - core_stations_);
      parts.cpu.insert(parts.cpu.end(), parts.gpu.begin(), parts.gpu.end());
      index_range own;
      for (std::size_t index = 0; index < stations_.size(); ++index) {
        own = {own.last, own.last + parts.cpu[index]};
        if (!own.empty()) planner_.pin({whole.job, own}, index, now);
      }
  }
}

void engine::serve_as_lane(seat_id own) {
  lock_type lock(mutex_);
  station& home = stations_[own.station];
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
  home.seats[own.seat].state.reset();  // here, where its device is current
}

bool engine::serve_one_core_part(lock_type& lock, double now) {
  for (std::size_t index = 0; index < core_stations_; ++index) {
    const auto free_seat = planner_.first_free_seat(index);
    if (const auto part = free_seat ? planner_.take(*free_seat, now) : std::nullopt) {
      execute(*part, lock);
      return true;
    }
  }
  return false;
}

// Whoever calls this takes another part or calls `wake_workers` afterwards, so nothing is left lying.
void engine::execute(const assignment& part, lock_type& lock) {
  job& work = jobs_.at(part.job);
  station& home = stations_[part.taker.station];
  wake_workers();
  lock.unlock();

  const double began = seconds_now();
  std::exception_ptr failure;
  try {
    if (run_.stop.stop_requested()) throw cancelled();
    const context_scope scope(home.place);
    const device where = home.place.devices.front();
    if (!where.is_host()) make_current(where);
    part_timer timer(work.trial_on ? nullptr : rules_.record, where);
    seat& own = home.seats[part.taker.seat];
    own.job_has_failed = work.has_failed.get();
    work.body(own, part.range);
    timer.count(part.range.size());
  } catch (...) {
    failure = std::current_exception();
  }
  const double seconds = seconds_now() - began;

  lock.lock();
  const double now = seconds_now();
  planner_.finish(part, !failure && !work.failure, now);
  work.seconds += seconds;
  work.items_left -= part.range.size();
  if (failure && !work.failure) {
    work.failure = std::exchange(failure, nullptr);
    *work.has_failed = true;
    work.items_left -= planner_.drop(part.job, now);
  }
  if (work.items_left != 0) return;

  const double spent = planner_.progress(now).seconds;
  seconds_of_finished_jobs += spent - std::exchange(seconds_counted_, spent);
  job ended = std::move(jobs_.extract(part.job).mapped());
  lock.unlock();
  ended.body = nullptr;
  std::exchange(ended.done, nullptr)(std::exchange(ended.failure, nullptr), ended.seconds);
  lock.lock();
}

void engine::wake_workers(double now) {
  std::size_t cores = 0;
  for (std::size_t index = 0; index < stations_.size(); ++index) {
    const std::size_t wanted = planner_.seats_wanted(index, now);
    if (index < core_stations_) {
      cores += wanted;
    } else if (wanted != 0) {
      stations_[index].has_work.notify_all();
    }
  }
  if (cores != 0) callers_.notify_all();

  // A task does one part and ends, so that the stream's other stages get their turn on the team.
  for (; run_.helpers != nullptr && cores_on_their_way_ < cores; ++cores_on_their_way_) {
    run_.helpers->enqueue([self = shared_from_this()] {
      lock_type lock(self->mutex_);
      --self->cores_on_their_way_;
      self->serve_one_core_part(lock, seconds_now());
      self->wake_workers();
    });
  }
}

}  // namespace yoke::detail
