// The pass of a map: along one line of indices, or over boxes if it needs coordinates.
#include <algorithm>

#include <fmt/format.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/error.hpp>
#include <yoke/skeletons/data/detail/repeated.hpp>

#include "data/host/steps.hpp"
#include "data/map/cutting.hpp"
#include "data/map/stencil.hpp"
#include "data/map/stepped_stencil.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view map_kernel_text =
#include "map.cl.inc"
    ;

constexpr extent map_group_tile{8, 32};  // as map.cl has it, for each result of a work-item
constexpr std::uint64_t most_elements_a_launch = std::uint64_t{1} << 32;

// A device goes along the indices, or in tiles of rows and columns.
class map_launch {
 public:
  map_launch(const plan& steps, const elementwise& work, const map_outputs& outputs, bool is_tiled)
      : steps_(&steps),
        outputs_(&outputs),
        work_(&work),
        width_(is_tiled ? 1 : pack_width(steps.tuned().kernels, steps.inputs(), work.value_size)),
        rows_an_item_(!is_tiled ? 0
                      : work.loop->shape.size() >= steps.tuned().large_gather
                          ? steps.tuned().kernels.gather_rows
                          : 1),
        turns_tiles_(rows_an_item_ > 1 && work.value_size <= widest_load && outputs.strided() == 0 &&
                     go_down_the_columns(steps.inputs())),
        tile_(turns_tiles_ ? extent{32, work.value_size <= sizeof(double) ? 64U : 32U}
                           : extent{map_group_tile.rows * rows_an_item_, map_group_tile.columns}) {}

  [[nodiscard]] program& code() const {
    return steps_->program_from(*work_->programs,
                                {work_->checks_reads, outputs_->strided(), 0, rows_an_item_, turns_tiles_},
                                [&] { return write(); });
  }

  launch_shape operator()(const launch_piece& piece) const {
    if (rows_an_item_ == 0)
      return {divide_up(piece.elements.size(), piece.group_size * width_),
              {piece.elements.first, piece.elements.last}};
    const std::uint64_t columns = work_->loop->shape.columns();
    const std::uint64_t across = divide_up(columns, tile_.columns);
    return {across * divide_up(piece.blocks.size(), tile_.rows), {columns, across}};
  }

 private:
  [[nodiscard]] std::optional<kernel> write() const {
    const kernel_tuning& tuned = steps_->tuned().kernels;
    kernel_writer writer(tuned, width_, work_->checks_reads);
    const std::optional<typed_text> value = outputs_->write(writer, *work_);
    if (!value) return std::nullopt;
    const bool gathers = std::ranges::count(steps_->inputs(), operand_access::whole, &operand::use) != 0;
    writer.define_macro(
        "YOKE_ROOM",
        gathers ? fmt::format("YOKE_DETAIL_ROOM_FOR({}, {})", tuned.gather_groups, tuned.group_size) : "");
    if (rows_an_item_ != 0) writer.define_macro("YOKE_ROWS_AN_ITEM", std::to_string(rows_an_item_));
    if (turns_tiles_) writer.define_macro("YOKE_TURNED_COLUMNS", std::to_string(tile_.columns));
    return writer.build(value->value, value->type, map_kernel_text, "yoke_map");
  }

  const plan* steps_;
  const map_outputs* outputs_;
  const elementwise* work_;
  std::size_t width_;
  std::uint64_t rows_an_item_;  // 0 unless it goes in tiles
  bool turns_tiles_;
  extent tile_;
};

// A core's rows are grains, so that its vector loops begin at the same places however the pass is shared.
void run_in_a_line(plan& steps, const elementwise& work, const map_outputs& outputs) {
  const std::uint64_t size = work.loop->shape.size();
  const std::uint64_t grain = grain_for(steps.tuned(), size);
  const auto on_core = [loop = work.loop, outputs, grain](index_range part) {
    while (!part.empty()) {
      const std::uint64_t columns = std::min(grain - part.first % grain, part.size());
      const extent own{columns == grain ? part.size() / grain : 1, columns};
      std::array<strided_memory, most_outputs> room;
      for (strided_memory& each : outputs.on_host({}, room))
        each = {each.first + part.first * each.element_size, {0, 0, grain, 1}, each.element_size};
      loop->run({part.first, own, grain}, nullptr, room.data());
      part.first += own.size();
    }
  };
  const map_launch launch(steps, work, outputs, false);
  steps.execute({.code = &launch.code(),
                 .blocks = {{size, 1}},
                 .grain = grain,
                 .operands = outputs.after_inputs_of(steps),
                 .checks_reads = work.checks_reads,
                 .on_core = on_core,
                 .on_device = launch});
}

