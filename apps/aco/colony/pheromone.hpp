// What a colony remembers. As in population-based ACO (Guntsch and Middendorf, 2002), the pheromone lies on a
// few whole orders, so it takes memory in proportion to the jobs and not to their square.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aco/colony/building.hpp"
#include "aco/colony/tour.hpp"

namespace yoke::apps::aco {

/// What dispatching rules give at once, the cheapest first. No one rule suits both tight and loose due dates.
[[nodiscard]] std::array<job_order, most_guides> orders_by_rule(std::span<const job> jobs);

/// An order that ants follow.
struct guide {
  job_order order;
  std::uint32_t strength = 0;
};

class pheromone {
 public:
  /// It keeps up to `trails` orders, and never more than `most_guides`.
  pheromone(std::span<const job> jobs, std::size_t trails);

  /// The trails; while there are none, the orders of three rules of thumb, the best rule first.
  [[nodiscard]] const std::vector<guide>& guides() const noexcept {
    return trails_.empty() ? rules_ : trails_;
  }

  /// Lets the trails fade and adds a round's best. After many rounds with no gain, it wipes them instead.
  void update(const tour& best_of_round);

 private:
  std::size_t most_trails_;
  std::vector<guide> rules_;
  std::vector<guide> trails_;  // first the record since the last wipe, which never fades; then by age
  std::int64_t record_ = 0;
  std::uint32_t idle_rounds_ = 0;
};

}  // namespace yoke::apps::aco
