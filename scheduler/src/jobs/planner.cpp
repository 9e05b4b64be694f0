// The planner's queues, and the part that a free slot gets from them.
#include <algorithm>
#include <ranges>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/scheduler/detail/planner.hpp>

namespace yoke::detail {
namespace {

constexpr double clear_advantage = 1.25;  // below this, whoever has a processor keeps it

}  // namespace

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
  if (cores_ && stays_on_the_host(work)) {
    const std::size_t host = *cores_;
    for (const std::uint64_t item : work.range)
      queue_for(host, {.job = work.job, .whole = work.whole, .range = {item, item + 1}, .is_kept = true},
                now);
    return;
  }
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
  } else {
    queue_for(slot_set, std::move(work), now);
  }
}

void planner::queue_for(std::size_t slot_set, piece work, double now) {
  queues_[slot_set].pinned.push_back(std::move(work));
  clock_.begin(now);
  waiting_.begin(now);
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
  const std::size_t owner = cores_ && relieves_the_cores(slot_set, now) ? *cores_ : slot_set;
  if (std::deque<piece>& pinned = queues_[owner].pinned; !pinned.empty()) {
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
  piece taken{oldest.job, oldest.whole, {oldest.range.first, oldest.range.first + size}, oldest.holder};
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

std::optional<slot_id> planner::first_free_slot(std::size_t slot_set) const {
  const std::vector<slot_state>& slots = queues_[slot_set].slots;
  const auto free = std::ranges::find(slots, false, &slot_state::is_busy);
  if (free == slots.end()) return std::nullopt;
  return slot_id{slot_set, static_cast<std::size_t>(free - slots.begin())};
}

std::size_t planner::slots_wanted(std::size_t slot_set, double now) const {
  const std::size_t free = loads_[slot_set].slot_count - loads_[slot_set].busy;
  if (free != 0 && relieves_the_cores(slot_set, now)) return 1;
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

}  // namespace yoke::detail
