// One rule that fills the order from the front, and one that fills it from the back.
#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "aco/colony/pheromone.hpp"

namespace yoke::apps::aco {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

struct waiting_job {
  double time;
  double weight;
  double due;
  std::uint32_t index;
};

// Takes the job with the least `key(job, time of the jobs taken so far)`, again and again.
template <class Key>
job_order dispatched(std::span<const job> jobs, const Key& key) {
  std::vector<waiting_job> left;
  for (const job& each : jobs) {
    left.push_back({static_cast<double>(each.time), static_cast<double>(each.weight),
                    static_cast<double>(each.due), static_cast<std::uint32_t>(left.size())});
  }
  job_order order;
  for (double taken = 0; !left.empty(); left.pop_back()) {
    waiting_job* next = &left.front();
    double least = never;
    for (waiting_job& each : left) {
      if (const double own = key(each, taken); own < least) std::tie(least, next) = std::pair(own, &each);
    }
    order.push_back(next->index);
    taken += next->time;
    *next = left.back();
  }
  return order;
}

// Kanet and Li's weighted modified due date.
job_order from_the_front(std::span<const job> jobs) {
  return dispatched(jobs, [](const waiting_job& own, double now) {
    return own.weight == 0 ? never : std::max(own.time, own.due - now) / own.weight;
  });
}

// Last goes the longest job that is on time there. If none is, it is the one of least weight per time, where
// a job that is late by less than about `horizon` of the total time counts for less.
job_order from_the_back(std::span<const job> jobs, double horizon) {
  const double total = std::accumulate(jobs.begin(), jobs.end(), 0.0, [](double sum, const job& each) {
    return sum + static_cast<double>(each.time);
  });
  job_order order = dispatched(jobs, [&](const waiting_job& own, double taken) {
    const double late = total - taken - own.due;
    if (late <= 0) return -own.time;
    return own.time == 0 ? never : own.weight * late / ((late + horizon * total) * own.time);
  });
  std::ranges::reverse(order);
  return order;
}

}  // namespace

std::array<job_order, most_guides> orders_by_rule(std::span<const job> jobs) {
  std::array orders{from_the_front(jobs), from_the_back(jobs, 0.125), from_the_back(jobs, 0.5)};
  std::ranges::sort(orders, {}, [&](const job_order& each) { return std::pair(cost_of(jobs, each), each); });
  return orders;
}

}  // namespace yoke::apps::aco
