// Deciding which processors do which part of a data-parallel job.
#include <algorithm>
#include <cstdlib>
#include <optional>

#include <fmt/format.h>

#include <yoke/core/detail/team.hpp>
#include <yoke/core/error.hpp>
#include <yoke/profiler/detail/clock.hpp>
#include <yoke/scheduler/detail/crew.hpp>
#include <yoke/skeletons/stream/detail/run_scope.hpp>
#include <yoke/skeletons/stream/skeleton.hpp>

#include "data/parts.hpp"
#include "data/tuning.hpp"

namespace yoke::detail {
namespace {

std::uint64_t rounded_up(std::uint64_t count, std::uint64_t step) { return (count + step - 1) / step * step; }

bool checks_reads() {
  static const bool everywhere = [] {
    const char* setting = std::getenv("YOKE_CHECK");  // NOLINT(concurrency-mt-unsafe)
    return setting != nullptr && std::string_view(setting) == "1";
  }();
  const std::vector<device>& named = current_context().devices;
  return everywhere || (named.size() == 1 && named.front().name() == "seq");
}

void check_operands(const data_job& job) {
  for (const operand& each : job.operands) {
    if (each.array == nullptr) continue;
    const bool is_target = each.use == operand::role::target;
    each.array->data->check_guards(job.name, each.array->range(),
                                   is_target ? access::overwrite : access::read);
    if (!is_target && each.array->data->was_written_since(each.stamp, each.array->range())) {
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

void run_timed(const data_job& job, index_range part) {
  const double began = seconds_now();
  job.on_core(part, false);
  job.seconds_an_element->store((seconds_now() - began) / static_cast<double>(part.size()),
                                std::memory_order_relaxed);
}

double seconds_on_one_core(const data_job& job, index_range part) {
  return job.seconds_an_element->load(std::memory_order_relaxed) * static_cast<double>(part.size());
}

// A job of a kind not seen before is measured on its first few elements. Returns the rest.
index_range after_probe(const data_job& job, index_range part) {
  if (seconds_on_one_core(job, part) != 0) return part;
  const index_range probe{part.first,
                          std::min(part.last, part.first + rounded_up(part.size() / 1024 + 1, job.grain))};
  prepare_on_host(job, probe);
  run_timed(job, probe);
  commit_on_host(job, probe);
  return {probe.last, part.last};
}

void run_on_cores(const data_job& job, index_range part) {
  const std::size_t threads = current_context().threads;
  if (threads > 1) part = after_probe(job, part);
  if (part.empty()) return;
  const double worth = std::clamp(seconds_on_one_core(job, part) / tuning::seconds_a_chunk, 1.0,
                                  threads > 1 ? 8.0 * static_cast<double>(threads) : 1.0);
  std::uint64_t chunk = (part.size() - 1) / static_cast<std::uint64_t>(worth) + 1;
  chunk = rounded_up(chunk > 1024 ? rounded_up(chunk, 64) : chunk,
                     job.grain);  // whole cache lines, where that costs nothing

  prepare_on_host(job, part);
  parallel_ranges((part.size() + chunk - 1) / chunk, [&](std::size_t first, std::size_t last) {
    const index_range own{part.first + first * chunk, std::min(part.first + last * chunk, part.last)};
    if (first == 0) {
      run_timed(job, own);
    } else {
      job.on_core(own, false);
    }
  });
  commit_on_host(job, part);
}

void run_part(const data_job& job, device where, index_range part) {
  if (part.empty()) return;
  if (where.is_host()) {
    run_on_cores(job, part);
  } else {
    run_on_device(job, where, part);
  }
}

// Even blocks of rows, which stay the same from one pass to the next, so that only halos move.
void run_in_blocks(const data_job& job, const distribution& layout) {
  for (const device each : layout.devices()) {
    if (!each.is_host())
      job.device_kernel->compile(each);  // so that an error comes before anything is written
  }
  parallel_ranges(layout.devices().size(), [&](std::size_t first, std::size_t last) {
    const auto grain_at = [&](std::uint64_t row) {
      return (row * job.shape.columns + job.grain - 1) / job.grain;
    };
    for (std::size_t i = first; i < last; ++i) {
      const index_range rows = layout.block_of(i, job.shape.rows);
      run_part(job, layout.devices()[i], elements_of(job, {grain_at(rows.first), grain_at(rows.last)}));
    }
  });
}

// Through the engine of `hyb_cluster`.
void run_together(const data_job& job, index_range part) {
  const run_scope scope({}, any_width);
  const std::uint64_t skipped = part.first / job.grain;
  crew({.kernels = {*job.device_kernel}})
      .run((part.size() + job.grain - 1) / job.grain, [&](seat&, index_range grains) {
        const device where = current_context().devices.front();
        run_part(job, where, elements_of(job, {skipped + grains.first, skipped + grains.last}));
        where.wait();
      });
}

// The target's distribution, or else the first that an input has.
distribution layout_of(const data_job& job) {
  distribution found;
  for (const operand& each : job.operands) {
    if (each.array == nullptr || each.use == operand::role::whole) continue;
    if (!found.devices().empty() && each.use != operand::role::target) continue;
    if (distribution own = each.array->data->layout(); !own.devices().empty()) found = std::move(own);
  }
  return found;
}

void run_automatically(const data_job& job, index_range all) {
  for (const operand& each : job.operands) {
    if (each.use != operand::role::by_element) continue;
    if (const std::optional<device> holder = each.array->data->sole_holder_of(each.array->range())) {
      run_part(job, *holder, all);
      return;
    }
  }
  const index_range rest = after_probe(job, all);
  if (seconds_on_one_core(job, rest) >
      tuning::seconds_for_a_gpu * static_cast<double>(current_context().threads)) {
    run_together(job, rest);
  } else {
    run_part(job, host_device(), rest);
  }
}

}  // namespace

void execute(const data_job& job) {
  check_operands(job);
  const index_range all{0, job.shape.size()};
  const context& where = current_context();
  if (all.empty()) return;

  if (checks_reads()) {
    prepare_on_host(job, all);
    job.on_core(all, true);
    commit_on_host(job, all);
  } else if (job.device_kernel == nullptr) {
    run_on_cores(job, all);
  } else if (const distribution layout = where.in_worker ? distribution() : layout_of(job);
             !layout.devices().empty()) {
    run_in_blocks(job, layout);
  } else if (where.automatic) {
    run_automatically(job, all);
  } else if (where.devices.size() == 1) {
    run_part(job, where.devices.front(), all);
  } else if (std::ranges::none_of(where.devices, &device::is_host)) {
    run_in_blocks(job, distribution::block());
  } else {
    run_together(job, all);
  }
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

void write_safely(const region& target, const operand_list& inputs, bool by_element,
                  function_ref<void(const region&)> write) {
  if (can_write_directly(target, inputs, by_element)) {
    write(target);
    return;
  }
  target.data->check_guards("assignment", target.range(), access::overwrite);
  const region between = target.successor(target.shape);
  write(between);
  target.copy_from(between);
}

std::uint64_t block_size_for(std::uint64_t size) noexcept {
  const std::uint64_t large = (size + tuning::most_blocks - 1) / tuning::most_blocks;
  if (large > tuning::usual_block) return rounded_up(large, tuning::usual_block);
  const std::uint64_t small = std::clamp<std::uint64_t>(size / tuning::fewest_blocks, 1, tuning::usual_block);
  return small >= 16 ? rounded_up(small, 16) : small;
}

}  // namespace yoke::detail
