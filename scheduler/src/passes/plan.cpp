// Deciding which processors do which part of a pass.
#include <algorithm>
#include <atomic>
#include <cfenv>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/log.hpp>
#include <yoke/core/detail/thread_pool.hpp>
#include <yoke/core/engine/part.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/pinned.hpp>
#include <yoke/scheduler/detail/plan.hpp>

#include "passes/automatic.hpp"
#include "passes/cores.hpp"
#include "passes/shared.hpp"

namespace yoke::detail {
namespace {

// Devices know one rounding direction.
bool rounds_as_devices_do() { return std::fegetround() == FE_TONEAREST; }

// An empty array has no safe place for a device to read.
bool needs_the_cores(const context& run, const pass& work) {
  const auto is_empty_table = [](const operand& each) {
    return each.use == operand_access::whole && each.watch != nullptr && each.array->shape.size() == 0;
  };
  return (run.devices.size() == 1 && run.is_sequential()) || work.code->device_code() == nullptr ||
         !rounds_as_devices_do() || (work.checks_reads && std::ranges::any_of(work.operands, is_empty_table));
}

bool goes_by_element(const operand& each) {
  return each.array != nullptr && !each.is_read_whole() && each.use != operand_access::combined &&
         each.ranges == nullptr;
}

// The target's distribution, or else the first that an input has.
distribution layout_of(const context& run, std::span<const operand> operands) {
  distribution found;
  if (run.in_worker) return found;
  for (const operand& each : operands) {
    if (!goes_by_element(each) || (!found.devices().empty() && !each.is_output())) continue;
    if (distribution own = each.array->data->layout(); !own.devices().empty()) found = std::move(own);
  }
  return found;
}

// Even blocks of rows, which stay the same from one pass to the next, so that only halos move.
void run_distributed(const context& run, const pass& work, const distribution& layout) {
  const auto array = std::ranges::find_if(work.operands, goes_by_element);
  const extent shape =
      array != work.operands.end() ? array->array->shape.as_rows() : extent{work.blocks.shape.size(), 1};
  compile_for(work, layout.devices());
  parallel_ranges(run, layout.devices().size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const index_range rows = layout.block_of(i, shape.rows);
      run_part(run, work, layout.devices()[i],
               {work.blocks.block_from(rows.first * shape.columns),
                work.blocks.block_from(rows.last * shape.columns)});
    }
  });
}

// Whether it reads and writes so much pinned memory that uploads and downloads had better overlap.
bool streams_much_both_ways(const context& run, const pass& work, device where) {
  const auto streams_much = [&](bool is_output) {
    return std::ranges::any_of(work.operands, [&](const operand& each) {
      if (!goes_by_element(each) || each.is_output() != is_output || !each.array->data->is_borrowed())
        return false;
      const std::span<const std::byte> all = each.array->data->host(each.array->range());
      return all.size() >= run.tuned->streamed_bytes && is_pinned_for(where, all);
    });
  };
  return !where.is_host() && streams_much(false) && streams_much(true);
}

// Once a process: the advice is the same each time, and such a call is often in a loop.
void warn_of_host_function(std::string_view name, const context& run) {
  static constinit std::atomic<bool> has_warned = false;
  if (run.automatic || run.in_worker || std::ranges::any_of(run.devices, &device::is_host) ||
      has_warned.exchange(true))
    return;
  log_warning(
      fmt::format("{}: a callable is not portable, so it runs on the cores and not on {}; write it with "
                  "YOKE_FN, or with YOKE_CLOSURE "
                  "if it captures, and declare its types and helpers in YOKE_CODE",
                  name, run.devices.front().name()));
}

}  // namespace

plan::plan(std::string_view name, operand_list inputs, const context& run)
    : name_(name), run_(&run), operands_(std::move(inputs)), inputs_(operands_.size()) {
  if (has_host_function(operands_)) warn_of_host_function(name, run);
  for (const operand& each : operands_) {
    if (each.array == nullptr) continue;
    each.array->data->begin_access(name, each.array->range(), access::read);
    if (each.watch->was_written)
      throw argument_error(
          fmt::format("{}: an operand was written after its expression was built; eval() it sooner", name));
  }
}

