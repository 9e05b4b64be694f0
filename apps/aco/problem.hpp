// Jobs for one machine, and what an order of them costs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <yoke/core/portable.hpp>

namespace yoke::apps::aco {

constexpr std::size_t most_jobs = 10'000;

/// In whole units, so that every processor reckons alike.
YOKE_STRUCT(job, int64_t time; int64_t weight; int64_t due;);

/// A number in a file's own units. It is wide enough for any 64-bit integer.
using amount = long double;

/// Places in the list of jobs, from 0.
using job_order = std::vector<std::uint32_t>;

struct problem {
  std::string name;
  std::vector<job> jobs;
  std::vector<std::string> job_names;  ///< Empty if the jobs go by number.
  int time_decimals = 0;               ///< A unit of time is the file's over ten to this power.
  int weight_decimals = 0;

  [[nodiscard]] int cost_decimals() const noexcept { return time_decimals + weight_decimals; }
  [[nodiscard]] std::string name_of(std::size_t index) const;
};

struct scheduled_job {
  std::uint32_t index = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::int64_t tardiness = 0;
};

[[nodiscard]] std::vector<scheduled_job> timetable(std::span<const job> jobs, const job_order& order);

/// The total weighted tardiness.
[[nodiscard]] std::int64_t cost_of(std::span<const job> jobs, const job_order& order);

/// As Potts and Van Wassenhove drew theirs: times to 100, weights to 10, and due dates that lie around
/// (1 - `tardiness`) of the total time and spread over `range` of it.
[[nodiscard]] problem random_problem(std::size_t jobs, double tardiness, double range, std::uint64_t seed);

}  // namespace yoke::apps::aco