template <class Runner>
void run_tiles(Runner runner, const tensor_shape& shape, const map_cutting& cuts, const map_outputs& outputs,
               index_range blocks) {
  shape.for_each_box(cuts.blocks.elements_of(blocks), [&](const box& all) {
    for_each_tile(all, cuts.tile, [&](const box& own) {
      std::array<strided_memory, most_outputs> room;
      runner.run(own, outputs.on_host(own.corner, room));
    });
  });
}

void run_in_boxes(plan& steps, const elementwise& work, const map_outputs& outputs) {
  const tensor_shape& shape = work.loop->shape;
  const std::span<const operand> operands = outputs.after_inputs_of(steps);
  const map_cutting cuts(steps.tuned(), shape, operands);
  const auto on_core = [&](index_range blocks) {
    run_tiles(loop_runner(*work.loop), shape, cuts, outputs, blocks);
  };
  const map_launch launch(steps, work, outputs,
                          shape.rank > 1 && cuts.has_whole_lines() &&
                              shape.columns() >= map_group_tile.columns && goes_across(operands));
  steps.execute({.code = &launch.code(),
                 .blocks = cuts.blocks,
                 .grain = cuts.grain,
                 .operands = operands,
                 .checks_reads = work.checks_reads,
                 .on_core = on_core,
                 .on_device = launch,
                 .most_blocks_a_launch = divide_up(most_elements_a_launch, cuts.blocks.block.columns)});
}

// `launch` is a `stencil_launch` or a `stepped_launch`, which takes `count` of its `most_steps`.
void run_stencil(plan& steps, const elementwise& work, const map_outputs& outputs, const auto& launch,
                 std::uint64_t most_steps, std::same_as<std::uint64_t> auto... count) {
  const tensor_shape& shape = work.loop->shape;
  const map_cutting cuts(steps.tuned(), shape, steps.inputs(), most_steps);
  const auto on_core = [&](index_range blocks) {
    using runner = std::conditional_t<sizeof...(count) != 0, step_runner, loop_runner>;
    run_tiles(runner(*work.loop, count...), shape, cuts, outputs, blocks);
  };
  const auto on_device = [&](const launch_piece& piece) { return launch.shape_of(piece, count...); };
  steps.execute({.code = &steps.program_from(*work.programs, launch.variant(outputs),
                                             [&] { return launch.write(outputs); }),
                 .blocks = cuts.blocks,
                 .grain = cuts.grain,
                 .steps = most_steps,
                 .boxes = &shape,
                 .operands = outputs.after_inputs_of(steps, true),
                 .checks_reads = work.checks_reads,
                 .on_core = on_core,
                 .on_device = on_device,
                 .most_blocks_a_launch = divide_up(most_elements_a_launch, cuts.blocks.block.columns)});
}

}  // namespace

void run_elementwise(plan& steps, const elementwise& work, std::span<const array_view> places) {
  if (work.loop->shape.size() == 0) return;
  const map_outputs outputs(places);
  if (std::ranges::any_of(steps.inputs(), &operand::window)) {
    run_stencil(steps, work, outputs, stencil_launch(steps.tuned(), work, steps.inputs()), 1);
  } else if (work.loop->needs_coordinates || outputs.strided() != 0) {
    run_in_boxes(steps, work, outputs);
  } else {
    run_in_a_line(steps, work, outputs);
  }
}

void add_line_kernel(const plan& steps, const elementwise& work, std::vector<kernel>& needed) {
  const array_view target = array_view::fresh(work.loop->shape, work.value_size);
  const map_outputs outputs({&target, 1});
  if (const kernel* const code = map_launch(steps, work, outputs, false).code().device_code())
    needed.push_back(*code);
}

std::uint64_t repeats_in_a_pass(const plan& steps, const elementwise& work) {
  return stepped_launch(steps.tuned().kernels, work, steps.inputs()).most_steps();
}

// The earlier steps of a part read the other operands around it too.
void run_repeatedly(plan& steps, const elementwise& work, const array_view& place, std::uint64_t count) {
  operand_list inputs(steps.inputs().begin(), steps.inputs().end());
  read_with_halos(inputs);
  plan with_halos("times", std::move(inputs), steps.run());
  const stepped_launch launch(steps.tuned().kernels, work, with_halos.inputs());
  run_stencil(with_halos, work, map_outputs({&place, 1}), launch, launch.most_steps(), count);
}

void check_fixed_operands(std::span<const operand> others, const array_view& target) {
  if (is_read(target, others)) {
    throw argument_error(
        "times: the target is also a further operand, which would keep its first values; read it as p(0) "
        "instead");
  }
}

}  // namespace yoke::detail
