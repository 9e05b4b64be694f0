// The settings that `hyb_farm` and `hyb_cluster` share. Each returns a changed copy of the skeleton.
#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include <yoke/core/kernel.hpp>
#include <yoke/profiler/profile.hpp>
#include <yoke/scheduler/detail/crew.hpp>
#include <yoke/skeletons/hybrid/detail/checks.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

namespace yoke {

template <class Skeleton>
class hybrid_settings : public skeleton_settings<Skeleton> {
 public:
  /// By itself, caps the cores and the GPUs that are used. With fixed shares, sets the number of workers of
  /// each kind, whatever the machine has; GPU workers are then dealt to the GPUs in turn. If the placement
  /// lacks one side, the other does everything. Throws `argument_error` for no workers at all, or over 1,024
  /// on a side.
  [[nodiscard]] Skeleton workers(std::size_t cpu, std::size_t gpu) const {
    detail::check_worker_counts(cpu, gpu);
    return with_rules([&](detail::sharing& rules) { rules.workers = {cpu, gpu}; });
  }

  /// Fixed shares: items go to each CPU worker and then each GPU worker, in turn.
  [[nodiscard]] Skeleton round_robin() const {
    return with_rules([](detail::sharing& rules) { rules.how = detail::sharing::method::round_robin; });
  }

  /// Names the kernels that the GPU side launches. A GPU then compiles them before it takes any work, so that
  /// no part waits for the compiler. A GPU side that is an `offload` needs no such notice.
  template <std::same_as<kernel>... Kernels>
  [[nodiscard]] Skeleton uses(const Kernels&... kernels) const {
    return with_rules([&](detail::sharing& rules) { (rules.kernels.push_back(kernels), ...); });
  }

  /// Enters every part in `usage`, which must outlive the skeleton's runs.
  [[nodiscard]] Skeleton record(profile& usage) const {
    return with_rules([&](detail::sharing& rules) { rules.record = &usage; });
  }

  [[nodiscard]] static std::size_t width() noexcept { return detail::any_width; }

 private:
  friend Skeleton;

  explicit hybrid_settings(detail::sharing rules) : rules_(std::move(rules)) {}

  template <class Change>
  [[nodiscard]] Skeleton with_rules(const Change& change) const {
    return this->changed([&](Skeleton& copy) { change(copy.rules_); });
  }

  detail::sharing rules_;
};

}  // namespace yoke
