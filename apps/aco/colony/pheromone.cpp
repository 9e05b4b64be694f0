// The laying and fading of trails.
#include "aco/colony/pheromone.hpp"

#include <algorithm>
#include <utility>

namespace yoke::apps::aco {
namespace {

constexpr std::uint32_t strength_of_the_best_rule = 8;
constexpr std::uint32_t fresh_strength = 64;
constexpr std::uint32_t strength_of_a_beaten_record = 16;
constexpr std::uint32_t rounds_before_a_wipe = 20;

}  // namespace

pheromone::pheromone(std::span<const job> jobs, std::size_t trails)
    : most_trails_(std::min<std::size_t>(trails, most_guides)) {
  for (job_order& order : orders_by_rule(jobs))
    rules_.push_back({std::move(order), rules_.empty() ? strength_of_the_best_rule : 1});
}

void pheromone::update(const tour& best_of_round) {
  if (most_trails_ == 0) return;
  idle_rounds_ = trails_.empty() || best_of_round.cost < record_ ? 0 : idle_rounds_ + 1;
  if (idle_rounds_ == rounds_before_a_wipe) {
    trails_.clear();
    return;
  }

  for (std::size_t older = 1; older < trails_.size(); ++older) trails_[older].strength /= 2;
  trails_.push_back({best_of_round.order, fresh_strength});
  // An equal order replaces the record too, so that the colony drifts across a plateau.
  if (trails_.size() == 1 || best_of_round.cost <= record_) {
    record_ = best_of_round.cost;
    trails_.front().strength = strength_of_a_beaten_record;
    std::swap(trails_.front(), trails_.back());
  }
  if (trails_.size() > most_trails_) trails_.erase(trails_.begin() + 1);
}

}  // namespace yoke::apps::aco
