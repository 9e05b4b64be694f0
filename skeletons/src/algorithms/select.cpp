// The plan of a selection: a mask and then the marked elements, or one pass on a CUDA device that has it all.
#include "algorithms/select.hpp"

#include <algorithm>

#include <yoke/core/detail/arithmetic.hpp>

#include "algorithms/eight.hpp"
#include "algorithms/elements.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view select_cuda_text =
#include "select_cuda.cl.inc"
    ;

// 0 if eight elements for each work-item do not fit in a group's memory.
std::uint64_t selection_rounds(const kernel_tuning& tuned, const element_source& source) {
  return std::min<std::uint64_t>(tuned.group_memory / (8 * source.element_size * tuned.group_size),
                                 tuned.selection_rounds);
}

bool has_checked_reads(const selection& wanted) {
  return wanted.source->checks_reads || (wanted.flags != nullptr && wanted.flags->checks_reads) ||
         (wanted.runs != nullptr && has_captured_array(wanted.runs->of_function));
}

// The results first get room for every element. Returns their number.
std::optional<std::uint64_t> select_at_once(std::string_view name, const selection& wanted,
                                            array_view& positions) {
  const element_source& source = *wanted.source;
  const bool is_portable = source.is_portable && wanted.programs != nullptr &&
                           (wanted.flags == nullptr || wanted.flags->is_portable);
  const std::uint64_t tile = std::uint64_t{8} * current_context().tuned->kernels.group_size *
                             selection_rounds(current_context().tuned->kernels, source);
  if (!is_portable || tile == 0 || source.size > UINT32_MAX) return std::nullopt;
  std::optional<operand_list> inputs = wanted.flags != nullptr
                                           ? in_one_kernel(source.operands, wanted.flags->operands)
                                           : operands_for(source, wanted.runs);
  if (!inputs) return std::nullopt;
  plan steps(name, std::move(*inputs));
  const std::optional<device> gpu = steps.sole_cuda_device(steps.inputs(), source.size);
  if (!gpu) return std::nullopt;

  std::uint64_t count = 0;
  const array_view counts = borrow(&count, sizeof count, 1, tensor_shape::of({1}));
  operand_list more{{operand_access::scratch},
                    {.use = operand_access::combined, .array = &counts, .holds_numbers = true},
                    {operand_access::written, &wanted.resized(source.size)}};
  if (wanted.with_positions)
    more.push_back({operand_access::written, &(positions = fresh_line(source.size, sizeof(std::uint32_t)))});
  const auto on_device = [&](const launch_piece&) {
    const std::uint64_t tiles = divide_up(source.size, tile);
    return launch_shape{tiles, {source.size}, 2 * tiles * sizeof(std::uint64_t), true};
  };
  const auto write = [&] {
    return std::optional(write_cuda_selection(steps.tuned().kernels, wanted, steps.inputs()));
  };
  const bool checks_reads = has_checked_reads(wanted);
  if (steps.execute_at_once(
          {.code = &steps.program_from(*wanted.programs,
                                       {+selecting_pass, checks_reads, wanted.with_positions}, write),
           .blocks = {{1, source.size}, {1, source.size}},
           .operands = steps.inputs_and(more),
           .checks_reads = checks_reads,
           .on_core = [](index_range) {},
           .on_device = on_device},
          *gpu))
    return count;
  positions = {};
  wanted.resized(0);
  return std::nullopt;
}

}  // namespace

kernel write_cuda_selection(const kernel_tuning& tuned, const selection& wanted,
                            std::span<const operand> inputs) {
  eight_writer writer(tuned, *wanted.source, inputs, has_checked_reads(wanted));
  const stored_type kept = writer.type();
  if (wanted.flags != nullptr) writer.tag_with(*wanted.flags);
  writer.define_marks(wanted.runs);
  writer.define_type("yoke_kept", kept);
  writer.define_macro("YOKE_KEPT_OF(own)", wanted.flags != nullptr ? "(own).yoke_value" : "(own)");
  writer.define_constant("yoke_rounds", selection_rounds(tuned, *wanted.source));
  writer.scratch("uint64_t");
  writer.define_macro("YOKE_COUNT", writer.output(stored_type_of<std::uint64_t>()));
  writer.define_macro("YOKE_KEPT", writer.output(kept));
  if (wanted.with_positions)
    writer.define_macro("YOKE_POSITIONS", writer.output(stored_type_of<std::uint32_t>()));
  return writer.build_around(select_cuda_text, "yoke_select");
}

array_view store_selection(std::string_view name, const selection& wanted) {
  array_view positions;
  if (const std::optional<std::uint64_t> count = select_at_once(name, wanted, positions)) {
    wanted.resized(*count);
    return wanted.with_positions ? positions.rows({0, *count}) : positions;
  }
  const mask marks = make_mask(name, wanted.flags != nullptr ? *wanted.flags : *wanted.source, wanted.runs);
  compact(name, *wanted.source, marks, true, wanted.resized(marks.count()));
  return wanted.with_positions ? positions_of(name, marks) : positions;
}

}  // namespace yoke::detail
