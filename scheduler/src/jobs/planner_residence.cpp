// When an item stays with the processor that has its data.
#include <utility>

#include <yoke/scheduler/detail/planner.hpp>

namespace yoke::detail {
namespace {

constexpr std::size_t uploads_for_a_mean = 4;
constexpr double costly_upload = 2;          // an item that needs one, against an item that does not
constexpr double gain_worth_any_upload = 4;  // of a GPU over all the cores, with the upload

}  // namespace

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
bool planner::is_worth_uploading(std::size_t gpu) const {
  const slot_set_queue& own = queues_[gpu];
  if (own.resident.parts == 0 || own.fetched.parts < uploads_for_a_mean) return true;
  const double resident = own.resident.seconds / own.resident.units;
  const double fetched = own.fetched.seconds / own.fetched.units;
  const slot_set_load& cores = loads_[*cores_];
  const double gain = cores.costs.model.per_unit() / static_cast<double>(cores.slot_count) / fetched;
  if (fetched < costly_upload * resident || gain > gain_worth_any_upload) return true;

  double all_on_cores = 0;
  for (const auto& [stage, slot_set] : queues_[*cores_].where->slot_sets)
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
    if (is_worth_uploading(slot_set)) return false;
    has_a_gpu = true;
  }
  return has_a_gpu && !rests_the_cores(work.whole);
}

}  // namespace yoke::detail
