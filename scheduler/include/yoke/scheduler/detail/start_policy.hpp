// Whether a GPU is worth starting, as a plain function of a process's work. It knows no thread and no device.
#pragma once

#include <optional>

#include <yoke/profiler/detail/program_history.hpp>

namespace yoke::detail {

/// A pass or a job that has ended.
struct finished_work {
  double seconds = 0;
  double on_cores = 0;  ///< What the cores alone would have taken.
  bool had_a_gpu = false;
};

/// All the work of one process under `auto`.
class program_work {
 public:
  program_work() = default;
  explicit program_work(const std::optional<program_history>& earlier) noexcept : earlier_(earlier) {}

  void count(const finished_work& work) noexcept;

  /// `ahead` is the work that is known to be coming. `start` is the time that a driver takes to start.
  [[nodiscard]] bool wants_a_gpu(double ahead, double start) const noexcept;

  [[nodiscard]] bool is_first_run() const noexcept { return !earlier_; }

  /// What a GPU has done for this program so far, or in its last run. 0 if that is not known.
  [[nodiscard]] double speed_up() const noexcept;

  /// For the next run. Nothing if that need not know.
  [[nodiscard]] std::optional<program_history> history() const noexcept;

 private:
  [[nodiscard]] bool has_measured() const noexcept;

  std::optional<program_history> earlier_;
  double on_cores_ = 0;
  finished_work with_a_gpu_;
};

/// Whether a pass that writes so many bytes had better wait for a GPU that is starting. The cores never do,
/// unless the program's last run showed that their work would be worth less than uploading it costs.
[[nodiscard]] bool is_worth_waiting(double speed_up, double written_bytes) noexcept;

/// With this much for the whole program, no pass is likely to be slow on the GPU.
constexpr double trusted_speed_up = 4;

}  // namespace yoke::detail
