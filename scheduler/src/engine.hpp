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

#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/context.hpp>
#include <yoke/scheduler/detail/crew.hpp>
#include <yoke/scheduler/detail/planner.hpp>

#include "workshop.hpp"

namespace yoke::detail {

/// Cores are borrowed from the run's team, one part at a time. Each GPU has threads of its own, its lanes, so
/// that no thread of the team waits for it.
///
/// Late tasks and the scout may outlive the crew, so they share ownership, and find the engine closed.
class engine : public std::enable_shared_from_this<engine> {
 public:
  engine(context run, sharing rules);

  /// With fixed shares, all cores are added before any GPU.
  void add_cores(device host, std::size_t cores);

  /// Returns false if the engine is closed or has all the GPUs that it may use. One that learns takes each
  /// GPU once.
  bool add_gpu(device gpu);

  /// As `crew`'s, for jobs that are not empty.
  void run(const job_size& size, const crew::part_body& body);
  void submit(const job_size& size, crew::part_body body, crew::completion done);
  void calibrate(std::uint64_t size, const crew::part_body& body);
  [[nodiscard]] bool has_gpu() const;
  [[nodiscard]] double seconds_backed_up() const;

  /// Waits until there is work in hand and says how it is going; nothing once closed or stopped.
  [[nodiscard]] std::optional<cpu_progress> await_work(const std::stop_token& stop);

  /// Ends the lanes, destroys what the seats hold, and keeps what has been learnt.
  void close();

 private:
  using lock_type = std::unique_lock<std::mutex>;

  struct station {
    [[nodiscard]] device where() const noexcept { return place.devices.front(); }

    context place;
    std::vector<seat> seats;
    std::condition_variable has_work;  // for its lanes
    std::vector<std::jthread> lanes;
  };

  struct job {
    crew::part_body body;
    crew::completion done;
    job_size size = 0;
    std::optional<std::size_t> trial_on;  // a calibration's station
    std::uint64_t items_left = size.items();
    std::exception_ptr failure;
    std::unique_ptr<std::atomic<bool>> has_failed = std::make_unique<std::atomic<bool>>(false);
    double seconds = 0;
  };

  struct part_outcome {
    std::exception_ptr failure;
    bool is_handed_back = false;
    double core_seconds = 0;
  };

  [[nodiscard]] bool learns() const noexcept { return rules_.how == sharing::method::learnt; }
  [[nodiscard]] std::size_t core_stations() const noexcept;
  std::size_t add_station(device where, std::size_t seats);
  void remember();

  void enqueue(job work);
  void deal(const piece& whole, double now);
  double run_and_wait(job work);

  void serve_as_lane(seat_id own);
  bool serve_one_core_part(lock_type& lock, double now, bool defers);
  void execute(const assignment& part, lock_type& lock);
  part_outcome perform(const assignment& part, const job& work, station& home);
  part_outcome perform_on_lane(const assignment& part, const job& work, station& home);
  std::uint64_t hand_back(const assignment& part, const std::exception_ptr& failure, double now);
  void complete(std::uint64_t number, double now, lock_type& lock);

  // The policy's answers change with time, so a worker that is refused must pass the time at which it asked.
  // Otherwise each station could find the part to be another's, and all would sleep.
  void wake_workers(double now = seconds_now());
  void wake_own_workers(double now);

  const context run_;
  sharing rules_;
  const std::shared_ptr<workshop> shop_;  // whose mutex guards the rest

  planner planner_;
  std::deque<station> stations_;
  std::map<std::uint64_t, job> jobs_;
  std::uint64_t next_job_ = 0;
  std::uint64_t next_in_turn_ = 0;
  std::size_t cores_on_their_way_ = 0;
  double seconds_counted_ = 0;
  double seconds_remembered_ = 0;
  bool closed_ = false;
  std::condition_variable callers_;
  std::condition_variable_any scout_;
};

}  // namespace yoke::detail
