// Playing a range of runs, on a core or on a GPU. Both give the same tally. The plan must outlive them.
#pragma once

#include <yoke/yoke.hpp>

#include "football/season/plan.hpp"

namespace yoke::apps::football {

struct cpu_side {
  const season_plan* plan;
  std::uint64_t seed;

  [[nodiscard]] tally operator()(index_range runs) const;
};

class gpu_side {
 public:
  gpu_side(const season_plan& plan, std::uint64_t seed);

  [[nodiscard]] tally operator()(index_range runs) const;
  [[nodiscard]] const kernel& season_kernel() const noexcept { return kernel_; }

 private:
  const season_plan* plan_;
  std::uint64_t seed_;
  std::size_t lanes_;
  kernel kernel_;
  vector<std::uint64_t> columns_;  // these stay on the device after the first call
  vector<std::uint32_t> sides_, standings_;
  vector<pair_record> pairs_;
};

/// From a range of runs to their tally.
[[nodiscard]] inline auto hybrid_seasons(const season_plan& plan, std::uint64_t seed, profile& usage) {
  const gpu_side gpu(plan, seed);
  return hyb_cluster(cpu_side{&plan, seed}, gpu)
      .uses(gpu.season_kernel())
      .reduce(std::plus())
      .record(usage)
      .named(plan.shape.is_head_to_head != 0 ? "season, head to head" : "season")
      .retryable();
}

}  // namespace yoke::apps::football
