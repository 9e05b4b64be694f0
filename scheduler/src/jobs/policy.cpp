// The policy and its constants. docs/scheduling.md gives the reasoning as a whole.
#include <algorithm>
#include <cmath>
#include <limits>

#include <yoke/scheduler/detail/policy.hpp>

#include "short_parts.hpp"

namespace yoke::detail {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

constexpr double core_growth = 4;              // a part against the largest before it
constexpr double gpu_growth = 16;              // larger, since each step costs a launch
constexpr double usual_part = 2;               // times the geometric mean of a launch and the whole job
constexpr double share_of_time_left = 0.25;    // so that a wrong prediction can still be made up for
constexpr double most_caution = 4;             // by which that share is divided
constexpr double share_of_time_spent = 0.125;  // so that a young model risks little
constexpr double launches_a_part = 8;          // so that launching is a small share of the time
constexpr double shortest_on_a_gpu = 0.5;      // of a usual part
constexpr double shortest_on_a_core = 0.125;  // likewise; with shorter ones the cores queue up to be dealt to
constexpr double unconfirmed_share = 0.125;   // of a usual part, for a model that may be stale
constexpr double cheaper_than_usual = 2;      // a part against one sized by the mean of the run
constexpr double cost_of_dealing = 3e-6;      // seconds: what a part costs a core at least
constexpr double longest_part = 0.1;          // seconds: a stop is noticed between parts
constexpr double least_stake = 0.1;           // the factor on the parts of a GPU that does little
constexpr double share_worth_any_risk = 0.25;  // of the whole rate
constexpr double parts_to_find_a_rate = 12;    // for so many, a GPU goes to a job that knows none
constexpr double cores_worth_one = 32;         // a GPU as fast as so many gets a core however little it needs
constexpr double cores_worth_spinning = 8;

// A slot set is left an item before those with a lower claim get it, however slow it seems. So every device
// takes part and is measured, and one bad timing does not keep it idle for good.
enum class claim : std::uint8_t { none, needs_measuring, owed };

const slot_set_load* known_cores(std::span<const slot_set_load> slot_sets) {
  const auto cores = std::ranges::find_if(slot_sets, &slot_set_load::is_host);
  return cores != slot_sets.end() && cores->costs.model.is_known() ? &*cores : nullptr;
}

std::size_t spare_beside(const slot_set_load& cores) {
  return cores.resource->slot_count + cores.resource->spare_cores - cores.slot_count;
}

// The slot sets, as they would do the backlog.
class outlook {
 public:
  outlook(std::span<const slot_set_load> slot_sets, const situation& at) : slot_sets_(slot_sets), at_(&at) {}

  [[nodiscard]] double first_item(const slot_set_load& own) const {
    return at_->is_weighed ? own.costs.model.hope(at_->first_units)
                           : own.costs.model.predict(at_->first_units);
  }

  [[nodiscard]] bool knows_rate(const slot_set_load& own) const {
    return at_->has_calls ? own.costs.model.is_known() : own.costs.model.knows_rate();
  }

  // What each further part costs.
  [[nodiscard]] double launch(const slot_set_load& own) const {
    if (at_->has_calls) return cost_of_dealing;
    return own.resource->is_gpu ? own.costs.model.quickest()
                                : std::max(own.costs.model.latency(), cost_of_dealing);
  }

  [[nodiscard]] double wait(const slot_set_load& own) const { return own.resource->wait(at_->now); }

  // Items a second, less those that the cores lose by feeding it. Not positive if it is unknown or useless.
  [[nodiscard]] double rate(const slot_set_load& own) const {
    if (own.is_retired || !own.costs.model.is_known()) return 0;
    if (own.is_host()) return at_->cores_rest ? 0 : static_cast<double>(own.slot_count) * rate_of_one(own);
    const slot_set_load* const cores = known_cores(slot_sets_);
    if (cores == nullptr || at_->cores_rest || !knows_rate(own)) return rate_of_one(own);
    const double taken = own.costs.feeding - static_cast<double>(spare_beside(*cores));
    return rate_of_one(own) - std::max(0.0, taken) * rate_of_one(*cores);
  }

  [[nodiscard]] double rate_of_others(const slot_set_load& own) const {
    double others = 0;
    for (const slot_set_load& each : slot_sets_) others += &each == &own ? 0 : std::max(0.0, rate(each));
    return others;
  }

  // One whose rate is not known yet may well be the fastest.
  [[nodiscard]] double share_of(const slot_set_load& own) const {
    if (own.resource->is_gpu && !knows_rate(own)) return 1;
    return rate(own) > 0 ? rate(own) / (rate(own) + rate_of_others(own)) : 0;
  }

