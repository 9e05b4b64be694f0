// When an item stays with the processor that has its data.
#include <algorithm>
#include <utility>

#include <yoke/scheduler/detail/planner.hpp>

namespace yoke::detail {
namespace {

constexpr std::size_t uploads_for_a_mean = 4;
constexpr double costly_upload = 2;          // an item that needs one, against an item that does not
constexpr double gain_worth_any_upload = 4;  // of a GPU over all the cores, with the upload

}  // namespace

void planner::trimmed_cost::add(cost_model::point part) noexcept {
  ++parts;
  if (part.seconds > longest.seconds) std::swap(part, longest);
  others = {others.units + part.units, others.seconds + part.seconds};
}

void planner::share_from(piece item, std::size_t holder, double seconds_to_fetch, double now) {
  item.holder = holder;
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

// An item that the cores did in an earlier stage can cost a GPU many times what its own results do. The GPU
// then gains more by taking another item through all the stages.
bool planner::is_worth_uploading(std::size_t gpu, std::size_t host) const {
  const slot_set_queue& own = queues_[gpu];
  if (own.where->slot_sets.size() == 1) return true;  // there is no other stage
  if (own.resident.parts < 2 || own.fetched.parts < uploads_for_a_mean) return true;
  const double resident = own.resident.per_unit();
  const double fetched = own.fetched.per_unit();
  const slot_set_load& cores = loads_[host];
  const double gain = cores.costs.model.per_unit() / static_cast<double>(cores.slot_count) / fetched;
  if (fetched < costly_upload * resident || gain > gain_worth_any_upload) return true;

  double all_on_cores = 0;
  for (const auto& [stage, slot_set] : queues_[host].where->slot_sets)
    all_on_cores += stage->seconds_alone(slot_set);
  double all_on_the_gpu = resident * units_done();
  for (const auto& [stage, slot_set] : own.where->slot_sets)
    all_on_the_gpu += stage == this ? 0 : stage->seconds_alone(slot_set);
  return gain * all_on_the_gpu >= all_on_cores;
}

bool planner::stays_on_the_host(const piece& work) const {
  if (work.holder || !cores_ || !loads_[*cores_].costs.model.is_known()) return false;
  bool has_a_gpu = false;
  for (std::size_t slot_set = 0; slot_set < loads_.size(); ++slot_set) {
    if (loads_[slot_set].is_host() || is_retired(slot_set)) continue;
    if (is_worth_uploading(slot_set, *cores_)) return false;
    has_a_gpu = true;
  }
  return has_a_gpu && !rests_the_cores(work.whole);
}

// Whether that is a GPU with nothing better to do than the oldest item that the cores have kept, and would
// end it before they end the last. While the cores keep up, it stays free for the next item's first stage.
bool planner::relieves_the_cores(std::size_t slot_set, double now) const {
  if (!cores_ || loads_[slot_set].is_host() || is_retired(slot_set)) return false;
  const std::deque<piece>& waiting = queues_[*cores_].pinned;
  const slot_set_queue& own = queues_[slot_set];
  if (waiting.empty() || !waiting.front().is_kept || own.fetched.parts < uploads_for_a_mean) return false;

  const auto has_a_part = [&](const std::pair<const planner*, std::size_t>& tenant) {
    const auto& [stage, theirs] = tenant;
    return !stage->queues_[theirs].pinned.empty() || stage->shared_part_size(theirs, now) != 0;
  };
  const slot_set_load& cores = loads_[*cores_];
  const double turns = 1 + static_cast<double>(waiting.size() - 1) / static_cast<double>(cores.slot_count);
  const auto uploads = static_cast<double>(loads_[slot_set].busy + 1);
  return turns >= 2 && own.where->load.busy == loads_[slot_set].busy &&
         uploads * own.fetched.per_unit() < turns * cores.costs.model.per_unit() &&
         std::ranges::none_of(own.where->slot_sets, has_a_part);
}

}  // namespace yoke::detail
