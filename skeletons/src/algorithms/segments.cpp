// The plan of a segmented reduction. Its blocks are even stretches of the elements, however long the segments
// are.
//
// A first pass folds each block's *tail*: what it has of the segment that goes on after it. The second then
// folds the segments that end in each block, and for the first of them takes in the tails before. So each
// element is read once.
#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <utility>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/skeletons/algorithms/detail/segment_fold.hpp>
#include <yoke/skeletons/algorithms/detail/source.hpp>

#include "algorithms/elements.hpp"
#include "data/reduce/associativity.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view segments_text =
#include "segments.cl.inc"
    ;

// These decide the order of combining, so they are not tuned.
constexpr std::uint64_t longest_tile = 2048;
constexpr std::uint64_t tile_bytes = 16 << 10;
constexpr std::uint64_t most_segment_blocks = 4096;

constexpr std::size_t largest_on_a_device = 8000;  // in bytes: a group's memory must hold four sums
constexpr std::size_t pieces_a_call = 512;
constexpr std::uint64_t segments_variant = 1;  // the reductions' own begin with 0

class segment_plan : immovable {
 public:
  segment_plan(plan& steps, const folding& fold, function_ref<void(const segment_pieces&)> fold_pieces,
               const array_view& offsets, std::uint64_t end, const array_view& totals)
      : steps_(&steps),
        fold_(&fold),
        fold_pieces_(fold_pieces),
        offsets_(&offsets),
        end_(end),
        totals_(&totals),
        rows_(totals.shape.size()),
        tile_(std::bit_floor(std::clamp<std::uint64_t>(tile_bytes / fold.facts.size, 1, longest_tile))),
        blocks_{{1, fold.facts.shape.size()},
                {1, round_up(divide_up(fold.facts.shape.size(), most_segment_blocks), tile_)}},
        tails_(fresh_line(blocks_.count(), fold.facts.size)) {}

  void run() const {
    if (blocks_.count() > 1) run_pass(true);
    run_pass(false);
  }

 private:
  [[nodiscard]] std::uint64_t block() const noexcept { return blocks_.block.columns; }

  // The first row that does not end before that block. A pass that one device does whole asks only for the
  // first and the last, so the offsets stay there.
  [[nodiscard]] std::uint64_t row_at(std::uint64_t number) const {
    if (number == 0) return 0;
    if (number == blocks_.count() || end_ <= number * block()) return rows_;
    std::call_once(are_on_host_, [&] { offsets_->data->fetch(steps_->run(), nullptr, offsets_->range()); });
    return position_list(*offsets_).lower_bound({1, rows_}, number * block() + 1) - 1;
  }

  // Stores where the rows end within the tile, up to the first that goes on beyond it. Returns their number,
  // and whether the last is such a one.
  [[nodiscard]] std::pair<std::size_t, bool> cut_tile(index_range rows, std::uint64_t last_end,
                                                      std::uint64_t tile_end, std::uint64_t tile,
                                                      std::span<std::uint32_t> cuts) const {
    const position_list offsets(*offsets_);
    const std::size_t most = std::min<std::uint64_t>(cuts.size() - 1, rows.size());
    std::size_t count = 0;
    std::uint64_t end = 0;
    while (end <= tile_end && count < most) {
      end = ++count < rows.size() ? offsets[rows.first + count] : last_end;
      cuts[count] = static_cast<std::uint32_t>(std::min(end, tile_end) - tile);
    }
    return {count, end > tile_end};
  }

  // Folds the rows' elements in that range. The first row's total so far is `before`, or null.
  void fold_rows(index_range rows, index_range elements, const void* before, const void* start,
                 std::byte* totals, std::byte* room) const {
    const std::size_t size = fold_->facts.size;
    const auto* const stored = static_cast<const std::byte*>(fold_->elements());
    std::array<std::uint32_t, pieces_a_call + 1> cuts;
    for (std::uint64_t tile = elements.first / tile_ * tile_; !rows.empty(); tile += tile_) {
      const index_range own{std::max(elements.first, tile), std::min(elements.last, tile + tile_)};
      if (stored == nullptr && !own.empty())
        fold_->facts.loop->evaluate(room + (own.first - tile) * size, size, own);
      cuts[0] = static_cast<std::uint32_t>(own.first - tile);
      while (!rows.empty()) {
        const auto [count, goes_on] = cut_tile(rows, elements.last, own.last, tile, cuts);
        fold_pieces_({stored != nullptr ? stored + tile * size : room, std::span(cuts).first(count + 1),
                      before, start, totals});
        const bool has_total =
            start != nullptr || cuts[count] != cuts[count - 1] || (count == 1 && before != nullptr);
        const std::size_t done = goes_on ? count - 1 : count;
        rows.first += done;
        totals += done * size;
        before = !goes_on ? start : has_total ? totals : nullptr;
        if (goes_on) break;
        cuts[0] = cuts[count];
      }
    }
  }

  void fold_tail(std::uint64_t number, std::byte* room) const {
    const std::uint64_t row = row_at(number + 1);
    if (row == rows_) return;
    const index_range own{std::max(position_list(*offsets_)[row], number * block()), (number + 1) * block()};
    if (!own.empty()) fold_rows({row, row + 1}, own, nullptr, nullptr, host_address(tails_, number), room);
  }

