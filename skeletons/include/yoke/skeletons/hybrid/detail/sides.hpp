// A hybrid skeleton's two sides, and the crew that runs them.
#pragma once

#include <concepts>
#include <memory>
#include <utility>
#include <vector>

#include <yoke/scheduler/detail/crew.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke::detail {

template <class Cpu, class Gpu>
struct sides {
  static constexpr stream_traits traits = Cpu::traits | Gpu::traits;
  static_assert(
      !traits.gathers,
      "yoke: a window or fold in a hybrid skeleton would see only the items that its worker happened to "
      "get: put it after the hyb_farm, or into the hyb_cluster's join");

  Cpu cpu;
  Gpu gpu;

  /// What is known before the user says anything: the kernel of a GPU side that is an `offload`.
  [[nodiscard]] sharing default_rules() const {
    if constexpr (requires { gpu.callable().offloaded_kernel(); }) {
      return {.kernels = {gpu.callable().offloaded_kernel()}};
    } else {
      return {};
    }
  }
};

template <class Cpu, class Gpu>
auto make_sides(Cpu cpu, Gpu gpu) {
  return sides<skeleton_for<Cpu>, skeleton_for<Gpu>>{func(std::move(cpu)), func(std::move(gpu))};
}

/// One run of two sides on parts of type `Part`. Copies of a hybrid skeleton's worker share one, and so share
/// the processors and what is learnt about them.
template <class Part, class Sides>
class running_sides : public crew {
 public:
  using result = result_of<decltype(Sides::cpu), Part>;
  static_assert(std::same_as<result, result_of<decltype(Sides::gpu), Part>>,
                "yoke: the CPU side and the GPU side must return the same type");

  using part_yield = yield<result, Sides::traits.expands>;

  running_sides(Sides both, const sharing& rules, oversight outer = {})
      : crew(rules), sides_(std::move(both)), outer_(std::move(outer)) {}

  /// Runs a part on the seat's own copy of its side. `position` is its item's.
  part_yield apply(seat& where, Part part, std::uint64_t position) const {
    part_yield results;
    if (where.is_gpu) {
      fill_yield(results, own_copy(where, sides_.gpu), std::move(part), position);
    } else {
      fill_yield(results, own_copy(where, sides_.cpu), std::move(part), position);
    }
    return results;
  }

  /// The body of a job whose items are whole parts. `keep(i, yield)` gets each one's results.
  template <class PositionOf, class Keep>
  [[nodiscard]] part_body each_of(std::vector<Part>& parts, PositionOf position_of, Keep keep) const {
    return [this, &parts, position_of, keep](seat& where, index_range own) {
      for (const std::uint64_t i : own) {
        throw_if_stopped(current_context().stop);
        if (*where.job_has_failed) return;
        keep(i, apply(where, std::move(parts[i]), position_of(i)));
      }
    };
  }

 private:
  template <class Side>
  worker_of<Side, Part>& own_copy(seat& where, const Side& side) const {
    if (!where.state)
      where.state = std::make_shared<worker_of<Side, Part>>(side.template worker<Part>(outer_));
    return *static_cast<worker_of<Side, Part>*>(where.state.get());
  }

  Sides sides_;
  oversight outer_;
};

}  // namespace yoke::detail
