// Measuring periods, and when the other way is tried.
#include <algorithm>
#include <cmath>
#include <utility>

#include <yoke/scheduler/detail/sharing_trial.hpp>

namespace yoke::detail {
namespace {

constexpr std::size_t parts_a_period = 4;
constexpr double shortest_period = 4e-3;  // seconds
constexpr double weight_of_a_period = 0.25;
constexpr double least_loss_of_a_trial = 0.05;
constexpr double growth_between_trials = 3;
constexpr double most_patience_with_trials = 450;

bool is_loss(const sharing_gain& gain) { return gain.ratio != 0 && gain.ratio < gain_worth_the_cores; }

double least_period(const sharing_trial::finished_part& part, bool rests) {
  return std::max(shortest_period,
                  parts_a_period * std::max(part.part_on_a_gpu, rests ? 0 : part.part_on_a_core));
}

}  // namespace

void sharing_trial::recall(const sharing_gain& saved) noexcept {
  if (learnt_.ratio != 0 || learnt_.idle != 0) return;
  learnt_ = saved;
  rests_ = is_loss(saved);
}

void sharing_trial::count(const finished_part& part) noexcept {
  const double elapsed = std::min(part.elapsed, part.now - std::exchange(last_end_, part.now));
  learnt_.idle += elapsed;
  period_.seconds += elapsed;
  period_.work += part.work;
  if (!part.is_on_a_gpu) period_.work_of_cores += part.work;
  if (!part.is_on_a_gpu || !part.may_rest) return;

  if (!is_settled_) {
    is_settled_ = rests_ ? part.busy_cores == 0 : period_.work_of_cores > 0;
    if (is_settled_) period_ = {};
    return;
  }
  if (++period_.gpu_parts >= parts_a_period && period_.seconds >= least_period(part, rests_))
    judge(std::exchange(period_, {}), part);
}

void sharing_trial::judge(const period& ended, const finished_part& last) noexcept {
  double& own = rests_ ? alone_ : together_;
  own = std::lerp(own, ended.work / ended.seconds, own == 0 || is_trial_ ? 1 : weight_of_a_period);
  if (rests_ && together_ == 0) together_ = learnt_.ratio * alone_;

  // Resting is judged all the time, since it gives up a sure rate for one that a few parts have shown.
  if (rests_ || is_trial_) {
    const bool rested_before = rests_ != is_trial_;
    learnt_.ratio = together_ / alone_;
    if (is_loss(learnt_) != rested_before) {
      learnt_ = {.ratio = learnt_.ratio};
    } else if (is_trial_) {
      learnt_.patience = std::min(growth_between_trials * learnt_.patience, most_patience_with_trials);
    }
    if (std::exchange(is_trial_, false) || !is_loss(learnt_)) {
      turn(is_loss(learnt_));
      return;
    }
  }

  const double of_gpu_parts = ended.seconds * parts_a_period / static_cast<double>(ended.gpu_parts);
  const double to_settle = std::max(last.part_on_a_core, of_gpu_parts / 2);
  const double length = to_settle + std::max(of_gpu_parts, least_period(last, !rests_));
  const double loss = rests_ ? 1 - learnt_.ratio : ended.work_of_cores / ended.work;
  is_trial_ = learnt_.idle > learnt_.patience * std::max(loss, least_loss_of_a_trial) * length;
  if (!is_trial_) return;
  learnt_.idle = 0;
  turn(!rests_);
}

void sharing_trial::turn(bool rests) noexcept { is_settled_ = std::exchange(rests_, rests) == rests; }

}  // namespace yoke::detail
