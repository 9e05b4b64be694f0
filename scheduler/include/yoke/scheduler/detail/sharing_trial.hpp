// Whether the cores should work beside a faster GPU. Their models cannot tell: busy cores slow the threads
// that feed it, and hold up an ordered stream. So both ways are tried, and their throughputs compared.
#pragma once

#include <cstddef>

#include <yoke/profiler/detail/cost_model.hpp>

namespace yoke::detail {

/// The cores rest unless they raise the throughput by this factor.
constexpr double gain_worth_the_cores = 1.03;

/// It is shared by all the hybrid skeletons of a run. It knows no thread and no device.
class sharing_trial {
 public:
  /// Has no effect once something is known.
  void recall(const sharing_gain& saved) noexcept;
  [[nodiscard]] const sharing_gain& learnt() const noexcept { return learnt_; }

  [[nodiscard]] bool rests_the_cores() const noexcept { return rests_; }

  struct finished_part {
    double work = 0;  ///< In any unit that all parts share.
    double now = 0;
    double elapsed = 0;  ///< For which its job has had work since its last part ended.
    bool is_on_a_gpu = false;

    bool may_rest = false;  ///< Whether the answer matters to its job. If not, the rest is not read.
    std::size_t busy_cores = 0;
    double part_on_a_core = 0;  ///< The usual seconds of one.
    double part_on_a_gpu = 0;   ///< The same on the GPU where that is longest, which may hold up all others.
  };

  void count(const finished_part& part) noexcept;

 private:
  /// A stretch of time in one way, from the end of a GPU's part to the end of another.
  struct period {
    double work = 0;
    double work_of_cores = 0;
    double seconds = 0;
    std::size_t gpu_parts = 0;
  };

  void judge(const period& ended, const finished_part& last) noexcept;
  void turn(bool rests) noexcept;

  sharing_gain learnt_;
  bool rests_ = false;
  bool is_trial_ = false;
  bool is_settled_ = false;  // so the other way's parts no longer count
  period period_;
  double last_end_ = 0;
  double together_ = 0;  // the throughputs
  double alone_ = 0;
};

}  // namespace yoke::detail
