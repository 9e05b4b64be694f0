// Where a data-parallel pass runs under `auto`, as plain functions of times. They know no thread and no
// device.
#pragma once

#include <cstddef>
#include <span>

#include <yoke/profiler/detail/cost_curve.hpp>

namespace yoke::detail {

constexpr double hoped_bytes_a_second = 2e10;  ///< Of a copy that has not been measured.

/// One way of doing a pass: on the cores, on a GPU, or on all together. Times are in seconds.
struct way_cost {
  double run = 0;     ///< With every copy that the next such pass would need again.
  double move = 0;    ///< Of the data that is not there yet, and would stay.
  double unpaid = 0;  ///< What is left of `move` after the time that leaving the data has lost so far.
  double idle = 0;    ///< Spent on such passes since this way was timed.
};

struct way_choice {
  std::size_t chosen = 0;
  std::size_t rival = 0;  ///< The best of the others, were the data there. `chosen` if there is none.
  double payment = 0;     ///< The share of the rival's `move` that this pass loses; negative for a gain.
  bool is_trial = false;  ///< It is chosen to be timed again.
};

/// Data moves once the time lost by leaving it would have paid for the move, which never costs more than
/// twice the best choice in hindsight. A way that seems worse is tried again, for a hundredth of the time at
/// most.
[[nodiscard]] way_choice choose_way(std::span<const way_cost> ways);

/// What a pass adds to its inputs' regret while no GPU is at hand, so that they can move as soon as one is.
[[nodiscard]] double regret_without_a_gpu(double seconds, double bytes_read);

/// An input's regret after a pass. One that moves starts afresh.
[[nodiscard]] double regret_after(double before, double payment, bool moves);

/// The time at that size if it is settled. Otherwise a hopeful one, so that the way gets measured: from
/// another size, or else `guess`.
[[nodiscard]] double estimate(const cost_curve& measured, double units, double guess);

}  // namespace yoke::detail
