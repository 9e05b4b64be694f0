// A hybrid skeleton's two sides, and the scheduler that runs them.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/scheduler/detail/scheduler.hpp>
#include <yoke/skeletons/hybrid/detail/checks.hpp>
#include <yoke/skeletons/hybrid/detail/launched_cluster.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke::detail {

struct unweighted {};

/// An `offload` or a flow-model. It leaves no trace when it fails, and says what a GPU must be able to run.
template <class Side>
concept is_only_kernels =
    requires(const Side& side, std::vector<kernel>& all) { side.callable().add_needed_kernels(all); };

template <class Side>
concept leaves_no_trace = is_only_kernels<Side> || Side::leaves_no_trace;

/// With the settings that change how they are called.
template <class Cpu, class Gpu, class Weight = unweighted, bool IsRetryable = leaves_no_trace<Gpu>>
struct sides {
  static constexpr stream_traits traits = Cpu::traits | Gpu::traits;
  static_assert(
      !traits.gathers,
      "yoke: a window or fold in a hybrid skeleton would see only the items that its worker happened to "
      "get: put it after the hyb_farm, or into the hyb_cluster's join");
  static_assert(detail::check_may_be_copied<Cpu>() && detail::check_may_be_copied<Gpu>());
  static_assert(detail::check_has_no_keys<Cpu>() && detail::check_has_no_keys<Gpu>());

  static constexpr bool is_weighted = !std::same_as<Weight, unweighted>;
  static constexpr bool is_retryable = IsRetryable;

  Cpu cpu;
  Gpu gpu;
  Weight weight_of = {};

  template <class F>
  [[nodiscard]] sides<Cpu, Gpu, F, IsRetryable> weighted(F f) const {
    return {cpu, gpu, std::move(f)};
  }

  [[nodiscard]] sides<Cpu, Gpu, Weight, true> retryable() const { return {cpu, gpu, weight_of}; }

  template <class Item>
  [[nodiscard]] double weigh(const Item& item) const {
    static_assert(
        std::is_invocable_r_v<double, const Weight&, const Item&>,
        "yoke: the function given to .weight takes a const item, or a part of a split, and returns a number");
    return checked_weight(static_cast<double>(std::invoke(weight_of, item)));
  }

  /// What is known before the user says anything.
  [[nodiscard]] sharing default_rules() const {
    sharing rules;
    if constexpr (is_only_kernels<Gpu>) gpu.callable().add_needed_kernels(rules.kernels);
    return rules;
  }
};

template <class Cpu, class Gpu>
auto make_sides(Cpu cpu, Gpu gpu) {
  return sides<decltype(detail::as_side(cpu)), decltype(detail::as_side(gpu))>{
      detail::as_side(std::move(cpu)), detail::as_side(std::move(gpu))};
}

template <class Side, class Part>
concept only_reads = !std::is_trivially_copyable_v<Part> && requires(const Side& side) {
  requires std::invocable<std::remove_cvref_t<decltype(side.callable())>&, const Part&>;
};

/// One run of two sides on parts of type `Part`. Copies of a hybrid skeleton's worker share one, and so share
/// the processors and what is learnt about them.
template <class Part, class Sides>
class running_sides : public scheduler {
  // A part that may have to be done again must outlast the GPU side's call.
  static constexpr bool lends = [] {
    if constexpr (Sides::is_retryable) return only_reads<decltype(Sides::gpu), Part>;
    return false;
  }();
  using gpu_part = std::conditional_t<lends, lent<Part>, Part>;

 public:
  using result = result_of<decltype(Sides::cpu), Part>;
  static_assert(std::same_as<result, result_of<decltype(Sides::gpu), gpu_part>>,
                "yoke: the CPU side and the GPU side must return the same type");

  using part_yield = yield<result, Sides::traits.expands>;

  running_sides(Sides both, const sharing& rules, stage_policy outer = {})
      : scheduler(with_kernels(rules, both.gpu)), sides_(std::move(both)), outer_(std::move(outer)) {}

  /// Runs a part, which is given up if that succeeds, on the slot's own copy of its side. `position` is its
  /// item's.
  part_yield apply(slot& where, Part& part, std::uint64_t position) const {
    part_yield results;
    if (where.is_gpu) {
      detail::fill_yield(results, own_copy<gpu_part>(where, sides_.gpu), for_gpu(*where.run, part), position);
    } else {
      detail::fill_yield(results, own_copy<Part>(where, sides_.cpu), std::move(part), position);
    }
    return results;
  }

  /// What the CPU side gives for a part with nothing in it, on the calling thread.
  part_yield apply_here(Part& part, std::uint64_t position) const {
    slot own;
    return apply(own, part, position);
  }

  [[nodiscard]] double weigh(const Part& part) const { return sides_.weigh(part); }

  /// The size of a job whose items are whole parts.
  [[nodiscard]] job_size size_of(const auto& parts) const {
    if constexpr (Sides::is_weighted) {
      std::vector<double> weights;
      weights.reserve(parts.size());
      for (const Part& each : parts) weights.push_back(sides_.weigh(each));
      return job_size::weighed(weights);
    } else {
      return job_size::calls(parts.size());
    }
  }

  /// The size of a job whose items are blocks of the indices of one item.
  [[nodiscard]] job_size size_of(const auto& item, std::uint64_t indices, std::uint64_t block) const {
    const std::uint64_t blocks = divide_up(indices, block);
    if constexpr (Sides::is_weighted) {
      return job_size::spread(blocks, sides_.weigh(item)).in_blocks_of(block, indices);
    } else {
      return job_size(blocks, static_cast<double>(block)).in_blocks_of(block, indices);
    }
  }

  /// The body of a job whose items are whole parts. `keep(i, yield)` gets each one's results.
  template <class PositionOf, class Keep>
  [[nodiscard]] part_body each_of(std::vector<Part>& parts, PositionOf position_of, Keep keep) const {
    return [this, &parts, position_of, keep](slot& where, index_range own) {
      for (const std::uint64_t i : own) {
        throw_if_stopped(where.run->stop);
        if (i > *where.failed_item) return;
        Part&& part = std::move(parts[i]);  // a copy of a `bool`
        keep(i, apply(where, part, position_of(i)));
        ++where.progress.done;
      }
    };
  }

 private:
  static sharing with_kernels(sharing rules, [[maybe_unused]] const auto& side) {
    if constexpr (requires { side.template add_kernels<Part>(rules.kernels); }) {
      if (may_use_a_device()) side.template add_kernels<Part>(rules.kernels);
    }
    return rules;
  }

  static gpu_part for_gpu(const context& run, Part& part) {
    if constexpr (lends) {
      return {&part};
    } else if constexpr (Sides::is_retryable) {
      static_assert(
          std::copy_constructible<Part>,
          "yoke: an item that cannot be copied can be retried only if the GPU side takes it by const "
          "reference");
      return run.hands_back_faults ? Part(part) : Part(std::move(part));
    } else {
      return std::move(part);
    }
  }

  template <class In, class Side>
  worker_of<Side, In>& own_copy(slot& where, const Side& side) const {
    if (where.state.empty()) where.state = payload::of(side.template worker<In>(outer_));
    return where.state.as<worker_of<Side, In>>();
  }

  Sides sides_;
  stage_policy outer_;
};

}  // namespace yoke::detail
