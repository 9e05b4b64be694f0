// What the executor and the flow graph do around the planners, with no threads.
#include <algorithm>
#include <deque>
#include <map>

#include <yoke/scheduler/detail/planner.hpp>

#include "scheduler/simulator/hardware.hpp"
#include "scheduler/simulator/schedulers.hpp"
#include "stream/admission.hpp"

namespace yoke::simulator {
namespace {

class planned_run {
 public:
  planned_run(const scenario& task, const conditions& given)
      : task_(&task),
        given_(&given),
        machine_(task),
        admission_(std::max<std::size_t>(task.machine.front().cores, 2), given.max_in_flight),
        stages_(task.stages.size()) {
    for (const processor& each : task.machine)
      resources_.push_back({.load = {.is_gpu = each.is_gpu, .slot_count = each.is_gpu ? 2 : each.cores}});
    if (task.stages.front().is_farm) admission_.allow_for_gpus();
    made_.items.assign(stages_.size(), std::vector<std::uint64_t>(resources_.size()));
  }

  result run() {
    for (bool goes_on = true; goes_on && retired_ != task_->items; retire()) {
      join();
      admit();
      while (deal()) {
      }
      goes_on = machine_.advance();
    }
    made_.seconds = retired_ == task_->items ? machine_.now() : INFINITY;
    made_.learnt.assign(stages_.size(), std::vector<detail::part_costs>(resources_.size()));
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      for (std::size_t slot_set = 0; slot_set < joined_.size(); ++slot_set)
        made_.learnt[i][joined_[slot_set]] = stages_[i].plan.learnt_of(slot_set, machine_.now());
    }
    return made_;
  }

 private:
  struct batch {
    index_range items;
    std::size_t stage = 0;
    std::uint64_t left = 0;  // of its job; 0 while it waits for its stage
    double seconds = 0;
    std::map<std::uint64_t, std::size_t> holders;  // the slot set that did each item, if a stage fetches
  };

  struct running_stage {
    detail::planner plan;
    std::uint64_t next_batch = 0;
  };

  void join() {
    for (std::size_t where = 0; where < resources_.size(); ++where) {
      if (task_->machine[where].joins_at > machine_.now() || std::ranges::count(joined_, where) != 0)
        continue;
      joined_.push_back(where);
      for (std::size_t i = 0; i < stages_.size(); ++i) {
        stages_[i].plan.add_slot_set(
            resources_[where], resources_[where].load.slot_count,
            given_->remembered.empty() ? detail::part_costs() : given_->remembered[i][where],
            given_->are_devices_named, machine_.now());
      }
    }
  }

  // A stage takes batches in order, and a cluster takes one item at a time.
  void admit() {
    while (admitted_ != task_->items && admission_.room() != 0) {
      const std::uint64_t size =
          task_->stages.front().is_farm ? std::min(admission_.room(), task_->items - admitted_) : 1;
      admission_.enter({size});
      batches_[next_number_++] = {.items = {admitted_, admitted_ + size}};
      admitted_ += size;
    }
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      const stage& job = task_->stages[i];
      auto& [plan, number] = stages_[i];
      for (; number != next_number_ && batches_.at(number).stage == i && (job.is_farm || !plan.has_work());
           ++number) {
        batch& next = batches_.at(number);
        next.left = job.is_farm ? next.items.size() : job.size;
        queue(i, {number, job.is_farm ? detail::job_size::calls(next.left) : next.left, {0, next.left}});
      }
    }
  }

  void queue(std::size_t index, const detail::piece& whole) {
    detail::planner& plan = stages_[index].plan;
    const double fetch = task_->stages[index].fetch;
    if (fetch == 0) {
      plan.share(whole, machine_.now());
      return;
    }
    for (const std::uint64_t i : whole.range) {
      const detail::piece item{whole.job, whole.whole, {i, i + 1}};
      if (const std::size_t holder = batches_.at(whole.job).holders.at(i); holder == 0) {
        plan.share(item, machine_.now());
      } else {
        plan.share_from(item, holder, fetch, machine_.now());
      }
    }
  }

  void retire() {
    while (!batches_.empty() && batches_.begin()->second.stage == stages_.size()) {
      const batch done = batches_.extract(batches_.begin()).mapped();
      admission_.leave({done.items.size()}, done.seconds, 0);
      retired_ += done.items.size();
    }
  }

  bool deal() {
    bool has_dealt = false;
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      detail::planner& plan = stages_[i].plan;
      for (std::size_t slot_set = 0; slot_set < joined_.size(); ++slot_set) {
        if (plan.slots_wanted(slot_set, machine_.now()) == 0) continue;
        begin(i, plan.take(plan.first_free_slot(slot_set).value(), machine_.now()).value());
        has_dealt = true;
      }
    }
    return has_dealt;
  }

  void begin(std::size_t index, const detail::assignment& part) {
    const stage& job = task_->stages[index];
    const std::size_t where = joined_[part.taker.slot_set];
    const std::uint64_t offset = job.is_farm ? batches_.at(part.job).items.first : 0;
    made_.items[index][where] += part.range.size();
    double delay = 0;
    for (const std::uint64_t i : task_->stages.back().fetch == 0 ? index_range() : part.range) {
      std::size_t& holder = batches_.at(part.job).holders[i];
      delay += std::exchange(holder, part.taker.slot_set) == part.taker.slot_set ? 0 : job.fetch;
    }
    machine_.start(
        where, job, {offset + part.range.first, offset + part.range.last},
        [=, this](double feeding) {
          batch& own = batches_.at(part.job);
          own.seconds += stages_[index].plan.finish(part, {.core_seconds = feeding}, machine_.now());
          own.left -= part.range.size();
          if (own.left == 0) ++own.stage;
        },
        delay);
  }

  const scenario* task_;
  const conditions* given_;
  hardware machine_;
  detail::admission admission_;
  std::deque<detail::resource> resources_;
  std::vector<std::size_t> joined_;  // the processor of each slot set
  std::deque<running_stage> stages_;
  std::map<std::uint64_t, batch> batches_;
  std::uint64_t next_number_ = 0;
  std::uint64_t admitted_ = 0;
  std::uint64_t retired_ = 0;
  result made_;
};

}  // namespace

result run_planner(const scenario& task, const conditions& given) { return planned_run(task, given).run(); }

}  // namespace yoke::simulator