operand_list& plan::inputs_to_add_to() {
  operands_.resize(inputs_);
  return operands_;
}

std::span<const operand> plan::inputs_and(std::span<const operand> more) {
  std::ranges::copy(more, std::back_inserter(inputs_to_add_to()));
  return operands_;
}

array_view plan::place_for(const array_view& target, bool checks_reads) const {
  target.data->begin_access(name_, target.range(), access::overwrite);
  const bool keeps_old_values = checks_reads && (run_->is_sequential() || is_read(target, inputs()));
  return keeps_old_values || would_spoil(target, inputs()) ? target.successor(target.shape) : target;
}

void plan::deliver(const array_view& place, const array_view& target) const {
  if (place.data != target.data) target.take_from(*run_, place);
}

program& plan::program_from(program_cache& programs, const program_cache::variant& which,
                            function_ref<std::optional<kernel>()> write) const {
  return programs.get(name_, tuned().kernels, inputs(), which, write);
}

void plan::execute(const pass& work) const {
  const context& run = *run_;
  if (work.blocks.shape.size() == 0) return;
  if (needs_the_cores(run, work)) {
    note_host_only(work);
    run_on_cores(run, work, work.all_blocks());
  } else if (const distribution layout = layout_of(run, work.operands); !layout.devices().empty()) {
    run_distributed(run, work, layout);
  } else if (run.automatic) {
    run_automatically(run, work);
  } else if (run.devices.size() == 1 && !streams_much_both_ways(run, work, run.devices.front())) {
    run_part(run, work, run.devices.front(), work.all_blocks());
  } else if (run.devices.size() > 1 && std::ranges::none_of(run.devices, &device::is_host)) {
    run_distributed(run, work, distribution::block());
  } else {
    run_shared(run, work, work.all_blocks());
  }
}

void plan::execute_after(const pass& work) const {
  const array_view& temporary = *work.operands.front().array;
  const std::optional<device> holder = temporary.data->sole_holder_of(temporary.range());
  const auto run_on = [&](device where) { run_part(*run_, work, where, work.all_blocks()); };
  if (!holder || !run_->automatic) {
    run_on(holder.value_or(host_device()));
  } else if (!try_on_gpu(work, *holder, [&] { run_on(*holder); })) {
    run_on(host_device());
  }
}

std::optional<device> plan::sole_cuda_device(std::span<const operand> operands, std::uint64_t size) const {
  if (size == 0 || run_->is_sequential() || !rounds_as_devices_do()) return std::nullopt;
  const distribution layout = layout_of(*run_, operands);
  const std::vector<device>& named = layout.devices().empty() ? run_->devices : layout.devices();
  std::optional<device> sole = named.size() == 1 ? std::optional(named.front()) : std::nullopt;
  if (layout.devices().empty() && run_->automatic)
    sole = size >= tuned().smallest_pass_at_once ? gpu_holding_all_of(operands) : std::nullopt;
  return sole && sole->info().backend == backend::cuda ? sole : std::nullopt;
}

bool plan::belongs_on_devices(std::span<const operand> inputs) const {
  return run_->automatic ? are_bound_for_a_gpu(inputs)
                         : std::ranges::none_of(run_->devices, &device::is_host);
}

void plan::execute_for_want_of_a_gpu(const pass& work) const {
  if (run_->automatic) {
    run_in_place_of_a_gpu(*run_, work);
  } else {
    execute(work);
  }
}

bool plan::execute_at_once(const pass& work, device gpu) const {
  bool fits = false;
  const auto attempt = [&] {
    fits = move_to_device(*run_, work, gpu, work.all_blocks());
    if (fits) run_part(*run_, work, gpu, work.all_blocks());
  };
  const auto is_borrowed = [](const operand& each) {
    return each.array != nullptr && each.use != operand_access::combined && each.array->data->is_borrowed();
  };
  if (needs_the_cores(*run_, work) || std::ranges::any_of(work.operands, is_borrowed)) return false;
  if (run_->automatic && layout_of(*run_, work.operands).devices().empty())
    return try_on_gpu(work, gpu, attempt) && fits;
  attempt();
  return fits;
}

}  // namespace yoke::detail
