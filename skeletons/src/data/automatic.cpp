// Gathering the facts about a pass, following the advice, and keeping the containers' accounts.
#include "data/automatic.hpp"

#include <algorithm>

#include <yoke/core/detail/clock.hpp>
#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/failure.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/pinned.hpp>
#include <yoke/scheduler/detail/gpu_start.hpp>

#include "data/cores.hpp"
#include "data/kinds.hpp"
#include "data/parts.hpp"
#include "data/together.hpp"
#include "data/tuning.hpp"

namespace yoke::detail {
namespace {

bool is_input(const operand& each) {
  return each.use == operand::role::by_element || each.use == operand::role::whole;
}

double bytes_in(const operand& each, std::uint64_t elements) {
  return static_cast<double>(elements) * static_cast<double>(each.array->data->element_size());
}

double bytes_missing_on(device where, const operand& each) {
  return is_input(each) ? bytes_in(each, each.array->data->missing_on(where, each.array->range())) : 0;
}

bool is_all_on(device where, const data_job& job) {
  return std::ranges::all_of(job.operands,
                             [&](const operand& each) { return bytes_missing_on(where, each) == 0; });
}

// Whether it goes through a GPU at each pass, and never stays there.
bool must_stream(const operand& each, device gpu) {
  const storage& data = *each.array->data;
  return data.is_borrowed() || data.size() * data.element_size() > gpu.info().largest_buffer;
}

// Beside those that `auto` has made ready, any other on which the user has left an operand.
gpus_at_hand gpus_for(const data_job& job) {
  gpus_at_hand gpus = ready_gpus({job.device_kernel, 1});
  for (const operand& each : job.operands) {
    const auto holder = is_input(each) ? each.array->data->sole_holder_of(each.array->range()) : std::nullopt;
    if (holder && job.device_kernel->runs_on(*holder) && std::ranges::count(gpus.ready, *holder) == 0)
      gpus.ready.push_back(*holder);
  }
  return gpus;
}

std::string_view memory_of(const data_job& job, device gpu) {
  std::string_view found = "resident";
  for (const operand& each : job.operands) {
    if (each.array == nullptr || !must_stream(each, gpu)) continue;
    if (!is_pinned_for(gpu, host_bytes(*each.array, {0, each.array->shape.size()}))) return "streamed";
    found = "pinned";
  }
  return found;
}

pass_facts facts_of(const data_job& job, index_range part) {
  const gpus_at_hand gpus = gpus_for(job);
  pass_facts facts{.size = static_cast<double>(job.shape.size()),
                   .threads = current_context().threads,
                   .seconds_on_one_core = seconds_on_one_core(job, part),
                   .may_get_a_gpu = gpus.may_be_more};
  facts.sides.reserve(gpus.ready.size() + 1);
  facts.sides.push_back({host_device()});
  if (gpus.ready.empty()) return facts;

  for (const device gpu : gpus.ready) facts.sides.push_back({gpu});
  facts.memory = memory_of(job, gpus.ready.front());
  for (const operand& each : job.operands) {
    if (each.array == nullptr || must_stream(each, gpus.ready.front())) continue;
    (is_input(each) ? facts.read_bytes : facts.written_bytes) += bytes_in(each, each.array->shape.size());
    for (pass_facts::side& side : facts.sides) {
      const double missing = bytes_missing_on(side.where, each);
      side.missing += missing;
      side.unpaid += missing * (1 - each.array->data->habits().rent_paid);
    }
  }
  return facts;
}

// Before the pass. Inputs that move start afresh, and those that stay away from the rival pay towards moving.
// Returns what the results inherit, so that a loop through temporaries pays as one over the same container.
double pay_rent(const data_job& job, const pass_facts& facts, const pass_advice& advice) {
  double least = 1;
  bool has_paid = false;
  for (const operand& each : job.operands) {
    if (facts.sides.size() == 1 || !is_input(each) || each.array->data->is_borrowed()) continue;
    std::atomic<double>& paid = each.array->data->habits().rent_paid;
    if (bytes_missing_on(facts.sides[advice.side].where, each) > 0) {
      paid = least = 0;
    } else if (bytes_missing_on(facts.sides[advice.rival_side].where, each) > 0) {
      paid = std::clamp(paid + advice.payment, 0.0, 1.0);
      least = std::min<double>(least, paid);
      has_paid = true;
    }
  }
  return has_paid ? least : 0;
}

void mark_results(const data_job& job, double rent_paid, pass_advisor* writer) {
  for (const operand& each : job.operands) {
    if (each.use != operand::role::target || each.array->data->is_borrowed()) continue;
    each.array->data->habits().rent_paid.store(rent_paid, std::memory_order_relaxed);
    each.array->data->habits().writers_flag.store(writer != nullptr ? &writer->results_were_wanted : nullptr,
                                                  std::memory_order_release);
  }
}

// Returns the seconds, without those in which containers were moved.
double run_as_advised(const data_job& job, index_range part, device where, const pass_advice& advice) {
  if (where.is_host()) {
    prepare_on_host(job, part);
  } else if (advice.is_timed) {
    compile_for(job, {&where, 1});
    for (const operand& each : job.operands) {
      if (each.array == nullptr || must_stream(each, where)) continue;
      static_cast<void>(each.array->data->memory_on(where));
      if (is_input(each)) each.array->data->fetch(where, each.array->range());
    }
    where.wait();
  }
  const double began = seconds_now();
  if (advice.is_shared) {
    run_together(job, part);
  } else if (where.is_host()) {
    run_on_cores(job, part);
  } else {
    run_on_device(job, where, part);
    if (!advice.is_timed) return advice.predicted;
    where.wait();
  }
  return seconds_now() - began;
}

}  // namespace

bool try_on_gpu(const data_job& job, device gpu, function_ref<void()> attempt) {
  const damage_watch watch(job);
  try {
    attempt();
    return true;
  } catch (...) {
    if (!is_device_fault(std::current_exception()) || watch.has_spoilt_an_input()) throw;
    report_gpu_failure(gpu, std::current_exception());
    return false;
  }
}

void run_automatically(const data_job& job) {
  const index_range all{0, job.shape.size()};
  const bool is_on_host = is_all_on(host_device(), job);
  if (const double alone = seconds_on_one_core(job, all);
      is_on_host && alone > 0 && alone < tuning::trivial_pass) {
    mark_results(job, 0, nullptr);
    run_on_cores(job, all);
    return;
  }

  // A few elements show what the cores can do. They are not fetched from a GPU just for that, at first.
  pass_advisor& advisor = advisor_of(job);
  const bool may_probe = is_on_host || advisor.seconds_spent() > tuning::seconds_before_a_probe;
  const index_range part = may_probe ? after_probe(job, all) : all;
  if (part.empty()) return;

  const pass_facts facts = facts_of(job, part);
  const pass_advice advice = advisor.advise(facts);
  const device where = facts.sides[advice.side].where;
  const double inherited = pay_rent(job, facts, advice);
  const auto attempt = [&] { advisor.record(facts, advice, run_as_advised(job, part, where, advice)); };
  if (where.is_host()) {
    attempt();
  } else if (!try_on_gpu(job, where, attempt)) {
    advisor.shun(where);
    run_on_cores(job, part);
  }
  mark_results(job, inherited, &advisor);
}

std::optional<device> gpu_holding_all_of(const data_job& job) {
  if (job.shape.size() < tuning::smallest_scan_at_once) return std::nullopt;
  const std::vector<device> started = ready_gpus({}).ready;
  const auto holder = std::ranges::find_if(started, [&](device gpu) { return is_all_on(gpu, job); });
  const bool fits = holder != started.end() && std::ranges::any_of(job.operands, is_input) &&
                    job.device_kernel->runs_on(*holder);
  return fits ? std::optional(*holder) : std::nullopt;
}

void note_host_only(const data_job& job) {
  for (const operand& each : job.operands) {
    if (each.array != nullptr)
      each.array->data->habits().note_use_on_host(is_input(each) ? access::read : access::overwrite);
  }
}

}  // namespace yoke::detail
