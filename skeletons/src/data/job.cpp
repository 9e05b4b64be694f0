// Deciding which processors do which part of a data-parallel job.
#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/team.hpp>
#include <yoke/core/error.hpp>

#include "data/automatic.hpp"
#include "data/cores.hpp"
#include "data/parts.hpp"
#include "data/together.hpp"

namespace yoke::detail {
namespace {

void check_operands(const data_job& job) {
  for (const operand& each : job.operands) {
    if (each.array == nullptr) continue;
    const bool is_target = each.use == operand::role::target;
    each.array->data->check_guards(job.name, each.array->range(),
                                   is_target ? access::overwrite : access::read);
    if (!is_target && each.watch->was_written) {
      throw argument_error(fmt::format(
          "{}: an operand was written after its expression was built; eval() it sooner", job.name));
    }
  }
}

// The elements of some of the job's grains.
index_range elements_of(const data_job& job, index_range grains) {
  return {std::min(grains.first * job.grain, job.shape.size()),
          std::min(grains.last * job.grain, job.shape.size())};
}

// Even blocks of rows, which stay the same from one pass to the next, so that only halos move.
void run_in_blocks(const data_job& job, const distribution& layout) {
  compile_for(job, layout.devices());
  parallel_ranges(layout.devices().size(), [&](std::size_t first, std::size_t last) {
    const auto grain_at = [&](std::uint64_t row) { return divide_up(row * job.shape.columns, job.grain); };
    for (std::size_t i = first; i < last; ++i) {
      const index_range rows = layout.block_of(i, job.shape.rows);
      run_part(job, layout.devices()[i], elements_of(job, {grain_at(rows.first), grain_at(rows.last)}));
    }
  });
}

// The target's distribution, or else the first that an input has.
distribution layout_of(const data_job& job) {
  distribution found;
  if (current_context().in_worker) return found;
  for (const operand& each : job.operands) {
    if (each.array == nullptr || each.use == operand::role::whole) continue;
    if (!found.devices().empty() && each.use != operand::role::target) continue;
    if (distribution own = each.array->data->layout(); !own.devices().empty()) found = std::move(own);
  }
  return found;
}

// The one processor that the placement gives all of a job to, whatever has been learnt.
std::optional<device> sole_processor_for(const data_job& job) {
  const context& where = current_context();
  const distribution layout = layout_of(job);
  if (layout.devices().empty() && where.automatic) return gpu_holding_all_of(job);
  const std::vector<device>& named = layout.devices().empty() ? where.devices : layout.devices();
  return named.size() == 1 ? std::optional(named.front()) : std::nullopt;
}

}  // namespace

void execute(const data_job& job) {
  check_operands(job);
  const index_range all{0, job.shape.size()};
  const context& where = current_context();
  if (all.empty()) return;

  if (checks_reads() || job.device_kernel == nullptr) {
    note_host_only(job);
    run_on_cores(job, all);
  } else if (const distribution layout = layout_of(job); !layout.devices().empty()) {
    run_in_blocks(job, layout);
  } else if (where.automatic) {
    run_automatically(job);
  } else if (where.devices.size() == 1 && !streams_much_both_ways(job, where.devices.front())) {
    run_part(job, where.devices.front(), all);
  } else if (where.devices.size() > 1 && std::ranges::none_of(where.devices, &device::is_host)) {
    run_in_blocks(job, distribution::block());
  } else {
    run_together(job, all);
  }
}

bool execute_at_once_on_cuda(const data_job& job) {
  if (job.shape.size() == 0 || checks_reads() || job.device_kernel == nullptr) return false;
  const std::optional<device> sole = sole_processor_for(job);
  if (!sole || sole->info().backend != backend::cuda || !can_all_stay_on(job, *sole)) return false;
  check_operands(job);
  const auto attempt = [&] { run_on_device(job, *sole, {0, job.shape.size()}); };
  if (current_context().automatic && layout_of(job).devices().empty()) return try_on_gpu(job, *sole, attempt);
  attempt();
  return true;
}

bool can_write_directly(const region& target, const operand_list& inputs, bool by_element) {
  const auto would_be_spoilt = [&](const operand& input) {
    if (input.array == nullptr || !input.array->overlaps(target)) return false;
    return !by_element || input.use == operand::role::whole || input.array->data != target.data ||
           input.array->first != target.first;
  };
  // A checked read may throw in the middle, and must leave the target as it was.
  return !checks_reads() && std::ranges::none_of(inputs, would_be_spoilt);
}

void write_safely(const region& target, operand_list inputs, bool by_element,
                  function_ref<void(const region&, const operand_list&)> write) {
  const auto write_into = [&](const region& place) {
    inputs.push_back({operand::role::target, &place});
    write(place, inputs);
  };
  if (can_write_directly(target, inputs, by_element)) {
    write_into(target);
    return;
  }
  target.data->check_guards("assignment", target.range(), access::overwrite);
  const region between = target.successor(target.shape);
  write_into(between);
  target.copy_from(between);
}

}  // namespace yoke::detail
