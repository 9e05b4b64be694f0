// The settings that `hyb_farm` and `hyb_cluster` share.
#pragma once

#include <concepts>
#include <cstddef>
#include <typeinfo>
#include <utility>

#include <yoke/core/kernel.hpp>
#include <yoke/profiler/profile.hpp>
#include <yoke/scheduler/detail/scheduler.hpp>
#include <yoke/skeletons/hybrid/detail/checks.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

namespace yoke {
namespace detail {

/// The rules, with the cost models of the skeleton that has that label and that type.
[[nodiscard]] sharing with_costs(sharing rules, const stage_label& label, const std::type_info& type);

}  // namespace detail

template <class Sides>
class hybrid_farm;

/// The settings of `hyb_farm` and `hyb_cluster`. Each returns a changed copy of the skeleton.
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

  /// Tells the cost model how big an item is, so that it can send small and large ones to different sides.
  /// `weight_of(const Item&)` gives a number to which the time is about proportional; with `split`, it gets
  /// each part. 0 counts as 1. One that is negative or not finite fails its item, with an `argument_error`.
  template <std::copy_constructible F>
  [[nodiscard]] auto weight(F weight_of) const {
    return self().with_sides(self().sides_.weighted(std::move(weight_of)));
  }

  /// Says that a call of the GPU side which throws leaves no trace. Under `auto`, the cores then do the work
  /// of a GPU that fails. An item is copied for the GPU side unless that takes it by const reference. A GPU
  /// side that is an `offload` needs no such notice.
  [[nodiscard]] auto retryable() const { return self().with_sides(self().sides_.retryable()); }

  /// Enters every part in `usage`, which must outlive the skeleton's runs.
  [[nodiscard]] Skeleton record(profile& usage) const {
    return with_rules([&](detail::sharing& rules) { rules.record = &usage; });
  }

  /// @cond detail
  [[nodiscard]] static std::size_t width() noexcept { return detail::any_width; }
  /// @endcond

 private:
  friend Skeleton;
  template <class>
  friend class hybrid_farm;

  explicit hybrid_settings(detail::sharing rules) : rules_(std::move(rules)) {}

  [[nodiscard]] const Skeleton& self() const noexcept { return static_cast<const Skeleton&>(*this); }

  template <class In>
  [[nodiscard]] detail::sharing rules_of_run(const detail::stage_label& label) const {
    detail::sharing rules = detail::with_costs(rules_, label, typeid(void(Skeleton*, In*)));
    rules.is_retryable = decltype(self().sides_)::is_retryable;
    return rules;
  }

  template <class Change>
  [[nodiscard]] Skeleton with_rules(const Change& change) const {
    return this->changed([&](Skeleton& copy) { change(copy.rules_); });
  }

  detail::sharing rules_;
};

}  // namespace yoke
