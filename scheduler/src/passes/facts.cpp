// Finding a pass's sides, and the bytes that each lacks.
#include "passes/facts.hpp"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include <yoke/core/pinned.hpp>

#include "passes/cores.hpp"
#include "passes/gpu_kernels.hpp"
#include "passes/operand_bytes.hpp"

namespace yoke::detail {
namespace {

// Beside those that `auto` has made ready, any other on which the user has left an operand.
gpus_at_hand gpus_for(const pass& work, gpus_at_hand gpus) {
  for (const operand& each : work.operands) {
    const std::optional<device> holder = main_holder_of(each);
    if (holder && work.code->device_code()->runs_on(*holder) && std::ranges::count(gpus.ready, *holder) == 0)
      gpus.ready.push_back(*holder);
  }
  return gpus;
}

std::string_view memory_of(const pass& work, device gpu) {
  std::string_view found = "resident";
  for (const operand& each : work.operands) {
    if (!has_bulk(each) || !must_stream(each, gpu)) continue;
    if (!is_pinned_for(gpu, each.array->data->host(each.array->range()))) return "streamed";
    found = "pinned";
  }
  return found;
}

}  // namespace

pass_facts facts_of(const context& run, const pass& work, index_range part, gpus_at_hand with_kernel,
                    double speed_up) {
  const gpus_at_hand gpus = gpus_for(work, std::move(with_kernel));
  pass_facts facts{.size = static_cast<double>(work.blocks.shape.size()),
                   .threads = run.threads,
                   .seconds_on_one_core = seconds_on_one_core(work, part),
                   .may_get_a_gpu = gpus.may_be_more,
                   .speed_up = gpus.ready.empty() ? 0 : speed_up,
                   .is_indivisible = work.is_indivisible()};
  facts.sides.reserve(gpus.ready.size() + 1);
  facts.sides.push_back({host_device()});
  if (gpus.ready.empty()) {
    facts.read_bytes = bytes_read_by(work.operands);
    return facts;
  }

  for (const device gpu : gpus.ready)
    facts.sides.push_back({.where = gpu, .compile = seconds_to_compile(work, gpu)});
  facts.memory = memory_of(work, gpus.ready.front());
  for (const operand& each : work.operands) {
    if (!has_bulk(each)) continue;
    const double bytes = bytes_of(each);
    if (must_stream(each, gpus.ready.front())) {
      facts.streamed_bytes += bytes;
      continue;
    }
    (each.is_input() ? facts.read_bytes : facts.written_bytes) += bytes;
    for (pass_facts::side& side : facts.sides) {
      const double missing = bytes_missing_on(side.where, each);
      side.missing += missing;
      side.unpaid += missing * (1 - each.array->data->history().regret);
    }
  }
  return facts;
}

}  // namespace yoke::detail
