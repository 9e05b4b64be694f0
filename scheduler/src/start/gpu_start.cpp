// The process's account of its work, and the thread that starts the GPUs.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include <pthread.h>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/core_reservation.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>

#include "start/compilers.hpp"

namespace yoke::detail {
namespace {

constexpr double usual_start = 0.25;  // seconds, for CUDA
constexpr double slowest_first_start = 1;
constexpr double slower_start = 1.25;
constexpr double between_vain_searches = 10;  // seconds

struct machine_model {
  std::shared_ptr<job_costs> costs = costs_of({.name = "this machine"});
};

cost_curve& starts() { return machine_costs().on(host_device(), "starting a GPU").wholes; }

// A quicker start is believed at once. A slower one may have been read from the disk, or kept waiting.
void record_start(double seconds) {
  const std::scoped_lock lock(machine_costs().mutex);
  cost_curve::timing& known = starts().at(1);
  known = {1, std::min(seconds, known.samples != 0 ? slower_start * known.seconds : slowest_first_start), 1,
           seconds};
  machine_costs().unsaved_seconds += seconds;
}

double remembered_start() {
  const std::scoped_lock lock(machine_costs().mutex);
  const cost_curve::timing* known = starts().nearest(1);
  return known != nullptr ? known->seconds : usual_start;
}

struct process_account {
  std::mutex mutex;
  std::string key;
  std::atomic<std::int64_t> times_cleared = -1;  // when the key was made
  program_work work;
  std::optional<program_work> until_a_fork;
  bool is_child = false;
  bool has_no_gpu = false;
  bool is_starting = false;
  double overdue_at = 0;
  std::condition_variable has_started;
  double next_search = 0;
};

// A child cannot use a GPU that its parent has started. So only the work before a fork may start one early in
// the next run, and a child keeps no history.
struct history_keeper : immovable {
  history_keeper() {
    const auto before = [] { immortal<process_account>().mutex.lock(); };
    const auto in_parent = [] {
      auto& own = immortal<process_account>();
      if (!own.until_a_fork) own.until_a_fork = own.work;
      own.mutex.unlock();
    };
    pthread_atfork(before, in_parent, [] {
      std::construct_at(&immortal<process_account>())->is_child = true;
      forget_compilers();
    });
  }

  ~history_keeper() {  // NOLINT(bugprone-exception-escape): the cache throws nothing
    auto& own = immortal<process_account>();
    const std::scoped_lock lock(own.mutex);
    const auto history = own.until_a_fork.value_or(own.work).history();
    if (history && !own.is_child && !own.has_no_gpu && own.times_cleared == machine_costs().times_cleared)
      write_program_history(own.key, *history);
  }
};

void start_all(const std::stop_token& stop) {
  const core_reservation own_core;
  const double began = seconds_now();
  const bool is_from_cold = !has_loaded_a_driver();
  bool has_found = false;
  make_gpus_ready({}, stop, [&](device gpu) {
    if (!std::exchange(has_found, true) && is_from_cold && gpu.info().is_gpu)
      record_start(seconds_now() - began);
    return true;
  });
  auto& own = immortal<process_account>();
  const std::scoped_lock lock(own.mutex);
  own.is_starting = false;
  own.has_started.notify_all();
  if (!has_found && !stop.stop_requested()) own.next_search = seconds_now() + between_vain_searches;
}

gpu_prospect start_if_it_pays(process_account& own, double ahead, double start) {
  if (start == 0 || own.is_starting) return gpu_prospect::wanted;
  if (seconds_now() < own.next_search) return gpu_prospect::none_here;
  if (!own.work.wants_a_gpu(ahead, start)) return gpu_prospect::not_worth_starting;
  log_debug("auto: looking for GPUs");
  in_background(start_all);
  own.is_starting = true;
  compile_deferred_kernels();
  own.overdue_at = seconds_now() + 2 * start;
  return gpu_prospect::wanted;
}

}  // namespace

job_costs& machine_costs() { return *immortal<machine_model>().costs; }

void announce_job(std::string_view key, double size) {
  const std::uint32_t times_cleared = machine_costs().times_cleared;
  auto& own = immortal<process_account>();
  if (own.times_cleared == times_cleared) return;
  static const history_keeper keeper;
  const std::scoped_lock lock(own.mutex);
  if (own.is_child || own.times_cleared == times_cleared) return;
  own.key = key_of_this_run(key, size);
  own.times_cleared = times_cleared;
  own.work = program_work(read_program_history(own.key));
}

void count_work(finished_work work) {
  work.had_a_gpu = work.had_a_gpu && !is_compiling();  // or the GPU would seem to do little
  auto& own = immortal<process_account>();
  const std::scoped_lock lock(own.mutex);
  own.work.count(work);
}

gpu_outlook consider_gpus(double ahead) {
  const std::optional<double> start = expected_gpu_startup([] { return remembered_start(); });
  auto& own = immortal<process_account>();
  const std::scoped_lock lock(own.mutex);
  own.has_no_gpu = !start;
  return {start ? start_if_it_pays(own, ahead, *start) : gpu_prospect::none_here, own.work.speed_up(),
          own.work.is_first_run()};
}

bool are_gpus_starting() {
  auto& own = immortal<process_account>();
  const std::scoped_lock lock(own.mutex);
  return own.is_starting;
}

void await_gpus() {
  auto& own = immortal<process_account>();
  std::unique_lock lock(own.mutex);
  own.has_started.wait_for(lock, std::chrono::duration<double>(own.overdue_at - seconds_now()),
                           [&] { return !own.is_starting; });
}

}  // namespace yoke::detail
