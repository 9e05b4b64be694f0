// Several ways to do one task, each measured in calls a second, which must all give the same answer.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <yoke/core/device.hpp>

namespace yoke::bench {

struct trial {
  std::function<void()> call;      ///< What is timed. It returns when the result is complete.
  std::function<double()> answer;  ///< Sums up the last call's result.
};

struct contender {
  std::string name;
  std::string placement;  ///< Empty if the machine has no such device.
  std::function<trial()> prepare;
};

/// Registers `task/name` for each contender.
void add_contest(const std::string& task, const std::vector<contender>& contenders, double tolerance = 1e-4);

/// Of 15 calls, after one that is not counted; of more if they take under 0.05 s, and of fewer if over 3 s.
[[nodiscard]] double median_seconds_of(const std::function<void()>& call);

/// The median of `one`'s time over `other`'s. They take turns, since a machine's speed drifts by more than
/// a small difference.
[[nodiscard]] double median_ratio_of(const std::function<void()>& one, const std::function<void()>& other,
                                     std::size_t pairs);

/// The name of the back end's first GPU; empty if it has none.
[[nodiscard]] std::string first_gpu(backend wanted);

}  // namespace yoke::bench
