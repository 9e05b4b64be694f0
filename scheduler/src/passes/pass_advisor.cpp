// Putting figures on each way of doing a pass. The ways are the sides in order, and then all together.
#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include <yoke/profiler/detail/notes.hpp>
#include <yoke/scheduler/detail/pass_advisor.hpp>

#include "short_parts.hpp"

namespace yoke::detail {
namespace {

constexpr double ruled_out = std::numeric_limits<double>::infinity();

// In seconds.
constexpr double quickest_launch = 5e-6;
constexpr double cost_of_a_wait = 8e-6;
constexpr double cost_of_sharing = 0.3e-3;    // threads to start, and ends that do not quite meet
constexpr double long_pass = 0.02;            // on the cores: too long to stake on a GPU that is not known
constexpr double between_timings = 5e-3;      // of a GPU, each of which waits for it
constexpr double between_decisions = 0.5e-3;  // each of which takes a few microseconds
constexpr double quickest_pass = 1e-6;

constexpr double hoped_speed_up = 10;             // of a GPU against all cores
constexpr double slowness_of_a_queue_thread = 8;  // at most; it copies alone, while the cores use the memory
constexpr std::uint32_t passes_to_learn_sharing = 6;  // in the first few, its parts' models are still young
constexpr double hope_for_the_cores = 0.6;            // since one of them may have been timed at a bad moment
constexpr double hope_for_a_whole_pass = 0.8;  // against its parts, which may have left much of a GPU idle

// Other passes have shown what to expect. It is never so little that the GPU goes unmeasured.
double speed_up_to_hope_for(const pass_facts& facts) {
  return facts.speed_up > 0 ? std::max(facts.speed_up, 1.25) : hoped_speed_up;
}

}  // namespace

pass_advisor::pass_advisor(std::shared_ptr<job_costs> costs, copy_timer seconds_to_copy)
    : costs_(std::move(costs)), seconds_to_copy_(std::move(seconds_to_copy)) {}

way_cost pass_advisor::with_move(way_cost way, const pass_facts::side& own, device gpu,
                                 direction needed) const {
  way.move = seconds_to_copy_(gpu, needed, own.missing);
  way.unpaid = own.missing > 0 ? way.move * own.unpaid / own.missing : 0;
  return way;
}

cost_curve& pass_advisor::curve_of(const pass_facts& facts, std::size_t way) {
  const device host = facts.sides.front().where;
  if (way == 0) return costs_->on(host, form_on_the_cores, facts.threads).wholes;
  if (way < facts.sides.size()) return costs_->on(facts.sides[way].where, facts.memory).wholes;
  return costs_->on(host, std::string("shared, ").append(facts.memory), facts.threads).wholes;
}

// From the whole pass's parts if it has been shared, and else from a few elements. 0 if neither has been
// timed.
double pass_advisor::all_cores_at_once(const pass_facts& facts) {
  double on_one = facts.seconds_on_one_core;
  for (const device_costs& each : costs_->devices) {
    if (each.form == form_of_parts && each.device == facts.sides.front().where.name() &&
        each.parts.model.knows_rate())
      on_one = each.parts.model.per_unit() * facts.size;
  }
  return on_one / static_cast<double>(facts.threads);
}

double pass_advisor::time_on_cores(const pass_facts& facts) {
  const cost_curve::timing& own = curve_of(facts, 0).at(facts.size);
  return own.samples != 0 ? own.at_size(facts.size) : all_cores_at_once(facts);
}

way_cost pass_advisor::cost_on_cores(const pass_facts& facts) {
  cost_curve& curve = curve_of(facts, 0);
  const cost_curve::timing& own = curve.at(facts.size);
  const double all_at_once = all_cores_at_once(facts);
  const double hope = all_at_once > long_pass ? 1 : hope_for_the_cores;  // sharing has the cores in it anyway
  way_cost way{.run = all_at_once > 0 ? hope * all_at_once : ruled_out, .idle = own.idle};
  if (own.samples != 0) way.run = estimate(curve, facts.size, way.run);
  return facts.sides.size() == 1 ? way
                                 : with_move(way, facts.sides[0], facts.sides[1].where, direction::download);
}

way_cost pass_advisor::cost_on_gpu(const pass_facts& facts, std::size_t side, double on_cores) {
  const pass_facts::side& own = facts.sides[side];
  const device_costs& known = costs_->on(own.where, form_of_parts);
  if (known.shunned_for > 0) return {.run = ruled_out};

  // Shared passes show whether it is very slow, and until one has, a long pass is not left to it alone. Their
  // parts may be mostly copies, though, so they count for nothing once the other passes vouch for the GPU,
  // and less is asked of those where it has the data.
  double guess = std::isinf(on_cores) ? 0 : on_cores / speed_up_to_hope_for(facts);
  const bool is_doubted =
      facts.speed_up < (facts.sides[0].missing == 0 ? trusted_speed_up : trusted_speed_up / 2);
  const bool is_long = on_cores > long_pass && !std::isinf(on_cores) && !facts.is_indivisible;
  if (is_doubted && known.parts.model.is_known() && !may_be_all_latency(known.parts.model, true)) {
    const double copies =
        seconds_to_copy_(own.where, direction::upload, facts.read_bytes + facts.written_bytes);
    guess = std::max(std::min(guess, on_cores / hoped_speed_up),
                     hope_for_a_whole_pass *
                         (known.parts.model.predict(facts.size) - slowness_of_a_queue_thread * copies));
  } else if (is_doubted && is_long && !known.parts.model.is_known() && facts.sides[0].missing == 0) {
    guess = ruled_out;
  }
  guess = std::max(guess, seconds_to_copy_(own.where, direction::upload, facts.streamed_bytes) / 2);
  cost_curve& curve = curve_of(facts, side);
  // A timing includes a wait, which a loop of launches on resident data does without.
  const double waiting = facts.sides[0].missing > 0 && facts.written_bytes > 0 ? cost_of_a_wait : 0;
  const double run =
      std::max(estimate(curve, facts.size, guess + quickest_launch) - waiting, quickest_launch);
  const double results = costs_->habits.results_read.share *
                         seconds_to_copy_(own.where, direction::download, facts.written_bytes);
  way_cost way =
      with_move({.run = run + results, .idle = curve.at(facts.size).idle}, own, own.where, direction::upload);

  // Where one move has lasted for many passes, this pass bears only its share of the next.
  way.unpaid = std::min(way.unpaid, costs_->habits.inputs_moved.share * way.move);
  way.unpaid += own.compile;
  return way;
}

way_cost pass_advisor::cost_together(const pass_facts& facts, std::span<const way_cost> alone) {
  const way_cost& way = alone.front();
  if (way.run < cost_of_sharing || std::isinf(way.run) || facts.is_indivisible) return {.run = ruled_out};
  if (alone.size() == 1) return {.run = facts.may_get_a_gpu && way.run > long_pass ? 0 : ruled_out};

  double rate = 1 / way.run;
  bool is_any_unknown = false;
  for (std::size_t side = 1; side < alone.size(); ++side) {
    const device gpu = facts.sides[side].where;
    if (costs_->on(gpu, form_of_parts).shunned_for > 0 || facts.sides[side].compile > 0) continue;
    const double copies = seconds_to_copy_(gpu, direction::upload, facts.read_bytes) +
                          (1 - costs_->habits.results_read.share) *
                              seconds_to_copy_(gpu, direction::download, facts.written_bytes);
    rate += 1 / (alone[side].run + copies);
    is_any_unknown = is_any_unknown || std::isinf(alone[side].run);
  }
  const cost_curve::timing& own = curve_of(facts, alone.size()).at(facts.size);
  const double hoped = is_any_unknown ? way.run / 2 : cost_of_sharing + 1 / rate;
  if (own.samples >= passes_to_learn_sharing)
    return {own.at_size(facts.size), way.move, way.unpaid, own.idle};
  return {hoped, way.move, way.unpaid};
}

// The cores' figures are seldom measured again while a GPU does the work. So they go if the host's loop has
// become much quicker, as when a build for debugging has made way for an optimised one.
void pass_advisor::check_saved_figures(const pass_facts& facts) {
  constexpr double much_quicker = 4;
  if (facts.seconds_on_one_core == 0 || std::exchange(has_been_probed_, true)) return;
  const double probe = facts.seconds_on_one_core / facts.size;
  if (std::exchange(costs_->probe, probe) < much_quicker * probe) return;
  for (device_costs& each : costs_->devices) {
    if (each.device == facts.sides.front().where.name())
      each = {each.device, each.hardware, each.form, each.threads};
  }
}

// For the report, and so only from what has been measured.
void pass_advisor::add_best_other_way(const pass_facts& facts, std::span<const way_cost> ways,
                                      std::size_t chosen, pass_advice& advice) {
  for (std::size_t way = 0; way < ways.size(); ++way) {
    const cost_curve::timing& own = curve_of(facts, way).at(facts.size);
    const double alone = way == 0 ? advice.on_cores : own.samples != 0 ? own.at_size(facts.size) : 0;
    const double seconds = alone + ways[way].move;
    if (way != chosen && alone > 0 && (advice.other_seconds == 0 || seconds < advice.other_seconds))
      std::tie(advice.other, advice.other_seconds) = std::pair(way, seconds);
  }
}

pass_advice pass_advisor::advise(const pass_facts& facts) {
  const std::scoped_lock lock(costs_->mutex);
  check_saved_figures(facts);
  let_pass(facts.size, facts.seconds_unreported);
  // The flag tells of the pass before, and this process may have had none.
  if (spent_ > 0) costs_->habits.results_read.count(results_were_wanted.exchange(false));
  std::vector<way_cost> ways;
  ways.reserve(facts.sides.size() + 1);
  ways.push_back(cost_on_cores(facts));
  for (std::size_t side = 1; side < facts.sides.size(); ++side)
    ways.push_back(cost_on_gpu(facts, side, ways[0].run));
  ways.push_back(cost_together(facts, ways));

  way_choice choice = choose_way(ways);
  // A guess at a GPU takes away none of the regret that other passes have earned.
  const bool is_rival_a_gpu = choice.rival != 0 && choice.rival < facts.sides.size();
  if (is_rival_a_gpu && curve_of(facts, choice.rival).at(facts.size).samples == 0)
    choice.payment = std::max(choice.payment, 0.0);
  cost_curve::timing& own = curve_of(facts, choice.chosen).at(facts.size);
  if (choice.is_trial) own.samples = 0;
  pass_advice advice{.side = choice.chosen % facts.sides.size(),
                     .is_shared = choice.chosen == facts.sides.size(),
                     .predicted = own.is_settled() ? own.at_size(facts.size) : 0,
                     .payment = std::isfinite(choice.payment) ? choice.payment : 0,
                     .on_cores = time_on_cores(facts)};
  if (is_tracing() && facts.sides.size() > 1) add_best_other_way(facts, ways, choice.chosen, advice);
  if (facts.sides.size() == 1) advice.payment = regret_without_a_gpu(advice.on_cores, facts.read_bytes);
  advice.is_timed = advice.side == 0 || !own.is_settled() || own.idle > between_timings || is_tracing();
  const bool is_all_there = facts.sides[advice.side].missing == 0;
  if (advice.side != 0) costs_->habits.inputs_moved.count(!is_all_there);
  if (own.is_settled() && is_all_there && !advice.is_shared)
    advice.repeats =
        static_cast<std::uint32_t>(between_decisions / std::max(advice.predicted, quickest_pass));
  return advice;
}

void pass_advisor::let_pass(double size, double seconds) {
  if (seconds == 0) return;
  for (device_costs& each : costs_->devices) each.wholes.let_pass(size, seconds);
  costs_->count_work(seconds);
  spent_ = spent_ + seconds;
}

void pass_advisor::record(const pass_facts& facts, const pass_advice& taken, double seconds) {
  std::unique_lock lock(costs_->mutex);
  let_pass(facts.size, seconds);
  // With no GPU at hand, a shared pass was only a chance for one to join.
  if (taken.is_timed && (!taken.is_shared || facts.sides.size() > 1))
    curve_of(facts, taken.is_shared ? facts.sides.size() : taken.side).record(facts.size, seconds);
  lock.unlock();

  if (taken.predicted > 0 && !taken.is_shared)
    note(part_note{costs_->name, facts.sides[taken.side].where, 0, seconds, taken.predicted});
  if (taken.is_timed && seconds > between_timings) save_if_due(*costs_);
}

finished_work pass_advisor::work_of(const pass_facts& facts, const pass_advice& taken, double seconds) {
  const bool had_a_gpu = facts.sides.size() > 1;
  if (taken.side == 0 && !taken.is_shared) return {seconds, seconds, had_a_gpu};
  if (taken.on_cores > 0) return {seconds, taken.on_cores, had_a_gpu};
  return {seconds, seconds * std::max(facts.speed_up, 1.0), false};  // which shows no speed-up
}

}  // namespace yoke::detail
