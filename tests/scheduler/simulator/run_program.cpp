// What `auto` does around the real advisors and the real rule for starting a GPU, with no threads.
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <memory>

#include <yoke/core/detail/context.hpp>
#include <yoke/scheduler/detail/pass_advisor.hpp>

#include "devices/processor.hpp"
#include "scheduler/simulator/dice.hpp"
#include "scheduler/simulator/program.hpp"

namespace yoke::simulator {
namespace {

using detail::pass_advisor;

constexpr std::size_t simulated_threads = 16;
constexpr double seconds_to_compile = 0.15;

// An advisor only needs a name for it.
device stand_in() { return detail::seq_device(); }

struct saved_state {
  std::vector<std::shared_ptr<detail::job_costs>> costs;
  std::optional<detail::program_history> history;
  bool has_compiled = false;
};

class automatic_run {
 public:
  automatic_run(const program& task, saved_state& saved, dice& roll)
      : task_(&task), saved_(&saved), roll_(&roll), work_(saved.history), arrays_(task.bytes.size()) {
    for (const auto& costs : saved.costs)
      advisors_.emplace_back(
          costs, [&task](device, detail::direction, double bytes) { return task.seconds_to_copy(bytes); });
  }

  double run() {
    for (std::uint64_t round = 0; round < task_->rounds; ++round) {
      for (std::size_t number = 0; number < task_->steps.size(); ++number) {
        const step& own = task_->steps[number];
        if (round % own.every != 0) continue;
        own.is_a_pass() ? run_pass(own, advisors_[number]) : run_on_host(own);
      }
    }
    if (const auto history = work_.history()) saved_->history = history;
    if (std::isinf(ready_at_)) return now_;
    saved_->has_compiled = true;
    return std::max(now_, ready_at_) + task_->start / 2;
  }

 private:
  struct array_state {
    std::array<bool, 2> is_on{true, false};  // the host, and the GPU
    double regret = 0;
    pass_advisor* writer = nullptr;
  };

  void consider_the_gpu(double ahead, double after) {
    if (std::isinf(ready_at_) && work_.wants_a_gpu(ahead, task_->start))
      ready_at_ = now_ + after + task_->start + (saved_->has_compiled ? 0 : seconds_to_compile);
  }

  [[nodiscard]] detail::pass_facts facts_of(const step& own) const {
    const bool is_ready = now_ >= ready_at_;
    detail::pass_facts facts{.size = task_->bytes_read(own),
                             .threads = simulated_threads,
                             .seconds_on_one_core = simulated_threads * own.on_cores,
                             .memory = "resident",
                             .read_bytes = task_->bytes_read(own),
                             .written_bytes = task_->bytes_written(own),
                             .sides = {{detail::host_device()}},
                             .may_get_a_gpu = !is_ready,
                             .speed_up = is_ready ? work_.speed_up() : 0};
    if (is_ready) facts.sides.push_back({stand_in()});
    for (std::size_t side = 0; side < facts.sides.size(); ++side) {
      for (const std::size_t array : own.reads) {
        if (arrays_[array].is_on.at(side)) continue;
        facts.sides[side].missing += task_->bytes[array];
        facts.sides[side].unpaid += task_->bytes[array] * (1 - arrays_[array].regret);
      }
    }
    return facts;
  }

  void fetch(std::size_t array, std::size_t side) {
    if (!std::exchange(arrays_[array].is_on.at(side), true))
      now_ += task_->seconds_to_copy(task_->bytes[array]);
  }

  void run_on_host(const step& own) {
    for (const std::size_t array : own.reads) {
      fetch(array, 0);
      if (pass_advisor* const writer = arrays_[array].writer) writer->results_were_wanted = true;
    }
    if (own.writes) arrays_[*own.writes] = {};
  }

  void run_pass(const step& own, pass_advisor& advisor) {
    consider_the_gpu(0, 0);
    if (std::isfinite(ready_at_) && detail::is_worth_waiting(work_.speed_up(), task_->bytes_written(own)))
      now_ = std::max(now_, ready_at_);
    const detail::pass_facts facts = facts_of(own);
    const detail::pass_advice advice = advisor.advise(facts);
    double inherited = 1;
    for (const std::size_t array : own.reads) {
      array_state& input = arrays_[array];
      input.regret = detail::regret_after(input.regret, advice.payment, !input.is_on.at(advice.side));
      inherited = std::min(inherited, input.regret);
      fetch(array, advice.side);
    }
    if (own.writes) arrays_[*own.writes] = {{advice.side == 0, advice.side != 0}, inherited, &advisor};

    // A shared pass's scheduler sees how long it is, and times the GPU's parts.
    constexpr double first_look = 0.02;
    if (advice.is_shared) consider_the_gpu(own.on_cores - first_look, first_look);
    const way where = advice.is_shared ? way::shared : advice.side == 0 ? way::cores : way::gpu;
    const double wait = std::max(0.0, ready_at_ - now_);
    const double seconds = task_->seconds_of(own, where, wait) * roll_->uniform(0.9, 1.1);
    now_ += seconds;
    const double reported = advice.is_timed ? seconds : advice.predicted;
    advisor.record(facts, advice, reported);
    if (!advice.is_shared) {
      work_.count(pass_advisor::work_of(facts, advice, reported));
      return;
    }
    const double alone = std::min(wait, seconds);
    work_.count({alone, alone, false});
    if (wait >= seconds) return;
    work_.count({seconds - alone, std::max(own.on_cores, seconds) - alone, true});
    for (const double share : {1e-6, 1e-2})
      advisor.costs()
          ->on(stand_in(), detail::form_of_parts)
          .parts.model.record(share * facts.size, share * task_->streamed(own) + 2e-5);
  }

  const program* task_;
  saved_state* saved_;
  dice* roll_;
  detail::program_work work_;
  std::vector<array_state> arrays_;
  std::deque<pass_advisor> advisors_;
  double now_ = 0;
  double ready_at_ = INFINITY;
};

}  // namespace

std::vector<double> run_automatically(const program& task, std::size_t runs) {
  saved_state saved;
  while (saved.costs.size() < task.steps.size()) saved.costs.push_back(std::make_shared<detail::job_costs>());
  dice roll(1);
  std::vector<double> seconds;
  while (seconds.size() < runs) seconds.push_back(automatic_run(task, saved, roll).run());
  return seconds;
}

}  // namespace yoke::simulator
