// Asking for advice on a pass, and following it.
#include "passes/automatic.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/core_reservation.hpp>
#include <yoke/core/detail/failure.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/detail/thread_pool.hpp>
#include <yoke/core/error.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>

#include "choices.hpp"
#include "passes/cores.hpp"
#include "passes/facts.hpp"
#include "passes/gpu_kernels.hpp"
#include "passes/operand_bytes.hpp"
#include "passes/records.hpp"
#include "passes/regret.hpp"
#include "passes/shared.hpp"

namespace yoke::detail {
namespace {

bool is_all_on(device where, std::span<const operand> operands) {
  return std::ranges::all_of(operands,
                             [&](const operand& each) { return bytes_missing_on(where, each) == 0; });
}

// Whether it is shared only so that a GPU can join. Its scheduler then knows best where it ran.
bool awaits_a_gpu(const pass_facts& facts, const pass_advice& advice) {
  return advice.is_shared && facts.sides.size() == 1;
}

// Returns the seconds, without those in which containers were moved.
double run_as_advised(const context& run, const pass& work, index_range part, const pass_facts& facts,
                      const pass_advice& advice) {
  const device where = facts.sides[advice.side].where;
  if (where.is_host()) {
    fetch_to_host(run, work, part);
  } else if (advice.is_timed) {
    compile_for(work, {&where, 1});
    const auto is_too_large = [&](const operand& each) { return has_bulk(each) && must_stream(each, where); };
    if (!move_to_device(run, work, where, part) && std::ranges::none_of(work.operands, is_too_large))
      throw out_of_memory(work.code->name() + ": there is no room for its containers");
    where.wait();
  }
  const double began = seconds_now();
  if (advice.is_shared) {
    run_shared(run, work, part, awaits_a_gpu(facts, advice));
  } else if (where.is_host()) {
    // As if with all the cores, some of which may be compiling.
    const double at_work =
        1 - static_cast<double>(core_reservation::count()) / static_cast<double>(core_count());
    run_on_cores(run, work, part);
    return (seconds_now() - began) * (run.threads > 1 ? at_work : 1);
  } else {
    run_part(run, work, where, part);
    if (!advice.is_timed) return advice.predicted;
    where.wait();
  }
  return seconds_now() - began;
}

// Advice that a thread goes on following for a while, since asking takes as long as a short pass.
struct standing_advice {
  struct situation {
    const pass_advisor* advisor = nullptr;
    std::uint32_t times_cleared = 0;
    std::uint64_t size = 0;
    std::size_t threads = 0;
    std::uint64_t borrowed = 0;  // a bit for each operand

    friend bool operator==(const situation&, const situation&) = default;
  };

