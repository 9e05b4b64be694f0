// A scenario's processors, running whatever they are given on a simulated clock.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <random>
#include <vector>

#include "scheduler/simulator/scenario.hpp"

namespace yoke::simulator {

/// A GPU does one part after another, and nothing overlaps on it. Cores work side by side, and slow down
/// when they and the feeding of GPUs are more than the machine has.
class hardware {
 public:
  /// Gets the time for which the part kept a core busy feeding it.
  using completion = std::function<void(double)>;

  explicit hardware(const scenario& task)
      : task_(&task), gpus_(task.machine.size()), spikes_(task.machine.size()) {}

  [[nodiscard]] double now() const noexcept { return now_; }

  /// Begins some indices of a cluster's item, or some items of a farm.
  void start(std::size_t where, const stage& job, index_range own, completion done, double delay = 0);

  /// Goes on to the next thing that happens. Returns false if nothing ever will.
  bool advance();

 private:
  struct gpu_part {
    double left = 0;  // at full speed
    double spent = 0;
    completion done;
  };

  [[nodiscard]] double speed_of(std::size_t where) const;

  const scenario* task_;
  double now_ = 0;
  double core_progress_ = 0;
  std::multimap<double, completion> on_cores_;  // by the progress at which each ends
  std::vector<std::deque<gpu_part>> gpus_;
  std::vector<std::size_t> spikes_;
  std::mt19937_64 random_{1};
};

}  // namespace yoke::simulator
