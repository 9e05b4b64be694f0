// The queue of work and the state of each worker. It applies the policy, and knows no thread and no device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include <yoke/core/index_range.hpp>
#include <yoke/profiler/detail/clock.hpp>
#include <yoke/scheduler/detail/policy.hpp>

namespace yoke::detail {

/// Items of one job.
struct piece {
  std::uint64_t job = 0;
  index_range range;
};

struct seat_id {
  std::size_t station = 0;
  std::size_t seat = 0;
};

/// A piece that a seat has taken.
struct assignment : piece {
  seat_id taker;
  double began = 0;
  double predicted_end = 0;
};

/// Every `now` is in seconds, on any clock that never goes back.
class planner {
 public:
  /// Returns the station's index. Stations are numbered in the order in which they are added.
  std::size_t add_station(std::size_t seats, bool is_gpu);

  /// Queues a piece, not empty, that the policy cuts up among the stations.
  void share(piece work, double now);

  /// Queues a piece, not empty, that one station takes whole.
  void pin(piece work, std::size_t station, double now);

  /// Forgets what is queued of a job, and returns how many items that was.
  std::uint64_t drop(std::uint64_t job, double now);

  /// Nothing if the seat should stay idle until something changes.
  [[nodiscard]] std::optional<assignment> take(seat_id free_seat, double now);

  /// Frees the seat. Only a part that succeeded is learnt from.
  void finish(const assignment& part, bool succeeded, double now);

  [[nodiscard]] std::optional<seat_id> first_free_seat(std::size_t station) const;

  /// How many of a station's free seats would find work now.
  [[nodiscard]] std::size_t seats_wanted(std::size_t station, double now) const;

  [[nodiscard]] bool has_work() const noexcept { return clock_.is_busy(); }
  [[nodiscard]] cpu_progress progress(double now) const noexcept {
    return {.seconds = clock_.read(now), .done = done_, .backlog = backlog_};
  }

 private:
  struct seat_state {
    bool is_busy = false;
    bool is_warm = false;
  };

  struct station_queue {
    std::vector<seat_state> seats;
    std::deque<piece> pinned;
  };

  [[nodiscard]] std::uint64_t shared_part_size(seat_id free_seat, double now) const;

  std::vector<station_load> loads_;
  std::vector<station_queue> queues_;
  std::deque<piece> shared_;   // a job's items are numbered from 0, so a piece's `last` is its job's size
  std::uint64_t backlog_ = 0;  // the items in `shared_`
  std::uint64_t done_ = 0;
  busy_clock clock_;  // each queued piece and each running part is one activity
};

}  // namespace yoke::detail