  // The time that all but `left_out` need for the backlog if they finish together.
  [[nodiscard]] double time_to_drain(const slot_set_load* left_out) const {
    double time = never;
    // Each pass drops the slot sets that could not even begin within the time that the pass before found.
    for (double before = 0; time != before;) {
      before = time;
      double all = 0;
      auto items = static_cast<double>(at_->items);
      for (const slot_set_load& each : slot_sets_) {
        const double own = &each == left_out ? 0 : rate(each);
        if (own <= 0) continue;
        const double begins = wait(each) + (at_->is_weighed ? 0 : each.costs.model.latency());
        if (begins >= time) continue;
        all += own;
        items += own * begins;
      }
      if (all > 0) time = std::min(time, items / all);
    }
    return time;
  }

  // Whether the others would be through the whole backlog before `own` had done one item.
  [[nodiscard]] bool others_finish_first(const slot_set_load& own) const {
    double soonest = never;  // items are whole, so no backlog is done sooner than this
    for (const slot_set_load& other : slot_sets_) {
      if (&other != &own && rate(other) > 0) soonest = std::min(soonest, wait(other) + first_item(other));
    }
    const double own_end = (own.resource->is_gpu ? wait(own) : 0) + first_item(own);
    if (soonest >= own_end) return false;
    // The item may be a costly one, and the less a slot set adds, the less it is worth waiting for.
    const double share = share_of(own);
    const double caution =
        share > 0 ? std::clamp(share_worth_any_risk / share, 1.0, at_->worst_miss) : at_->worst_miss;
    return time_to_drain(&own) < caution * own_end;
  }

  [[nodiscard]] double idle(const slot_set_load& own) const {
    return own.costs.idle + at_->spent - own.last_finished;
  }

  [[nodiscard]] claim claim_of(const slot_set_load& own) const {
    if (own.is_retired || own.busy != 0) return claim::none;
    if (own.is_owed_a_part) return claim::owed;
    if (!own.costs.model.is_known()) {
      // A first part may have been slow for good, so the second waits for as long, unless the rest takes
      // longer.
      const double cold = own.has_compiled ? 0 : own.cold_part.seconds;
      return idle(own) >= cold || time_to_drain(&own) >= cold ? claim::needs_measuring : claim::none;
    }
    return idle(own) > own.costs.patience * first_item(own) ? claim::needs_measuring : claim::none;
  }

  [[nodiscard]] bool all_are_sure() const {
    return std::ranges::all_of(slot_sets_, [&](const slot_set_load& each) {
      return each.is_retired || !each.resource->is_gpu || knows_rate(each);
    });
  }

 private:
  [[nodiscard]] double rate_of_one(const slot_set_load& own) const {
    const double mean = at_->units / static_cast<double>(at_->items);
    return 1 / (at_->is_weighed ? own.costs.model.hope(mean) : mean * own.costs.model.per_unit());
  }

  std::span<const slot_set_load> slot_sets_;
  const situation* at_;
};

// Short parts lose time to launches, and long ones to surprises; the sum is least near their geometric mean.
// A GPU that does little of the work risks as much and has less to gain, so its parts are shorter.
double part_duration(const outlook& view, const slot_set_load& own, const situation& at) {
  const double spent = at.spent;
  const bool is_gpu = own.resource->is_gpu;
  const double launch = view.launch(own);
  const double left = view.time_to_drain(nullptr) - (is_gpu ? view.wait(own) : 0);
  const double stake = is_gpu ? std::max(std::sqrt(view.share_of(own)), least_stake) : 1;
  const double usual =
      std::min(usual_part * stake * std::sqrt(launch * (spent + std::max(left, 0.0))), longest_part);
  const double least =
      std::max(launch * std::max(launches_a_part * stake, 2.0), is_gpu ? 0 : at.shortest_part);
  const double shortest = std::max(least, usual * (is_gpu ? shortest_on_a_gpu : shortest_on_a_core));

  // Where parts have proved irregular, one core could be left with a costly stretch while the others idle.
  const double caution = is_gpu ? 1 : std::clamp(at.worst_miss / 2, 1.0, most_caution);
  double duration = std::min(usual, left * share_of_time_left / caution);
  if (!is_gpu && !view.all_are_sure()) duration = std::min(duration, spent * share_of_time_spent);
  duration = std::max(duration, shortest);
  if (!own.is_confirmed()) return std::min(std::max(usual * unconfirmed_share, least), left);
  return is_gpu && left < 1.5 * duration ? std::max(left, launch) : duration;
}

}  // namespace

double resource_load::wait(double now) const noexcept {
  if (is_gpu) return busy == 0 ? 0 : std::max(0.0, since + owed - now);
  return std::max(0.0, owed - static_cast<double>(busy) * now) / static_cast<double>(slot_count);
}

