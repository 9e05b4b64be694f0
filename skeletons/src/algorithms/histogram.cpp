// The plan of a histogram: a row of counters for each of a few blocks, and then the columns' sums.
#include <algorithm>
#include <bit>
#include <functional>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>
#include <yoke/skeletons/algorithms/histogram.hpp>

#include "algorithms/eight.hpp"
#include "algorithms/elements.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view histogram_text =
#include "histogram.cl.inc"
    ;

constexpr std::uint64_t most_rows = 64;
constexpr std::uint64_t longest_counted_block = std::uint64_t{1} << 31;  // so that a counter has 32 bits
constexpr std::uint64_t few_bins = 1024;
constexpr std::uint64_t copies_of_few_bins = 4;

// Equal neighbours would each wait for the one before, so they take turns at several copies of a few bins.
template <class Bin>
void count_on_core(const element_source& source, index_range left, std::uint64_t limit,
                   std::span<std::uint32_t> row) {
  constexpr std::uint64_t chunk = 4096;
  const std::uint64_t outside = row.size() - 1;
  const std::uint64_t pitch = outside <= few_bins ? row.size() : 0;
  std::vector<std::uint32_t> copies(copies_of_few_bins * pitch);
  std::uint32_t* const counters = pitch != 0 ? copies.data() : row.data();
  alignas(64) std::array<Bin, chunk> room;
  for (; !left.empty(); left.first += chunk) {
    const std::uint64_t count = std::min(chunk, left.size());
    const auto* const bins =
        static_cast<const Bin*>(source.elements({left.first, left.first + count}, room.data()));
    const auto count_one = [=](std::uint64_t i, std::uint64_t copy) {
      ++(counters + copy * pitch)[bins[i] < limit ? bins[i] : outside];
    };
    std::uint64_t i = 0;
    for (; i + copies_of_few_bins <= count; i += copies_of_few_bins) {
      for (std::uint64_t copy = 0; copy < copies_of_few_bins; ++copy) count_one(i + copy, copy);
    }
    for (; i < count; ++i) count_one(i, 0);
  }
  for (auto copy = copies.begin(); copy != copies.end(); copy += std::ssize(row))
    std::ranges::transform(row, std::span(copy, row.size()), row.begin(), std::plus());
}

// A reduction takes many rows in one piece, and a map streams whatever their length.
vector<std::uint64_t> sum_of(const matrix<std::uint32_t>& rows) {
  vector<std::uint64_t> sums;
  try {
    if (rows.rows() > 1) return reduce_columns(rows, std::uint64_t{0}, plus);
  } catch (const out_of_memory& failure) {
    log_debug(failure.what());
  }
  sums = rows.view(0, all) * std::uint64_t{1};
  for (std::size_t row = 1; row < rows.rows(); ++row) sums += rows.view(row, all);
  return sums;
}

// Few sizes of group memory, so that there are few kernels. 0 if the counters do not fit.
std::uint64_t shared_counters_for(const kernel_tuning& tuned, std::uint64_t bins) {
  const std::uint64_t most = tuned.group_memory / sizeof(std::uint32_t) * 3 / 4;
  return bins >= most ? 0 : bins <= few_bins ? std::min(few_bins + 1, most) : most;
}

std::optional<kernel> write_histogram(const kernel_tuning& tuned, const element_source& source,
                                      std::uint64_t shared_counters) {
  if (!source.is_portable) return std::nullopt;
  eight_writer writer(tuned, source);
  writer.define_macro("YOKE_COUNTERS", writer.output(stored_type_of<std::uint32_t>()));
  if (shared_counters != 0) writer.define_macro("YOKE_SHARED_COUNTERS", std::to_string(shared_counters));
  return writer.build_around(histogram_text, "yoke_histogram");
}

}  // namespace

std::optional<vector<std::uint64_t>> count_bins(const element_source& source, scalar_type type,
                                                std::uint64_t bins) {
  plan steps("histogram", source.operands);
  check_countable("histogram", tensor_shape::of({bins}), sizeof(std::uint64_t));
  if (source.size == 0) return vector<std::uint64_t>(bins);
  const tuning& tuned = steps.tuned();
  const bool is_signed = type.kind == scalar_type::family::signed_integer;
  const std::uint64_t greatest = UINT64_MAX >> (64 - 8 * type.bytes + (is_signed ? 1 : 0));
  const std::uint64_t limit = bins > greatest ? greatest + 1 : bins;

  const std::uint64_t block = std::bit_ceil(
      std::min(std::max({source.size / most_rows, 2 * bins, 8 * tuned.usual_block}), longest_counted_block));
  const blocking blocks{{1, source.size}, {1, block}};
  const matrix<std::uint32_t> rows(blocks.count(), bins + 1);
  const auto rows_of_blocks = [&](index_range part) {
    return index_range{part.first * (bins + 1), part.last * (bins + 1)};
  };
  const block_ranges own_rows = rows_of_blocks;
  const auto on_core = [&](index_range part) {
    for (const std::uint64_t number : part) {
      with_unsigned(type.bytes, [&]<class Bin>(Bin /*zero*/) {
        count_on_core<Bin>(source, blocks.elements_of({number, number + 1}), limit,
                           {host_elements<std::uint32_t>(rows.as_view()) + number * (bins + 1), bins + 1});
      });
    }
  };
  const std::uint64_t shared_counters = shared_counters_for(tuned.kernels, bins);
  const auto on_device = [&](const launch_piece& piece) {
    const std::uint64_t span =
        std::min(block, std::bit_ceil(std::max({source.size / (2 * tuned.most_blocks), 4 * shared_counters,
                                                tuned.usual_block})));
    return launch_shape{divide_up(piece.elements.size(), span), {source.size, block, span, bins}};
  };
  steps.execute(
      {.code = &steps.program_from(*source.programs, {+counting_pass, source.checks_reads, shared_counters},
                                   [&] { return write_histogram(tuned.kernels, source, shared_counters); }),
       .blocks = blocks,
       .operands = steps.inputs_and({{.use = operand_access::written,
                                      .array = &rows.as_view(),
                                      .ranges = &own_rows,
                                      .before = prior::zeros,
                                      .may_stay_on_host = true}}),
       .checks_reads = source.checks_reads,
       .on_core = on_core,
       .on_device = on_device});

  vector<std::uint64_t> counts = sum_of(rows);
  if ((is_signed || bins <= greatest) && counts.get(bins) != 0) return std::nullopt;
  counts.resize(bins);
  return counts;
}

}  // namespace yoke::detail
