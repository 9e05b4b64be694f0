// What is learnt about one kind of data-parallel pass, and the advice that follows from it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include <yoke/core/detail/observer.hpp>
#include <yoke/profiler/detail/job_costs.hpp>
#include <yoke/scheduler/detail/pass_policy.hpp>
#include <yoke/scheduler/detail/start_policy.hpp>

namespace yoke::detail {

struct pass_facts {
  /// A processor that could do it, and the bytes of the containers that it would first need.
  struct side {
    device where;
    double missing = 0;
    double unpaid = 0;
    double compile = 0;  ///< The seconds until it has the kernel.
  };

  double size = 0;
  std::size_t threads = 1;
  double seconds_on_one_core = 0;  ///< 0 if not known.
  std::string_view memory;         ///< A word for where the operands lie, since their times differ.
  double read_bytes = 0;           ///< Of containers, like the next.
  double written_bytes = 0;
  double streamed_bytes = 0;  ///< Of the other operands.
  std::vector<side> sides;    ///< The host, and then the GPUs.
  bool may_get_a_gpu = false;
  double speed_up = 0;  ///< That GPUs have brought the program as a whole; 0 if not known.
  bool is_indivisible = false;
  double seconds_unreported = 0;  ///< Spent on repeats of the last advice.
};

struct pass_advice {
  std::size_t side = 0;
  bool is_shared = false;  ///< Among all processors, with the data staying on the host.
  bool is_timed = true;    ///< Otherwise a GPU need not be waited for.
  double predicted = 0;    ///< Without the copies of containers; 0 if it is only a guess.
  double payment = 0;      ///< As `way_choice`'s.
  double on_cores = 0;     ///< What the cores are thought to take.

  /// The best other way, where the number of sides stands for sharing, and its time with the move of its
  /// data; 0 if none is known.
  std::size_t other = 0;
  double other_seconds = 0;

  /// It holds for so many more such passes, which need no timing, as long as their data is all there.
  std::uint32_t repeats = 0;
};

/// It decides from numbers alone. Any thread may use it.
class pass_advisor : immovable {
 public:
  /// The seconds to copy that many bytes. It is called with the mutex of `costs` held.
  using copy_timer = std::function<double(device, direction, double)>;

  pass_advisor(std::shared_ptr<job_costs> costs, copy_timer seconds_to_copy);

  [[nodiscard]] pass_advice advise(const pass_facts& facts);

  /// `seconds` are measured if the advice was timed.
  void record(const pass_facts& facts, const pass_advice& taken, double seconds);

  /// What a pass that took so long adds to the program's work.
  [[nodiscard]] static finished_work work_of(const pass_facts& facts, const pass_advice& taken,
                                             double seconds);

  [[nodiscard]] const std::shared_ptr<job_costs>& costs() const noexcept { return costs_; }
  [[nodiscard]] double seconds_spent() const noexcept { return spent_; }

  /// Set by whoever needs such a pass's results on the host.
  std::atomic<bool> results_were_wanted = false;

  /// Whoever compiles its kernel in the background keeps here the `seconds_spent` at which to do so again.
  std::atomic<double> next_compile = 0;

 private:
  [[nodiscard]] cost_curve& curve_of(const pass_facts& facts, std::size_t way);
  [[nodiscard]] double all_cores_at_once(const pass_facts& facts);
  [[nodiscard]] double time_on_cores(const pass_facts& facts);
  [[nodiscard]] way_cost cost_on_cores(const pass_facts& facts);
  [[nodiscard]] way_cost cost_on_gpu(const pass_facts& facts, std::size_t side, double on_cores);
  [[nodiscard]] way_cost cost_together(const pass_facts& facts, std::span<const way_cost> alone);
  [[nodiscard]] way_cost with_move(way_cost way, const pass_facts::side& own, device gpu,
                                   direction needed) const;
  void check_saved_figures(const pass_facts& facts);
  void add_best_other_way(const pass_facts& facts, std::span<const way_cost> ways, std::size_t chosen,
                          pass_advice& advice);
  void let_pass(double size, double seconds);

  std::shared_ptr<job_costs> costs_;  // whose mutex guards the rest
  copy_timer seconds_to_copy_;
  std::atomic<double> spent_ = 0;
  bool has_been_probed_ = false;
};

}  // namespace yoke::detail