  void fold_block(std::uint64_t number, std::byte* room) const {
    const index_range rows{row_at(number), row_at(number + 1)};
    if (rows.empty()) return;
    const position_list offsets(*offsets_);
    std::byte* const totals = host_address(*totals_, rows.first);
    const void* before = fold_->facts.start;
    for (std::uint64_t earlier = offsets[rows.first] / block(); earlier < number;
         ++earlier, before = totals) {
      const std::array<std::uint32_t, 2> one{0, 1};
      fold_pieces_({host_address(tails_, earlier), one, before, nullptr, totals});
    }
    fold_rows(
        rows,
        {std::max(offsets[rows.first], number * block()), rows.last < rows_ ? offsets[rows.last] : end_},
        before, fold_->facts.start, totals, room);
  }

  [[nodiscard]] std::optional<kernel> write(bool is_tail) const {
    const fold_facts& sums = fold_->facts;
    if (!sums.is_portable || sums.size > largest_on_a_device) return std::nullopt;
    const kernel_tuning& tuned = steps_->tuned().kernels;
    const bool is_small = sums.size <= widest_load;
    const std::size_t width = is_small ? pack_width(tuned, steps_->inputs(), sums.size) : 1;
    const std::size_t group_size = std::min(tuned.segment_group_size, tuned.group_size);
    kernel_writer writer(tuned, width, sums.checks_reads);
    writer.set_group_size(group_size);
    const std::string element = fold_->write_element(writer);
    writer.define_macro("YOKE_START", writer.value(fold_->type()));
    writer.define_macro("YOKE_OFFSETS", writer.ranged_input(opaque_type(offsets_->data->element_size())));
    writer.define_macro("YOKE_TOTALS", writer.output(fold_->type()));
    if (!is_tail) writer.define_macro("YOKE_TAILS", writer.table(fold_->type()));
    writer.define_macro("YOKE_COMBINE(a, b)", fold_->write_operation(writer));
    writer.define_macro("YOKE_FOLDS", is_small ? "8" : "1");
    writer.define_constant("yoke_groups", sums.size <= sizeof(float) ? 12 : 1);
    const std::uint64_t an_item = tile_ / group_size;
    writer.define_constant("yoke_loads", is_small && an_item <= 32 ? an_item / width : 0);
    writer.define_constant("yoke_tile", tile_);
    writer.define_constant("yoke_is_tail", is_tail ? 1 : 0);
    return writer.build(element, fold_->type(), segments_text, "yoke_segments");
  }

  void run_pass(bool is_tail) const {
    const fold_facts& sums = fold_->facts;
    const auto rows_of_blocks = [&](index_range part) {
      return index_range{row_at(part.first), row_at(part.last)};
    };
    const auto offsets_of_blocks = [&](index_range part) {
      return index_range{row_at(part.first), row_at(part.last) + 1};
    };
    const block_ranges own_rows = rows_of_blocks;
    const block_ranges own_offsets = offsets_of_blocks;
    const std::vector<std::byte> start = bytes_of_start(sums);
    const std::array more{
        operand{.value = start},
        operand{.use = operand_access::by_element,
                .array = offsets_,
                .ranges = &own_offsets,
                .may_stay_on_host = true},
        is_tail ? operand{operand_access::combined, &tails_}
                : operand{.use = operand_access::written, .array = totals_, .ranges = &own_rows},
        operand{operand_access::whole, &tails_}};
    const auto on_core = [&](index_range part) {
      const std::shared_ptr<void> room = room_for(tile_, sums.size);
      for (const std::uint64_t number : part)
        (this->*(is_tail ? &segment_plan::fold_tail : &segment_plan::fold_block))(
            number, static_cast<std::byte*>(room.get()));
    };
    const auto on_device = [&](const launch_piece& piece) {
      const index_range rows = rows_of_blocks(piece.blocks);
      return launch_shape{
          piece.blocks.size(),
          {block(), rows_, end_, rows.first, rows.last, !is_tail && sums.start != nullptr ? 1U : 0U}};
    };
    steps_->execute({.code = &steps_->program_from(
                         sums.cache->programs,
                         {segments_variant, is_tail, sums.checks_reads, offsets_->data->element_size()},
                         [&] { return write(is_tail); }),
                     .blocks = blocks_,
                     .operands = steps_->inputs_and(std::span(more).first(is_tail ? 3 : 4)),
                     .checks_reads = sums.checks_reads,
                     .on_core = on_core,
                     .on_device = on_device});
  }

  plan* steps_;
  const folding* fold_;
  function_ref<void(const segment_pieces&)> fold_pieces_;
  const array_view* offsets_;
  std::uint64_t end_;
  const array_view* totals_;
  std::uint64_t rows_;
  std::uint64_t tile_;
  blocking blocks_;
  array_view tails_;
  mutable std::once_flag are_on_host_;
};

}  // namespace

void fold_segments(std::string_view name, operand_list inputs, const folding& fold,
                   function_ref<void(const segment_pieces&)> fold_pieces, const array_view& offsets,
                   std::uint64_t end, const array_view& totals) {
  plan steps(name, std::move(inputs));
  totals.data->begin_access(name, totals.range(), access::overwrite);
  if (totals.shape.size() == 0) return;
  if (fold.facts.shape.size() == 0) {
    totals.fill(steps.run(), array_view::fresh({}, fold.facts.size, bytes_of_start(fold.facts)));
    return;
  }
  check_associative(steps, fold, {.length = fold.facts.shape.size()});
  const array_view place =
      is_read(totals, steps.inputs()) || totals.overlaps(offsets) ? totals.successor(totals.shape) : totals;
  segment_plan(steps, fold, fold_pieces, offsets, end, place).run();
  steps.deliver(place, totals);
}

}  // namespace yoke::detail
