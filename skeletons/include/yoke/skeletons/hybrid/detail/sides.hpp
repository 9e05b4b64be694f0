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

  running_sides(Sides both, const sharing& rules) : crew(rules), sides_(std::move(both)) {}

  /// Runs a part on the seat's own copy of its side.
  result apply(seat& where, Part&& part) const {
    return where.is_gpu ? own_copy(where, sides_.gpu)(std::move(part))
                        : own_copy(where, sides_.cpu)(std::move(part));
  }

  /// The body of a job whose items are whole parts.
  [[nodiscard]] part_body each_of(std::vector<Part>& parts, slots<result>& results) const {
    return [this, &parts, &results](seat& where, index_range own) {
      for (const std::uint64_t i : own) {
        throw_if_stopped(current_context().stop);
        if (*where.job_has_failed) return;
        results[i].emplace(apply(where, std::move(parts[i])));
      }
    };
  }

 private:
  template <class Side>
  static worker_of<Side, Part>& own_copy(seat& where, const Side& side) {
    if (!where.state) where.state = std::make_shared<worker_of<Side, Part>>(side.template worker<Part>());
    return *static_cast<worker_of<Side, Part>*>(where.state.get());
  }

  Sides sides_;
};

}  // namespace yoke::detail
