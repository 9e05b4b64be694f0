// Playing a range of runs, on a core or on a GPU. Both give the same tally. The plan must outlive them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <yoke/core/index_range.hpp>
#include <yoke/core/kernel.hpp>

#include "football/season/plan.hpp"
#include "football/season/tally.hpp"

namespace yoke::apps::football {

class cpu_side {
 public:
  cpu_side(const season_plan& plan, std::uint64_t seed) : plan_(&plan), seed_(seed) {}

  [[nodiscard]] tally operator()(index_range runs) const;

 private:
  const season_plan* plan_;
  std::uint64_t seed_;
};

class gpu_side {
 public:
  gpu_side(const season_plan& plan, std::uint64_t seed);

  /// The first call uploads the plan to the worker's device, where it stays.
  [[nodiscard]] tally operator()(index_range runs);

  [[nodiscard]] const kernel& season_kernel() const noexcept { return kernel_; }

 private:
  struct uploaded_plan;

  const season_plan* plan_;
  std::uint64_t seed_;
  std::size_t lanes_;
  kernel kernel_;
  std::shared_ptr<const uploaded_plan> uploaded_;
};

}  // namespace yoke::apps::football
