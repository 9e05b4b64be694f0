// The planner's bookkeeping.
#include <algorithm>
#include <cmath>
#include <ranges>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/scheduler/detail/planner.hpp>

namespace yoke::detail {
namespace {

constexpr double clear_advantage = 1.25;  // below this, whoever has a processor keeps it
constexpr double warm_enough = 1.5;       // a slot's first part, against its prediction
constexpr double weight_of_more_feeding = 0.25;
constexpr double weight_of_less_feeding =
    0.02;                                  // a queue thread that is kept from its core seems to need none
constexpr double fading_of_a_miss = 1e-4;  // with each part
constexpr double calls_for_a_mean = 8;
constexpr double most_miss = 32;
constexpr double slowest_gpu = 200;  // times a core

constexpr double slowest_gpus_alone = 2;  // the cores never rest for GPUs that take longer than this
constexpr double first_look = 0.01;       // seconds: before this, tiny parts hide the cores' rate
constexpr double settling = 0.04;  // seconds: about this much is lost to waking threads and cold caches

// One bad timing is soon checked, and each that bears it out puts the next check off.
constexpr double doubtful_miss = 4;
constexpr double least_patience = 0.25;
constexpr double patience_growth = 16;
constexpr double most_patience = 256;

// Cores that add less always rest, and cores that add more never do.
bool is_open_to_trial(double added) {
  return 1 + added >= gain_worth_the_cores && added < slowest_gpus_alone;
}

}  // namespace

double job_progress::ahead() const noexcept {
  if (done == 0) return seconds;
  if (seconds < first_look) return 0;
  return seconds * static_cast<double>(backlog) / static_cast<double>(done) / (1 + settling / seconds);
}

std::size_t planner::add_slot_set(resource& where, std::size_t slots, const part_costs& remembered,
                                  bool is_named, double now) {
  where.slot_sets.emplace_back(this, loads_.size());
  if (!where.load.is_gpu && !cores_) {
    cores_ = loads_.size();
    where.trial.recall(remembered.gain);
  }
  loads_.push_back({.resource = &where.load,
                    .slot_count = slots,
                    .costs = remembered,
                    .is_owed_a_part = is_named,
                    .last_finished = clock_.read(now)});
  // A GPU queue thread's first part also pays for its queue, its buffers and perhaps the compiler.
  queues_.push_back(
      {.where = &where, .slots = std::vector(slots, slot_state{.is_warm = !where.load.is_gpu})});
  return loads_.size() - 1;
}

void planner::leave_resources() {
  for (const slot_set_queue& each : queues_)
    std::erase_if(each.where->slot_sets, [&](const auto& tenant) { return tenant.first == this; });
}

void planner::share(piece work, double now) {
  if (!work.whole.has_calls()) ++jobs_in_one_call_;
  backlog_ += work.range.size();
  backlog_units_ += work.units();
  clock_.begin(now);
  waiting_.begin(now);
  // The oldest comes first, also when a piece has been handed back.
  const auto order = [](const piece& each) { return std::pair(each.job, each.range.first); };
  const auto later = std::ranges::upper_bound(shared_, order(work), {}, order);
  shared_.insert(later, std::move(work));
}

void planner::pin(piece work, std::size_t slot_set, double now) {
  if (is_retired(slot_set)) {
    share(std::move(work), now);
    return;
  }
  queues_[slot_set].pinned.push_back(std::move(work));
  clock_.begin(now);
  waiting_.begin(now);
}

void planner::share_from(piece item, std::size_t holder, double seconds_to_fetch, double now) {
  const auto finishes_in = [&](std::size_t slot_set) {
    double seconds = loads_[slot_set].resource->wait(now) + predict(slot_set, item);
    for (const piece& each : queues_[slot_set].pinned) seconds += predict(slot_set, each);
    return seconds;
  };
  for (std::size_t other = 0; other < loads_.size(); ++other) {
    if (other != holder && !is_retired(other) && !(other == cores_ && rests_the_cores(item.whole)) &&
        finishes_in(other) + seconds_to_fetch < finishes_in(holder)) {
      share(std::move(item), now);
      return;
    }
  }
  pin(std::move(item), holder, now);
}

void planner::retire(std::size_t slot_set, double now) {
  loads_[slot_set].is_retired = true;
  for (piece& each : std::exchange(queues_[slot_set].pinned, {})) {
    share(std::move(each), now);
    clock_.end(now);
    waiting_.end(now);
  }
}

std::uint64_t planner::drop(std::uint64_t job, std::uint64_t first, double now) {
  const auto drop_from = [&](std::deque<piece>& queue) {
    std::uint64_t items = 0;
    std::erase_if(queue, [&](const piece& queued) {
      if (queued.job != job || queued.range.first < first) return false;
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
  for (slot_set_queue& slot_set : queues_) dropped += drop_from(slot_set.pinned);
  return dropped;
}

bool planner::rests_the_cores(const job_size& job) const {
  if (!cores_ || loads_.size() == 1) return false;
  const double added = cores_over_gpus(loads_, job);
  return is_open_to_trial(added) ? queues_[*cores_].where->trial.rests_the_cores()
                                 : added < slowest_gpus_alone;
}

situation planner::situation_at(double now) const {
  const piece& oldest = shared_.front();
  return {.items = backlog_,
          .units = std::max(backlog_units_, oldest.units()),  // the sum gathers rounding errors
          .first_units = oldest.whole.units_of({oldest.range.first, oldest.range.first + 1}),
          .has_calls = oldest.whole.has_calls(),
          .is_weighed = oldest.whole.is_weighed(),
          .shortest_part = oldest.whole.shortest_part(),
          .cores_rest = rests_the_cores(oldest.whole),
          .worst_miss = worst_miss_,
          .now = now,
          .spent = clock_.read(now)};
}

double planner::predict(std::size_t slot_set, const piece& work) const {
  const cost_model& model = loads_[slot_set].costs.model;
  if (!model.is_known()) return 0;
  if (!work.whole.is_weighed()) return model.predict(work.units());
  const auto calls = static_cast<double>(work.range.size());
  return calls * model.hope(work.units() / calls);
}

std::uint64_t planner::shared_part_size(std::size_t slot_set, double now) const {
  if (shared_.empty()) return 0;
  const slot_set_load& load = loads_[slot_set];
  const situation at = situation_at(now);
  const allowance most = next_part(loads_, slot_set, at);
  if (most.items <= 1) return most.items;

  // A model may be wrong about a new job, so no core takes more than an even share, however cheap it seems.
  const piece& oldest = shared_.front();
  const std::uint64_t even_share =
      load.resource->is_gpu ? backlog_ : divide_up(std::max(backlog_, oldest.whole.items()), load.slot_count);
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

// The slots that may begin a shared part now: none if the processor suits another planner's work better.
std::size_t planner::room_on(std::size_t slot_set, bool defers, double now) const {
  if (shared_.empty()) return 0;
  const resource& where = *queues_[slot_set].where;
  const std::size_t usable = usable_slots(loads_, slot_set, situation_at(now));
  const std::size_t busy = defers ? where.load.busy : loads_[slot_set].busy;
  if (busy >= usable) return 0;
  const auto is_better_served = [&](const std::pair<const planner*, std::size_t>& tenant) {
    const auto& [rival, theirs] = tenant;
    return rival != this && !rival->shared_.empty() && rival->first_free_slot(theirs) &&
           advantage_of(rival->loads_, theirs, rival->situation_at(now)) >
               clear_advantage * std::max(0.0, advantage_of(loads_, slot_set, situation_at(now))) &&
           rival->shared_part_size(theirs, now) != 0;
  };
  return defers && std::ranges::any_of(where.slot_sets, is_better_served) ? 0 : usable - busy;
}

std::optional<piece> planner::next_piece(slot_id free_slot, bool defers, double now) {
  const std::size_t slot_set = free_slot.slot_set;
  if (std::deque<piece>& pinned = queues_[slot_set].pinned; !pinned.empty()) {
    piece taken = std::move(pinned.front());
    pinned.pop_front();
    waiting_.end(now);
    return taken;
  }
  // A GPU is timed on the queue thread that is warm.
  if (loads_[slot_set].resource->is_gpu && !loads_[slot_set].is_confirmed() && free_slot.slot != 0)
    return std::nullopt;
  const std::uint64_t size = room_on(slot_set, defers, now) == 0 ? 0 : shared_part_size(slot_set, now);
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

std::optional<assignment> planner::take(slot_id free_slot, double now, bool defers) {
  std::optional<piece> taken = next_piece(free_slot, defers, now);
  if (!taken) return std::nullopt;

  slot_set_queue& queue = queues_[free_slot.slot_set];
  resource_load& resource = queue.where->load;
  const double predicted = predict(free_slot.slot_set, *taken);
  if (resource.busy++ == 0) resource.since = now;
  resource.owed += resource.is_gpu ? predicted : now + predicted;
  queue.slots[free_slot.slot].is_busy = true;
  loads_[free_slot.slot_set].is_owed_a_part = false;
  loads_[free_slot.slot_set].busy += 1;
  const bool may_spin =
      resource.is_gpu && (is_worth_spinning_for(loads_, free_slot.slot_set) || rests_the_cores(taken->whole));
  return assignment{*std::move(taken), free_slot, now, predicted, may_spin};
}

void planner::learn(const assignment& part, double seconds, double core_seconds, double now) {
  slot_set_load& load = loads_[part.taker.slot_set];
  const double calls = part.whole.is_weighed() ? static_cast<double>(part.range.size()) : 1;
  const double feeding =
      std::min(core_seconds / std::max(seconds, 1e-9), static_cast<double>(load.slot_count));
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

void planner::count_for_trial(const assignment& part, double now) {
  const double spent = clock_.read(now);
  const double elapsed = spent - std::exchange(last_end_, spent);
  if (!cores_ || loads_.size() == 1 || !loads_[*cores_].costs.model.is_known()) return;
  const slot_set_load& cores = loads_[*cores_];
  if (work_a_unit_ == 0) work_a_unit_ = cores.costs.model.per_unit();
  double part_on_a_gpu = 0;
  for (const slot_set_load& each : loads_) {
    if (!each.is_host() && !each.is_retired)
      part_on_a_gpu = std::max(part_on_a_gpu, each.costs.model.saved().typical.seconds);
  }
  queues_[*cores_].where->trial.count({.work = work_a_unit_ * part.units(),
                                       .now = now,
                                       .elapsed = elapsed,
                                       .is_on_a_gpu = !loads_[part.taker.slot_set].is_host(),
                                       .may_rest = is_open_to_trial(cores_over_gpus(loads_, part.whole)),
                                       .busy_cores = cores.busy,
                                       .part_on_a_core = cores.costs.model.saved().typical.seconds,
                                       .part_on_a_gpu = part_on_a_gpu});
}

double planner::finish(const assignment& part, outcome how, double now) {
  slot_set_load& load = loads_[part.taker.slot_set];
  slot_state& slot = queues_[part.taker.slot_set].slots[part.taker.slot];
  resource_load& resource = queues_[part.taker.slot_set].where->load;

  // A GPU began this part when it ended the one before. If that is too quick to be true, it did both at once.
  double seconds = now - part.began;
  if (resource.is_gpu) {
    const double alone = now - std::max(part.began, std::exchange(resource.since, now));
    seconds = alone < load.costs.model.quickest() / 2
                  ? std::max(alone, seconds / static_cast<double>(resource.slot_count))
                  : alone;
  }
  resource.owed =
      --resource.busy == 0 ? 0 : resource.owed - part.predicted - (resource.is_gpu ? 0 : part.began);

  if (how.succeeded && (slot.is_warm || seconds < warm_enough * part.predicted)) {
    learn(part, seconds, how.core_seconds, now);
  } else if (how.succeeded) {
    load.cold_part = {part.units(), seconds};
  }
  load.busy -= 1;
  load.costs.idle = 0;
  load.last_finished = clock_.read(now);
  slot = {.is_busy = false, .is_warm = true};
  done_ += part.range.size();
  queues_[part.taker.slot_set].units += part.units();
  if (cores_ && loads_[*cores_].costs.model.is_known())
    on_cores_ += part.units() * loads_[*cores_].costs.model.per_unit() /
                 static_cast<double>(loads_[*cores_].slot_count);
  if (how.succeeded) count_for_trial(part, now);
  clock_.end(now);
  return seconds;
}

std::optional<slot_id> planner::first_free_slot(std::size_t slot_set) const {
  const std::vector<slot_state>& slots = queues_[slot_set].slots;
  const auto free = std::ranges::find(slots, false, &slot_state::is_busy);
  if (free == slots.end()) return std::nullopt;
  return slot_id{slot_set, static_cast<std::size_t>(free - slots.begin())};
}

std::size_t planner::slots_wanted(std::size_t slot_set, double now) const {
  const std::size_t free = loads_[slot_set].slot_count - loads_[slot_set].busy;
  const std::size_t room = free == 0 ? 0 : room_on(slot_set, true, now);
  const std::uint64_t size = room == 0 ? 0 : shared_part_size(slot_set, now);
  return std::min(free, queues_[slot_set].pinned.size() + (size == 0 ? 0 : std::min(room, backlog_ / size)));
}

std::size_t planner::cores_left_to_queue_threads(double now) const {
  for (std::size_t slot_set = 0; !shared_.empty() && slot_set < loads_.size(); ++slot_set) {
    const resource_load& resource = *loads_[slot_set].resource;
    if (!resource.is_gpu && resource.busy != 0)
      return resource.slot_count - usable_slots(loads_, slot_set, situation_at(now));
  }
  return 0;
}

double planner::seconds_alone(std::size_t slot_set) const noexcept {
  const slot_set_load& own = loads_[slot_set];
  const cost_model& model = own.costs.model;
  if (!model.is_known()) return 0;
  double units = 0;
  for (const slot_set_queue& each : queues_) units += each.units;
  if (own.is_host()) return units * model.per_unit() / static_cast<double>(own.slot_count);
  return units * model.per_unit() + static_cast<double>(jobs_in_one_call_) * model.latency();
}

job_progress planner::progress(double now) const noexcept {
  return {clock_.read(now), on_cores_, done_, backlog_};
}

part_costs planner::learnt_of(std::size_t slot_set, double now) const {
  const slot_set_load& load = loads_[slot_set];
  part_costs costs = load.costs;
  costs.idle += clock_.read(now) - load.last_finished;
  costs.gain = queues_[slot_set].where->trial.learnt();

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
    const auto shows_it_false = [&](const slot_set_load& other) {
      return !other.resource->is_gpu && other.costs.model.is_known() &&
             cold.seconds > slowest_gpu * cold.units * other.costs.model.per_unit();
    };
    if (std::ranges::any_of(loads_, shows_it_false)) costs.patience = 1;
  }
  return costs;
}

}  // namespace yoke::detail
