// The planner's bookkeeping.
#include <algorithm>
#include <cmath>
#include <ranges>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/scheduler/detail/planner.hpp>

namespace yoke::detail {
namespace {

constexpr double clear_advantage = 1.25;  // below this, whoever has a processor keeps it
constexpr double warm_enough = 1.5;       // a seat's first part, against its prediction
constexpr double weight_of_more_feeding = 0.25;
constexpr double weight_of_less_feeding = 0.02;  // a lane that is kept from its core seems to need none
constexpr double fading_of_a_miss = 1e-4;        // with each part
constexpr double calls_for_a_mean = 8;
constexpr double most_miss = 32;
constexpr double slowest_gpu = 200;  // times a core

// One bad timing is soon checked, and each that bears it out puts the next check off.
constexpr double doubtful_miss = 4;
constexpr double least_patience = 0.25;
constexpr double patience_growth = 16;
constexpr double most_patience = 256;

}  // namespace

std::size_t planner::add_station(site& where, std::size_t seats, const part_costs& remembered, bool is_named,
                                 double now) {
  where.stations.emplace_back(this, loads_.size());
  loads_.push_back({.site = &where.load,
                    .seats = seats,
                    .costs = remembered,
                    .is_owed_a_part = is_named,
                    .last_finished = clock_.read(now)});
  // A GPU lane's first part also pays for its queue, its buffers and perhaps the compiler.
  queues_.push_back(
      {.where = &where, .seats = std::vector(seats, seat_state{.is_warm = !where.load.is_gpu})});
  return loads_.size() - 1;
}

void planner::leave_sites() {
  for (const station_queue& each : queues_)
    std::erase_if(each.where->stations, [&](const auto& tenant) { return tenant.first == this; });
}

void planner::share(piece work, double now) {
  backlog_ += work.range.size();
  backlog_units_ += work.units();
  clock_.begin(now);
  waiting_.begin(now);
  // The oldest comes first, also when a piece has been handed back.
  const auto order = [](const piece& each) { return std::pair(each.job, each.range.first); };
  const auto later = std::ranges::upper_bound(shared_, order(work), {}, order);
  shared_.insert(later, std::move(work));
}

void planner::pin(piece work, std::size_t station, double now) {
  if (is_retired(station)) {
    share(std::move(work), now);
    return;
  }
  queues_[station].pinned.push_back(std::move(work));
  clock_.begin(now);
  waiting_.begin(now);
}

void planner::retire(std::size_t station, double now) {
  loads_[station].is_retired = true;
  for (piece& each : std::exchange(queues_[station].pinned, {})) {
    share(std::move(each), now);
    clock_.end(now);
    waiting_.end(now);
  }
}

std::uint64_t planner::drop(std::uint64_t job, double now) {
  const auto drop_from = [&](std::deque<piece>& queue) {
    std::uint64_t items = 0;
    std::erase_if(queue, [&](const piece& queued) {
      if (queued.job != job) return false;
      items += queued.range.size();
      if (&queue == &shared_) backlog_units_ -= queued.units();
      clock_.end(now);
      waiting_.end(now);
      return true;
    });
    return items;
  };
  std::uint64_t dropped = drop_from(shared_);
  backlog_ -= dropped;
  for (station_queue& station : queues_) dropped += drop_from(station.pinned);
  return dropped;
}

situation planner::situation_at(double now) const {
  const piece& oldest = shared_.front();
  return {.items = backlog_,
          .units = std::max(backlog_units_, oldest.units()),  // the sum gathers rounding errors
          .first_units = oldest.whole.units_of({oldest.range.first, oldest.range.first + 1}),
          .has_calls = oldest.whole.has_calls(),
          .is_weighed = oldest.whole.is_weighed(),
          .worst_miss = worst_miss_,
          .now = now,
          .spent = clock_.read(now)};
}

double planner::predict(std::size_t station, const piece& work) const {
  const cost_model& model = loads_[station].costs.model;
  if (!model.is_known()) return 0;
  if (!work.whole.is_weighed()) return model.predict(work.units());
  const auto calls = static_cast<double>(work.range.size());
  return calls * model.hope(work.units() / calls);
}

std::uint64_t planner::shared_part_size(std::size_t station, double now) const {
  if (shared_.empty()) return 0;
  const station_load& load = loads_[station];
  const situation at = situation_at(now);
  const allowance most = next_part(loads_, station, at);
  if (most.items <= 1) return most.items;

  // A model may be wrong about a new job, so no core takes more than an even share, however cheap it seems.
  const piece& oldest = shared_.front();
  const std::uint64_t even_share =
      load.site->is_gpu ? backlog_ : divide_up(std::max(backlog_, oldest.whole.items()), load.seats);
  const std::uint64_t limit = std::min({most.items, even_share, oldest.range.size()});
  const cost_model& model = load.costs.model;
  if (at.is_weighed) {
    const auto fits = [&](std::uint64_t items) {
      const double units = oldest.whole.units_of({oldest.range.first, oldest.range.first + items});
      return static_cast<double>(items) * model.latency() + units * model.per_unit() <= most.seconds;
    };
    const auto sizes = std::views::iota(std::uint64_t{2}, limit + 1);
    return 1 + static_cast<std::uint64_t>(std::ranges::partition_point(sizes, fits) - sizes.begin());
  }
  const double fitting =
      std::min((most.seconds - model.latency()) / model.per_unit(), most.units) / at.first_units;
  return fitting + 0.5 >= static_cast<double>(limit) ? limit
                                                     : static_cast<std::uint64_t>(std::max(fitting, 1.0));
}

// The seats that may begin a shared part now: none if the processor suits another planner's work better.
std::size_t planner::room_on(std::size_t station, bool defers, double now) const {
  if (shared_.empty()) return 0;
  const site& where = *queues_[station].where;
  const std::size_t usable = usable_seats(loads_, station, situation_at(now));
  const std::size_t busy = defers ? where.load.busy : loads_[station].busy;
  if (busy >= usable) return 0;
  const auto is_better_served = [&](const std::pair<const planner*, std::size_t>& tenant) {
    const auto& [rival, theirs] = tenant;
    return rival != this && !rival->shared_.empty() && rival->first_free_seat(theirs) &&
           advantage_of(rival->loads_, theirs, rival->situation_at(now)) >
               clear_advantage * std::max(0.0, advantage_of(loads_, station, situation_at(now))) &&
           rival->shared_part_size(theirs, now) != 0;
  };
  return defers && std::ranges::any_of(where.stations, is_better_served) ? 0 : usable - busy;
}

std::optional<piece> planner::next_piece(seat_id free_seat, bool defers, double now) {
  const std::size_t station = free_seat.station;
  if (std::deque<piece>& pinned = queues_[station].pinned; !pinned.empty()) {
    piece taken = std::move(pinned.front());
    pinned.pop_front();
    waiting_.end(now);
    return taken;
  }
  // A GPU is timed on the lane that is warm.
  if (loads_[station].site->is_gpu && !loads_[station].is_confirmed() && free_seat.seat != 0)
    return std::nullopt;
  const std::uint64_t size = room_on(station, defers, now) == 0 ? 0 : shared_part_size(station, now);
  if (size == 0) return std::nullopt;
  piece& oldest = shared_.front();
  piece taken{oldest.job, oldest.whole, {oldest.range.first, oldest.range.first + size}};
  oldest.range.first += size;
  backlog_ -= size;
  backlog_units_ = backlog_ == 0 ? 0 : backlog_units_ - taken.units();
  if (oldest.range.empty()) {
    shared_.pop_front();
    waiting_.end(now);
  } else {
    clock_.begin(now);
  }
  return taken;
}

std::optional<assignment> planner::take(seat_id free_seat, double now, bool defers) {
  std::optional<piece> taken = next_piece(free_seat, defers, now);
  if (!taken) return std::nullopt;

  station_queue& queue = queues_[free_seat.station];
  site_load& site = queue.where->load;
  const double predicted = predict(free_seat.station, *taken);
  if (site.busy++ == 0) site.since = now;
  site.owed += site.is_gpu ? predicted : now + predicted;
  queue.seats[free_seat.seat].is_busy = true;
  loads_[free_seat.station].is_owed_a_part = false;
  loads_[free_seat.station].busy += 1;
  return assignment{*std::move(taken), free_seat, now, predicted};
}

void planner::learn(const assignment& part, double seconds, double core_seconds, double now) {
  station_load& load = loads_[part.taker.station];
  const double calls = part.whole.is_weighed() ? static_cast<double>(part.range.size()) : 1;
  const double feeding = std::min(core_seconds / std::max(seconds, 1e-9), static_cast<double>(load.seats));
  const double weight = feeding > load.costs.feeding ? weight_of_more_feeding : weight_of_less_feeding;
  load.costs.feeding = std::lerp(load.costs.feeding, feeding, load.costs.model.is_known() ? weight : 1);
  if (part.predicted > 0) {
    worst_miss_ = std::max(std::lerp(worst_miss_, 1.0, fading_of_a_miss),
                           std::min(seconds / part.predicted, most_miss));
    const bool is_doubtful = seconds > doubtful_miss * part.predicted;
    load.costs.patience =
        is_doubtful ? least_patience : std::min(load.costs.patience * patience_growth, most_patience);
  }
  load.costs.model.record(part.units() / calls, seconds / calls, (now - part.began) / calls);
  load.calls_done += calls;
  load.units_done += part.units();
  load.seconds_done += std::max(0.0, seconds - calls * load.costs.model.quickest());
}

double planner::finish(const assignment& part, outcome how, double now) {
  station_load& load = loads_[part.taker.station];
  seat_state& seat = queues_[part.taker.station].seats[part.taker.seat];
  site_load& site = queues_[part.taker.station].where->load;

  // A GPU began this part when it ended the one before. If that is too quick to be true, it did both at once.
  double seconds = now - part.began;
  if (site.is_gpu) {
    const double alone = now - std::max(part.began, std::exchange(site.since, now));
    seconds = alone < load.costs.model.quickest() / 2
                  ? std::max(alone, seconds / static_cast<double>(site.seats))
                  : alone;
  }
  site.owed = --site.busy == 0 ? 0 : site.owed - part.predicted - (site.is_gpu ? 0 : part.began);

  if (how.succeeded && (seat.is_warm || seconds < warm_enough * part.predicted)) {
    learn(part, seconds, how.core_seconds, now);
  } else if (how.succeeded) {
    load.cold_part = {part.units(), seconds};
  }
  load.busy -= 1;
  load.costs.idle = 0;
  load.last_finished = clock_.read(now);
  seat = {.is_busy = false, .is_warm = true};
  done_ += part.range.size();
  clock_.end(now);
  return seconds;
}

std::optional<seat_id> planner::first_free_seat(std::size_t station) const {
  const std::vector<seat_state>& seats = queues_[station].seats;
  const auto free = std::ranges::find(seats, false, &seat_state::is_busy);
  if (free == seats.end()) return std::nullopt;
  return seat_id{station, static_cast<std::size_t>(free - seats.begin())};
}

std::size_t planner::seats_wanted(std::size_t station, double now) const {
  const std::size_t free = loads_[station].seats - loads_[station].busy;
  const std::size_t room = free == 0 ? 0 : room_on(station, true, now);
  const std::uint64_t size = room == 0 ? 0 : shared_part_size(station, now);
  return std::min(free, queues_[station].pinned.size() + (size == 0 ? 0 : std::min(room, backlog_ / size)));
}

std::size_t planner::cores_left_to_lanes(double now) const {
  for (std::size_t station = 0; !shared_.empty() && station < loads_.size(); ++station) {
    const site_load& site = *loads_[station].site;
    if (!site.is_gpu && site.busy != 0) return site.seats - usable_seats(loads_, station, situation_at(now));
  }
  return 0;
}

part_costs planner::learnt_of(std::size_t station, double now) const {
  const station_load& load = loads_[station];
  part_costs costs = load.costs;
  costs.idle += clock_.read(now) - load.last_finished;

  // A job's last parts are its smallest, so the mean of the run is a better start for the next.
  if (load.calls_done >= calls_for_a_mean) {
    cost_model::state line = costs.model.saved();
    line.typical = {load.units_done / load.calls_done,
                    line.quickest.seconds + load.seconds_done / load.calls_done};
    costs.model = cost_model(line);
  }

  // One that had no second part is not tried afresh in every run. But a part that is too slow to be true was
  // spent compiling, and then it waits no longer than that took.
  if (const cost_model::point& cold = load.cold_part; !costs.model.is_known() && cold.units > 0) {
    costs.model.record(cold.units, cold.seconds);
    const auto shows_it_false = [&](const station_load& other) {
      return !other.site->is_gpu && other.costs.model.is_known() &&
             cold.seconds > slowest_gpu * cold.units * other.costs.model.per_unit();
    };
    if (std::ranges::any_of(loads_, shows_it_false)) costs.patience = 1;
  }
  return costs;
}

}  // namespace yoke::detail
