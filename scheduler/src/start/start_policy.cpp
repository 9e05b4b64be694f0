// The rule and its constants. docs/scheduling.md gives the reasoning.
#include <algorithm>

#include <yoke/scheduler/detail/start_policy.hpp>

namespace yoke::detail {
namespace {

constexpr double closing_over_starting = 0.5;      // a process waits at its end for the driver to close
constexpr double work_before_a_bet = 0.75;         // of the start
constexpr double longer_than_usual = 1.5;          // beyond which a run is not like the last
constexpr double work_to_remember = 0.05;          // seconds
constexpr double work_for_a_speed_up = 0.05;       // seconds
constexpr double work_for_a_first_speed_up = 0.3;  // since a first run begins with trials of each pass
constexpr double hope_a_run = 0.02;                // so that a GPU which seemed useless is tried again

}  // namespace

void program_work::count(const finished_work& work) noexcept {
  on_cores_ += work.on_cores;
  if (!work.had_a_gpu) return;
  with_a_gpu_.seconds += work.seconds;
  with_a_gpu_.on_cores += work.on_cores;
}

bool program_work::wants_a_gpu(double ahead, double start) const noexcept {
  // A program whose runs vary is taken at the shorter, so that a short run seldom pays.
  const double usual = earlier_ ? std::min(earlier_->last_work, earlier_->work_before) : 0;
  const double hoped =
      speed_up() * (earlier_ && !has_measured() ? 1 + hope_a_run * (1 + earlier_->runs_since) : 1);
  const double saved_share = hoped > 0 ? 1 - 1 / hoped : 1;
  if ((std::max(ahead, usual - on_cores_) - start) * saved_share >= closing_over_starting * start)
    return true;

  // Where the future is unknown, work that has gone on for a while is likely to go on.
  return on_cores_ >= std::max(work_before_a_bet * start, longer_than_usual * usual);
}

bool program_work::has_measured() const noexcept {
  return with_a_gpu_.on_cores >= (earlier_ ? work_for_a_speed_up : work_for_a_first_speed_up) &&
         with_a_gpu_.seconds > 0;
}

double program_work::speed_up() const noexcept {
  if (has_measured()) return std::max(1.0, with_a_gpu_.on_cores / with_a_gpu_.seconds);
  return earlier_ ? earlier_->speed_up : 0;
}

std::optional<program_history> program_work::history() const noexcept {
  if (!earlier_)
    return on_cores_ < work_to_remember ? std::nullopt
                                        : std::optional(program_history{on_cores_, on_cores_, speed_up()});
  return program_history{on_cores_, earlier_->last_work, speed_up(),
                         has_measured() ? 0 : earlier_->runs_since + 1};
}

bool is_worth_waiting(double speed_up, double written_bytes) noexcept {
  constexpr double least_speed_up = 8;
  constexpr double least_bytes = 48e6;  // which take a hundredth of a start-up to upload
  return speed_up >= least_speed_up && written_bytes >= least_bytes;
}

}  // namespace yoke::detail
