// The threads behind a crew: they take what the planner assigns, run it, and report back.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include <yoke/core/detail/context.hpp>
#include <yoke/scheduler/detail/crew.hpp>
#include <yoke/scheduler/detail/planner.hpp>

namespace yoke::detail {

/// Cores are borrowed from the run's team, one part at a time. Each GPU has two threads of its own, its
/// lanes, so that one copies while the other's kernel runs and no thread of the team waits for it.
///
/// Late tasks and the scout may outlive the crew, so they share ownership, and find the engine closed.
class engine : public std::enable_shared_from_this<engine> {
 public:
  engine(context run, sharing rules) : run_(std::move(run)), rules_(std::move(rules)) {}

  /// All cores are added before any GPU.
  void add_cores(device host, std::size_t cores);

  /// Returns false if the engine is closed.
  bool add_gpu(device gpu);

  /// As `crew`'s, for jobs that are not empty.
  void run(std::uint64_t size, const crew::part_body& body);
  void submit(std::uint64_t size, crew::part_body body, crew::completion done);
  void calibrate(std::uint64_t size, const crew::part_body& body);
  [[nodiscard]] bool has_gpu() const;

  /// Waits until there is work in hand and says how it is going; nothing once closed or stopped.
  [[nodiscard]] std::optional<cpu_progress> await_work(const std::stop_token& stop);

  /// Ends the lanes and destroys what the seats hold.
  void close();

 private:
  using lock_type = std::unique_lock<std::mutex>;

  struct station {
    context place;
    std::vector<seat> seats;
    std::condition_variable has_work;  // for its lanes
    std::vector<std::jthread> lanes;
  };

  struct job {
    crew::part_body body;
    crew::completion done;
    std::uint64_t items_left = 0;
    std::optional<std::size_t> trial_on;  // a calibration's station
    std::exception_ptr failure;
    std::unique_ptr<std::atomic<bool>> has_failed = std::make_unique<std::atomic<bool>>(false);
    double seconds = 0;
  };

  std::size_t add_station(device where, std::size_t seats);
  void enqueue(job work);
  void deal(piece whole, double now);
  double run_and_wait(job work);

  void serve_as_lane(seat_id own);
  bool serve_one_core_part(lock_type& lock, double now);
  void execute(const assignment& part, lock_type& lock);

  // The policy's answers change with time, so a worker that is refused must pass the time at which it asked.
  // Otherwise each station could find the part to be another's, and all would sleep.
  void wake_workers(double now = seconds_now());

  const context run_;
  sharing rules_;

  mutable std::mutex mutex_;
  planner planner_;
  std::deque<station> stations_;  // the cores' come first
  std::size_t core_stations_ = 0;
  std::map<std::uint64_t, job> jobs_;
  std::uint64_t next_job_ = 0;
  std::uint64_t next_in_turn_ = 0;
  std::size_t cores_on_their_way_ = 0;
  double seconds_counted_ = 0;
  bool closed_ = false;
  std::condition_variable callers_;
  std::condition_variable_any scout_;
};

}  // namespace yoke::detail