allowance next_part(std::span<const slot_set_load> slot_sets, std::size_t self, const situation& at) {
  const slot_set_load& own = slot_sets[self];
  const bool is_gpu = own.resource->is_gpu;
  if (own.is_retired || (is_gpu && own.busy != 0 && !own.is_confirmed())) return {};

  const outlook view(slot_sets, at);
  const claim own_claim = view.claim_of(own);
  const auto reserved = static_cast<std::uint64_t>(std::ranges::count_if(
      slot_sets, [&](const slot_set_load& other) { return view.claim_of(other) > own_claim; }));
  if (at.items <= reserved) return {};
  if (!own.costs.model.is_known()) return {.items = is_gpu && own_claim == claim::none ? 0U : 1U};
  const bool is_passed_over = (at.cores_rest && !is_gpu) || view.others_finish_first(own);

  // Parts that took only a few launches may have been all delay, so a trial is larger than they were.
  if (own_claim == claim::needs_measuring && (is_gpu || at.cores_rest) && !at.has_calls &&
      (is_passed_over || view.rate(own) <= 0) && may_be_all_latency(own.costs.model, is_gpu))
    return {at.items - reserved, never, core_growth * own.costs.model.saved().typical.units};
  if (is_passed_over) return {.items = own_claim == claim::none ? 0U : 1U};

  double seconds = part_duration(view, own, at);
  if (view.rate(own) <= 0) {
    if (own_claim == claim::none) return {};
    seconds = std::min(seconds, view.idle(own) / std::max(own.costs.patience, 16.0));
  }
  // A cheap stretch of an irregular job may end at any moment, so it does not make parts much larger.
  double units = (is_gpu ? gpu_growth : core_growth) * own.costs.model.largest_part();
  if (own.seconds_done > 0 && view.knows_rate(own))
    units = std::min(units, cheaper_than_usual * seconds * own.units_done / own.seconds_done);
  return {at.items - reserved, seconds, units};
}

double advantage_of(std::span<const slot_set_load> slot_sets, std::size_t self, const situation& at) {
  const outlook view(slot_sets, at);
  const slot_set_load& own = slot_sets[self];
  const bool is_untried = !own.is_confirmed() && view.claim_of(own) != claim::none;
  if (is_untried || (own.resource->is_gpu && !view.knows_rate(own) && own.calls_done < parts_to_find_a_rate))
    return never;
  const double others = view.rate_of_others(own);
  return others > 0 ? view.rate(own) / others : never;
}

double cores_over_gpus(std::span<const slot_set_load> slot_sets, const job_size& job) {
  // A job of calls is one of many in a stream. Any other pays a latency, and may have few items for the
  // cores.
  const double units =
      job.units_of({0, job.items()}) / (job.has_calls() ? static_cast<double>(job.items()) : 1);
  const auto rate_of = [&](const slot_set_load& own) {
    const cost_model& model = own.costs.model;
    return 1 / (job.has_calls() && !job.is_weighed() ? units * model.per_unit() : model.predict(units));
  };
  double of_gpus = 0;
  for (const slot_set_load& each : slot_sets) {
    if (!each.is_host() && !each.is_retired && each.costs.model.is_known()) of_gpus += rate_of(each);
  }
  const slot_set_load* const cores = known_cores(slot_sets);
  if (cores == nullptr || of_gpus == 0) return never;
  const std::uint64_t workers =
      job.has_calls() ? cores->slot_count : std::min(cores->slot_count, job.items());
  return static_cast<double>(workers) * rate_of(*cores) / of_gpus;
}

bool is_worth_spinning_for(std::span<const slot_set_load> slot_sets, std::size_t self) {
  const slot_set_load* const cores = known_cores(slot_sets);
  const cost_model& own = slot_sets[self].costs.model;
  return cores == nullptr || spare_beside(*cores) != 0 || !own.is_known() ||
         cores->costs.model.per_unit() > cores_worth_spinning * own.per_unit();
}

std::size_t usable_slots(std::span<const slot_set_load> slot_sets, std::size_t self, const situation& at) {
  const resource_load& resource = *slot_sets[self].resource;
  if (resource.is_gpu) return resource.slot_count;
  const outlook view(slot_sets, at);
  double taken = -static_cast<double>(resource.spare_cores);
  for (std::size_t other = 0; other < slot_sets.size(); ++other) {
    // A GPU may be between two parts. A core that began one then would keep a queue thread waiting until its
    // end.
    const slot_set_load& each = slot_sets[other];
    if (each.costs.feeding == 0 || (each.resource->busy == 0 && next_part(slot_sets, other, at).items == 0))
      continue;
    const bool is_worth_a_core = view.rate(each) * static_cast<double>(slot_sets[self].slot_count) >
                                 cores_worth_one * view.rate(slot_sets[self]);
    taken += std::max(each.costs.feeding, is_worth_a_core ? 1.0 : 0.0);
  }
  return resource.slot_count -
         std::min(static_cast<std::size_t>(std::lround(std::max(taken, 0.0))), resource.slot_count - 1);
}

}  // namespace yoke::detail
