// The plan of a scatter. Each block is a stretch of the target, and takes its values in their order.
//
// For devices the pairs are first sorted by position. The cores need no sort: each reads all positions, and
// picks those of its own stretch.
#include <algorithm>
#include <array>
#include <mutex>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/skeletons/algorithms/scatter.hpp>
#include <yoke/skeletons/algorithms/sort.hpp>

#include "algorithms/elements.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view scatter_text =
#include "scatter.cl.inc"
    ;

constexpr std::uint64_t cached_target_bytes = 1
                                              << 20;  // one core writes so few as fast as it reads positions
constexpr std::uint64_t most_scatter_groups = 1 << 20;

void scatter_on_core(const scattering& how, const sort_arrays& pairs, index_range own_pairs,
                     const array_view& target, index_range own) {
  const position_list positions(pairs.keys);
  std::array<scatter_move, 1024> moves;
  for (; !own_pairs.empty(); own_pairs.first += moves.size()) {
    std::size_t count = 0;
    for (const std::uint64_t i :
         index_range{own_pairs.first, std::min(own_pairs.first + moves.size(), own_pairs.last)}) {
      moves[count] = {i, positions[i]};
      count += positions[i] - own.first < own.size() ? 1U : 0U;
    }
    how.apply(host_address(target), host_address(pairs.values), std::span(moves).first(count));
  }
}

kernel write_scatter(const kernel_tuning& tuned, const scattering& how, std::size_t position_size) {
  kernel_writer writer(tuned, 1, has_captured_array(how.of_operation));
  writer.define_macro("YOKE_POSITIONS", writer.ranged_input(opaque_type(position_size)));
  writer.define_macro("YOKE_VALUES", writer.ranged_input(how.type));
  writer.define_macro("YOKE_ELEMENTS", writer.output(how.type));
  if (const std::string operation = how.write_operation(writer); !operation.empty())
    writer.define_macro("YOKE_COMBINE(a, b)", operation);
  return writer.build("YOKE_VALUES[0]", how.type, scatter_text, "yoke_scatter");
}

void scatter_pairs(plan& steps, const scattering& how, const sort_arrays& pairs, bool is_sorted,
                   const array_view& target) {
  const std::uint64_t size = target.shape.size();
  const std::uint64_t stretches = is_sorted                                    ? steps.tuned().most_blocks
                                  : size * how.type.size > cached_target_bytes ? steps.run().threads
                                                                               : 1;
  // The pass has as many elements as the larger of the two, so that a piece of either fits on a device.
  const std::uint64_t work = is_sorted ? std::max(size, pairs.size()) : pairs.size();
  const blocking blocks{{1, work}, {1, divide_up(work, stretches)}};
  const std::uint64_t stretch = divide_up(size, blocks.count());

  std::once_flag are_on_host;
  const auto pairs_before = [&](std::uint64_t number) {
    if (number == 0 || number == blocks.count()) return number == 0 ? 0 : pairs.size();
    std::call_once(are_on_host, [&] { pairs.keys.data->fetch(steps.run(), nullptr, pairs.keys.range()); });
    return position_list(pairs.keys).lower_bound({0, pairs.size()}, number * stretch);
  };
  const auto pairs_of = [&](index_range part) {
    return is_sorted ? index_range{pairs_before(part.first), pairs_before(part.last)}
                     : index_range{0, pairs.size()};
  };
  const auto stretch_of = [&](index_range part) {
    return index_range{part.first * stretch, part.last * stretch};
  };
  const block_ranges own_pairs = pairs_of;
  const block_ranges own_stretch = stretch_of;
  const std::array operands{
      operand{.use = operand_access::by_element, .array = &pairs.keys, .ranges = &own_pairs},
      operand{.use = operand_access::by_element,
              .array = &pairs.values,
              .ranges = &own_pairs,
              .may_stay_on_host = true},
      operand{
          .use = operand_access::written, .array = &target, .ranges = &own_stretch, .before = prior::kept}};

  const auto on_core = [&](index_range part) {
    scatter_on_core(how, pairs, pairs_of(part), target, stretch_of(part));
  };
  const auto on_device = [&](const launch_piece& piece) {
    const index_range own = pairs_of(piece.blocks);
    return launch_shape{std::min(own.size() / piece.group_size + 1, most_scatter_groups),
                        {own.first, own.last}};
  };
  const std::size_t position_size = pairs.keys.data->element_size();
  const auto write = [&] {
    return is_sorted ? std::optional(write_scatter(steps.tuned().kernels, how, position_size)) : std::nullopt;
  };
  steps.execute({.code = &steps.program_from(*how.programs, {is_sorted, position_size}, write),
                 .blocks = blocks,
                 .operands = steps.inputs_and(operands),
                 .checks_reads = has_captured_array(how.of_operation),
                 .on_core = on_core,
                 .on_device = on_device});
}

array_view copy_of(const context& run, const array_view& array) {
  const array_view copy = array.successor(array.shape);
  copy.copy_from(run, array);
  return in_a_line(copy);
}

}  // namespace

void scatter(const scattering& how, const array_view& target, array_view positions, array_view values) {
  plan steps("scatter", how.of_operation);
  target.data->begin_access(steps.name(), target.range(), access::update);
  sort_arrays pairs{std::move(positions), std::move(values)};
  if (pairs.size() == 0) return;
  const std::array inputs{operand{operand_access::whole, &pairs.keys},
                          operand{operand_access::whole, &pairs.values},
                          operand{operand_access::whole, &target}};
  const bool sorts = how.is_portable && steps.belongs_on_devices(inputs);
  if (sorts) {
    const sort_arrays sorted = pairs.fresh_like();
    sort_numbers(steps.name(), {{scalar_type::family::unsigned_integer, pairs.keys.data->element_size()}},
                 pairs, sorted);
    pairs = sorted;
  }
  for (array_view* const each : {&pairs.keys, &pairs.values}) {
    if (each->overlaps(target)) *each = copy_of(steps.run(), *each);
  }
  // An operation that reads a container sees its old elements, and may throw half-way.
  const array_view place = target.is_dense() && !has_captured_array(how.of_operation)
                               ? in_a_line(target)
                               : copy_of(steps.run(), target);
  scatter_pairs(steps, how, pairs, sorts, place);
  steps.deliver(with_shape(place, target.shape), target);
}

}  // namespace yoke::detail
