// What the planner learns from each part that ends.
#include <algorithm>
#include <cmath>
#include <utility>

#include <yoke/scheduler/detail/planner.hpp>

namespace yoke::detail {
namespace {

constexpr double warm_enough = 1.5;  // a slot's first part, against its prediction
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

bool planner::rests_the_cores(const job_size& job) const {
  if (!cores_ || loads_.size() == 1) return false;
  const double added = cores_over_gpus(loads_, job);
  return is_open_to_trial(added) ? queues_[*cores_].where->trial.rests_the_cores()
                                 : added < slowest_gpus_alone;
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
  slot_set_queue& queue = queues_[part.taker.slot_set];
  (part.holder == part.taker.slot_set ? queue.resident : queue.fetched).add({part.units(), seconds});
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
  // Its prediction is the measure of that only if no other skeleton's part can have kept it waiting.
  double seconds = now - part.began;
  if (resource.is_gpu) {
    const double alone = now - std::max(part.began, std::exchange(resource.since, now));
    const double shared = seconds / static_cast<double>(resource.slot_count);
    if (alone < part.predicted / 2 && queues_[part.taker.slot_set].where->slot_sets.size() == 1) {
      seconds = std::max(alone, std::min(shared, part.predicted));
    } else {
      seconds = alone < load.costs.model.quickest() / 2 ? std::max(alone, shared) : alone;
    }
  }
  resource.owed =
      --resource.busy == 0 ? 0 : resource.owed - part.predicted - (resource.is_gpu ? 0 : part.began);

  if (how.succeeded && (slot.is_warm || seconds < warm_enough * part.predicted)) {
    learn(part, seconds, how.core_seconds, now);
    if (how.has_compiled && seconds > warm_enough * part.predicted) load.costs.patience = least_patience;
  } else if (how.succeeded) {
    load.cold_part = {part.units(), seconds};
    load.has_compiled = how.has_compiled;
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

double planner::units_done() const noexcept {
  double units = 0;
  for (const slot_set_queue& each : queues_) units += each.units;
  return units;
}

double planner::seconds_alone(std::size_t slot_set) const noexcept {
  const slot_set_load& own = loads_[slot_set];
  const cost_model& model = own.costs.model;
  if (!model.is_known()) return 0;
  const double units = units_done();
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

  // One that had no second part is not tried afresh in every run. But if that part compiled, or is so slow
  // that the user's own code must have, it waits no longer than that took.
  if (const cost_model::point& cold = load.cold_part; !costs.model.is_known() && cold.units > 0) {
    costs.model.record(cold.units, cold.seconds);
    const auto shows_it_false = [&](const slot_set_load& other) {
      return !other.resource->is_gpu && other.costs.model.is_known() &&
             cold.seconds > slowest_gpu * cold.units * other.costs.model.per_unit();
    };
    if (load.has_compiled || std::ranges::any_of(loads_, shows_it_false)) costs.patience = 1;
  }
  return costs;
}

}  // namespace yoke::detail