  situation given_for;
  processor* where = nullptr;
  pass_advice advice;
  finished_work each_repeat;
  std::uint32_t repeats_made = 0;
};

standing_advice& standing_advice_for(const context& run, const pass& work, const pass_advisor& advisor) {
  thread_local std::array<standing_advice, 31> recent;
  standing_advice::situation now{&advisor, advisor.costs()->times_cleared, work.blocks.shape.size(),
                                 run.threads};
  for (const operand& each : work.operands)
    now.borrowed = 2 * now.borrowed + (each.array != nullptr && each.array->data->is_borrowed() ? 1 : 0);
  standing_advice& own = recent.at((reinterpret_cast<std::uintptr_t>(work.code) + now.size) % recent.size());
  if (own.given_for != now) own = {now};
  return own;
}

// Does the pass there, or after a fault on the cores.
void follow(const context& run, const pass& work, index_range part, device where, double payment,
            bool may_move, function_ref<void()> attempt) {
  pass_advisor& advisor = advisor_of(*work.code);
  const double inherited = add_regret(work, payment, may_move ? std::optional(where) : std::nullopt);
  if (where.is_host()) {
    attempt();
  } else if (!try_on_gpu(work, where, attempt)) {
    shun(*advisor.costs(), where);
    standing_advice_for(run, work, advisor).advice.repeats = 0;
    run_on_cores(run, work, part);
  }
  mark_results(work, inherited, &advisor);
}

bool needs_no_move(device where, const pass& work) {
  return std::ranges::all_of(work.operands, [&](const operand& each) {
    return each.array == nullptr || each.array->data->is_borrowed() || bytes_missing_on(where, each) == 0;
  });
}

// Arithmetic on scalars goes where one of them is. Fetching it would have the host wait for all of that GPU's
// queue.
std::optional<device> holder_of_a_scalar(const pass& work) {
  if (work.blocks.shape.size() != 1) return std::nullopt;
  for (const operand& each : work.operands) {
    const auto holder = each.use == operand_access::single
                            ? each.array->data->sole_holder_of(each.array->range())
                            : std::nullopt;
    if (holder && work.code->device_code()->runs_on(*holder)) return holder;
  }
  return std::nullopt;
}

// A few elements show what the cores can do. That is put off where a GPU has the data or has done well by the
// program, unless it would keep the pass waiting for the compiler.
bool may_probe(const context& run, const pass& work, const pass_advisor& advisor, bool has_a_gpu,
               double speed_up) {
  if (work.code->seconds_an_element != 0) return false;
  const bool is_here = is_all_on(host_device(), work.operands);
  if (!is_here && work.is_indivisible()) return false;
  return advisor.seconds_spent() > run.tuned->seconds_before_a_probe || !has_a_gpu ||
         (is_here && speed_up < trusted_speed_up);
}

void ask_and_run(const context& run, const pass& work, pass_advisor& advisor) {
  announce_job(advisor.costs()->key, static_cast<double>(work.blocks.shape.size()));
  standing_advice& standing = standing_advice_for(run, work, advisor);
  const auto repeats = static_cast<double>(std::exchange(standing.repeats_made, 0));
  const auto [seconds_each, on_cores_each, had_a_gpu] = standing.each_repeat;
  if (repeats != 0) count_work({repeats * seconds_each, repeats * on_cores_each, had_a_gpu});

  // Nothing is known to be ahead. A long pass is shared, and its scheduler sees how long it is.
  const gpu_outlook outlook = consider_gpus(0);
  gpus_at_hand gpus = prepare_gpus_for(work, advisor, outlook);
  index_range part = work.all_blocks();
  if (may_probe(run, work, advisor, !gpus.ready.empty(), outlook.speed_up))
    part = after_probe(run, work, part);
  if (part.empty()) return;

  pass_facts facts = facts_of(run, work, part, std::move(gpus), outlook.speed_up);
  facts.seconds_unreported = repeats * seconds_each;
  const pass_advice advice = advisor.advise(facts);
  const pass_facts::side& chosen = facts.sides[advice.side];
  standing.where = &chosen.where.processor();
  standing.advice = advice;
  standing.each_repeat = pass_advisor::work_of(facts, advice, advice.predicted);
  follow(run, work, part, chosen.where, advice.payment, chosen.missing > 0, [&] {
    const double seconds = run_as_advised(run, work, part, facts, advice);
    advisor.record(facts, advice, seconds);
    if (!advice.is_shared) count_work(pass_advisor::work_of(facts, advice, seconds));  // or its scheduler has
    if (is_tracing() && !awaits_a_gpu(facts, advice))
      note_choice(advisor.costs()->name, facts, advice, seconds);
  });
}

}  // namespace

bool try_on_gpu(const pass& work, device gpu, function_ref<void()> attempt) {
  const damage_watch watch(work);
  try {
    attempt();
    return true;
  } catch (...) {
    if (!is_device_fault(std::current_exception()) || watch.has_spoilt_an_input()) throw;
    report_gpu_failure(gpu, std::current_exception());
    return false;
  }
}

void run_automatically(const context& run, const pass& work) {
  const index_range all = work.all_blocks();
  if (const std::optional<device> gpu = holder_of_a_scalar(work)) {
    const double began = is_tracing() ? seconds_now() : 0;
    if (try_on_gpu(work, *gpu, [&] { run_part(run, work, *gpu, all); })) {
      if (is_tracing())
        note_choice(advisor_of(*work.code).costs()->name, *gpu, "its scalar was there",
                    seconds_now() - began);
      return;
    }
  }
  const double alone = seconds_on_one_core(work, all);
  if (alone > 0 && alone < run.tuned->trivial_pass && needs_no_move(host_device(), work)) {
    mark_results(work, 0, nullptr);
    run_on_cores(run, work, all);
    if (is_tracing())
      note_choice(advisor_of(*work.code).costs()->name, host_device(), "it takes less time than any launch",
                  alone);
    return;
  }

  pass_advisor& advisor = advisor_of(*work.code);
  standing_advice& standing = standing_advice_for(run, work, advisor);
  if (standing.advice.repeats == 0 || is_tracing() || !needs_no_move(device(*standing.where), work)) {
    ask_and_run(run, work, advisor);
    return;
  }
  --standing.advice.repeats;
  ++standing.repeats_made;
  const device where(*standing.where);
  follow(run, work, all, where, standing.advice.payment, false, [&] { run_part(run, work, where, all); });
}

std::optional<device> gpu_holding_all_of(std::span<const operand> operands) {
  if (std::ranges::none_of(operands, &operand::is_input)) return std::nullopt;
  const std::vector<device> started = ready_gpus({}).ready;
  const auto holder = std::ranges::find_if(started, [&](device gpu) { return is_all_on(gpu, operands); });
  return holder != started.end() ? std::optional(*holder) : std::nullopt;
}

bool are_bound_for_a_gpu(std::span<const operand> inputs) {
  if (std::ranges::any_of(inputs, is_mostly_on_a_device)) return true;
  const std::vector<device> running = ready_gpus({}).ready;
  const auto is_due = [&](const operand& each) {
    return !each.is_input() || bytes_missing_on(running.front(), each) == 0 ||
           each.array->data->history().regret >= 1;
  };
  return !running.empty() && bytes_read_by(inputs) > 0 && std::ranges::all_of(inputs, is_due);
}

void run_in_place_of_a_gpu(const context& run, const pass& work) {
  announce_job(work.code->name(), static_cast<double>(work.blocks.shape.size()));
  consider_gpus(0);
  const double began = seconds_now();
  run_on_cores(run, work, work.all_blocks());
  const double seconds = seconds_now() - began;
  count_work({seconds, seconds});
  if (is_tracing())
    note_choice(work.code->name(), host_device(), "its data was not due to move to a GPU", seconds);
  add_regret(work, regret_without_a_gpu(seconds, bytes_read_by(work.operands)), std::nullopt);
}

void note_host_only(const pass& work) {
  for (const operand& each : work.operands) {
    if (each.array != nullptr)
      each.array->data->history().note_use_on_host(each.is_input() ? access::read : access::overwrite);
  }
}

}  // namespace yoke::detail
