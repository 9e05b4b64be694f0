// The planner's bookkeeping.
#include <algorithm>

#include <yoke/scheduler/detail/planner.hpp>

namespace yoke::detail {

std::size_t planner::add_station(std::size_t seats, bool is_gpu) {
  loads_.push_back({.seats = seats, .is_gpu = is_gpu});
  // A GPU lane's first part also pays for its queue, its buffers and perhaps the compiler.
  queues_.push_back({.seats = std::vector(seats, seat_state{.is_warm = !is_gpu})});
  return loads_.size() - 1;
}

void planner::share(piece work, double now) {
  shared_.push_back(work);
  backlog_ += work.range.size();
  clock_.begin(now);
}

void planner::pin(piece work, std::size_t station, double now) {
  queues_[station].pinned.push_back(work);
  clock_.begin(now);
}

std::uint64_t planner::drop(std::uint64_t job, double now) {
  const auto drop_from = [&](std::deque<piece>& queue) {
    std::uint64_t items = 0;
    for (const piece& queued : queue) {
      if (queued.job != job) continue;
      items += queued.range.size();
      clock_.end(now);
    }
    std::erase_if(queue, [&](const piece& queued) { return queued.job == job; });
    return items;
  };
  std::uint64_t dropped = drop_from(shared_);
  backlog_ -= dropped;
  for (station_queue& station : queues_) dropped += drop_from(station.pinned);
  return dropped;
}

std::uint64_t planner::shared_part_size(seat_id free_seat, double now) const {
  const station_load& load = loads_[free_seat.station];
  const bool is_untried_gpu = load.is_gpu && !load.model.is_known();
  if (shared_.empty() || (is_untried_gpu && free_seat.seat != 0)) return 0;
  const index_range oldest = shared_.front().range;
  // A model may be wrong about a new job, so no core takes more than an even share, however cheap it seems.
  const std::uint64_t even_share =
      load.is_gpu ? backlog_ : (std::max(backlog_, oldest.last) - 1) / load.seats + 1;
  return std::min(
      {next_part_size(loads_, free_seat.station, backlog_, clock_.read(now)), even_share, oldest.size()});
}

std::optional<assignment> planner::take(seat_id free_seat, double now) {
  station_queue& queue = queues_[free_seat.station];
  piece taken;
  if (!queue.pinned.empty()) {
    taken = queue.pinned.front();
    queue.pinned.pop_front();
  } else if (const std::uint64_t size = shared_part_size(free_seat, now); size != 0) {
    piece& oldest = shared_.front();
    taken = {oldest.job, {oldest.range.first, oldest.range.first + size}};
    oldest.range.first += size;
    backlog_ -= size;
    if (oldest.range.empty()) {
      shared_.pop_front();
    } else {
      clock_.begin(now);
    }
  } else {
    return std::nullopt;
  }

  station_load& load = loads_[free_seat.station];
  const double began = clock_.read(now);
  const double predicted_end = began + (load.model.is_known() ? load.model.predict(taken.range.size()) : 0);
  queue.seats[free_seat.seat].is_busy = true;
  load.has_had_a_part = true;
  load.busy += 1;
  load.busy_until_sum += predicted_end;
  return assignment{taken, free_seat, began, predicted_end};
}

void planner::finish(const assignment& part, bool succeeded, double now) {
  station_load& load = loads_[part.taker.station];
  seat_state& seat = queues_[part.taker.station].seats[part.taker.seat];
  load.busy -= 1;
  load.busy_until_sum = load.busy == 0 ? 0 : load.busy_until_sum - part.predicted_end;
  load.last_finished = clock_.read(now);
  if (succeeded && seat.is_warm) load.model.record(part.range.size(), load.last_finished - part.began);
  seat = {.is_busy = false, .is_warm = true};
  done_ += part.range.size();
  clock_.end(now);
}

std::optional<seat_id> planner::first_free_seat(std::size_t station) const {
  const std::vector<seat_state>& seats = queues_[station].seats;
  const auto free = std::ranges::find(seats, false, &seat_state::is_busy);
  if (free == seats.end()) return std::nullopt;
  return seat_id{station, static_cast<std::size_t>(free - seats.begin())};
}

std::size_t planner::seats_wanted(std::size_t station, double now) const {
  const std::optional<seat_id> free_seat = first_free_seat(station);
  if (!free_seat) return 0;
  const std::uint64_t size = shared_part_size(*free_seat, now);
  const std::uint64_t parts = queues_[station].pinned.size() + (size == 0 ? 0 : backlog_ / size);
  return std::min(parts, loads_[station].seats - loads_[station].busy);
}

}  // namespace yoke::detail
