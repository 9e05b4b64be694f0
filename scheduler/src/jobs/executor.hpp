// The threads behind a scheduler: they take what the planner assigns, run it, and report back.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/thread.hpp>
#include <yoke/profiler/detail/job_costs.hpp>
#include <yoke/scheduler/detail/planner.hpp>
#include <yoke/scheduler/detail/scheduler.hpp>

#include "jobs/run_resources.hpp"

namespace yoke::detail {

/// Cores are borrowed from the run's thread pool, one part at a time. Each GPU has threads of its own, its
/// queue threads, so that no thread of the thread pool waits for it.
///
/// Late tasks and the GPU starter may outlive the scheduler, so they share ownership, and find the executor
/// closed.
class executor : public std::enable_shared_from_this<executor> {
 public:
  executor(context run, sharing rules);

  /// With fixed shares, all cores are added before any GPU.
  void add_cores(device host, std::size_t cores);

  /// Returns false if the executor is closed or has all the GPUs that it may use. One that learns takes each
  /// GPU once.
  bool add_gpu(device gpu);

  /// As `scheduler`'s, for jobs that are not empty.
  void run(const job_size& size, const scheduler::part_body& body);
  void submit(const job_size& size, scheduler::part_body body, scheduler::completion done);
  void calibrate(std::uint64_t size, const scheduler::part_body& body);
  [[nodiscard]] bool has_gpu() const;
  [[nodiscard]] double seconds_backed_up() const;

  /// Waits until there is work in hand and says how it is going; nothing once closed or stopped.
  [[nodiscard]] std::optional<job_progress> await_work(const std::stop_token& stop);

  /// Ends the queue threads, destroys what the slots hold, and keeps what has been learnt.
  void close();

 private:
  using lock_type = std::unique_lock<std::mutex>;

  struct slot_set {
    [[nodiscard]] device where() const noexcept { return place.devices.front(); }

    context place;
    std::vector<slot> slots;
    std::condition_variable has_work;  // for its queue threads
    std::vector<thread> queue_threads;
  };

  struct job {
    scheduler::part_body body;
    scheduler::completion done;
    job_size size = 0;
    std::optional<std::size_t> trial_on;  // a calibration's slot set
    std::uint64_t items_left = size.items();
    std::exception_ptr failure;
    std::unique_ptr<std::atomic<std::uint64_t>> failed_item =
        std::make_unique<std::atomic<std::uint64_t>>(UINT64_MAX);
    double seconds = 0;
  };

  struct part_outcome {
    std::exception_ptr failure;
    std::uint64_t failed_item = 0;
    bool is_handed_back = false;
    double core_seconds = 0;
    bool has_compiled = false;
  };

  [[nodiscard]] bool learns() const noexcept { return rules_.how == sharing::method::learnt; }
  [[nodiscard]] bool chooses_gpus() const noexcept {
    return run_.automatic && learns() && (!rules_.workers || rules_.workers->gpu != 0);
  }
  [[nodiscard]] std::size_t core_slot_sets() const noexcept;
  std::size_t add_slot_set(device where, std::size_t slots);
  void count_progress(double now);
  void remember();
  void explain() const;

  void enqueue(job work);
  void share(const piece& whole, double now);
  void deal(const piece& whole, double now);
  double run_and_wait(job work);

  void serve_as_queue_thread(slot_id own);
  bool serve_one_core_part(lock_type& lock, double now, bool defers);
  void execute(const assignment& part, lock_type& lock);
  part_outcome perform(const assignment& part, const job& work, slot_set& home);
  part_outcome perform_on_queue_thread(const assignment& part, const job& work, slot_set& home);
  std::uint64_t hand_back(const assignment& part, const std::exception_ptr& failure, double now);
  void complete(std::uint64_t number, double now, lock_type& lock);

  // The policy's answers change with time, so a worker that is refused must pass the time at which it asked.
  // Otherwise each slot set could find the part to be another's, and all would sleep.
  void wake_workers(double now = seconds_now());
  void wake_own_workers(double now);

  const context run_;
  sharing rules_;
  const std::shared_ptr<run_resources> resources_;  // whose mutex guards the rest

  planner planner_;
  std::deque<slot_set> slot_sets_;
  std::map<std::uint64_t, job> jobs_;
  std::uint64_t next_job_ = 0;
  std::uint64_t next_in_turn_ = 0;
  std::size_t cores_on_their_way_ = 0;
  job_progress counted_;
  double seconds_remembered_ = 0;
  bool closed_ = false;
  std::condition_variable callers_;
  std::condition_variable_any gpu_starter_;
};

}  // namespace yoke::detail
