// A hybrid cluster over the runs of a batch of matches, so that even one match can be shared.
#include <algorithm>
#include <ranges>

#include <yoke/yoke.hpp>

#include "common/progress.hpp"
#include "football/match/match.hpp"
#include "football/season/plan.hpp"

namespace yoke::apps::football {

// clang-format off

YOKE_CONST(runs_a_block, 4U);

YOKE_STRUCT(batch_shape, uint64_t seed; uint64_t runs; uint64_t first_match; uint32_t column_bits;);

YOKE_DEF(sum_of_replays, (replay_totals a, replay_totals b) {
  const replay_totals sum = {a.home_wins + b.home_wins, a.draws + b.draws,
                             a.home_goals + b.home_goals, a.away_goals + b.away_goals};
  return sum;
});

/// The runs of one block of random words, which is counted from `first_block`.
YOKE_DEF(play_block, (uint64_t row, uint64_t block, uint64_t first_block, batch_shape shape,
                      yoke::array<uint64_t> columns) {
  const rng_block words = rng_at(shape.seed, shape.first_match + row, first_block + block);
  replay_totals sum = {0, 0, 0, 0};
  for (uint32_t turn = 0; turn < runs_a_block; ++turn) {
    const uint32_t word = word_in(words, turn);
    const uint64_t column = columns.unchecked((row << shape.column_bits) + column_of(word, shape.column_bits));
    const bool counts = (first_block + block) * runs_a_block + turn < shape.runs;
    const uint32_t outcome = counts ? outcome_of(column, word) : 0;
    sum.home_wins += (uint64_t)(outcome >> 2 * goal_bits == 3);
    sum.draws += (uint64_t)(outcome >> 2 * goal_bits == 1);
    sum.home_goals += outcome & goal_mask;
    sum.away_goals += (outcome >> goal_bits) & goal_mask;
  }
  return sum;
});

// clang-format on

namespace {

constexpr std::size_t matches_a_batch = 512;  // so that their alias tables take little memory

struct match_batch {
  batch_shape shape;
  std::size_t matches = 0;
  vector<std::uint64_t> columns;
};

std::vector<replay_totals> play_blocks(const match_batch& batch, index_range blocks) {
  const auto played =
      map(play_block, indices(batch.matches, blocks.size()), blocks.first, batch.shape, whole(batch.columns));
  const vector<replay_totals> totals = reduce_rows(played, replay_totals{}, associative(sum_of_replays));
  const auto on_host = totals.read();
  return {on_host.begin(), on_host.end()};
}

std::vector<replay_totals> added_up(std::vector<replay_totals> sum, const std::vector<replay_totals>& more) {
  std::ranges::transform(sum, more, sum.begin(), sum_of_replays);
  return sum;
}

}  // namespace

std::vector<replay_totals> replay(std::span<const pairing> matches, const ratings& strengths,
                                  const run_options& options, profile& usage) {
  const std::size_t batches = (matches.size() + matches_a_batch - 1) / matches_a_batch;
  const std::uint64_t blocks = (options.runs + runs_a_block - 1) / runs_a_block;
  const progress_line progress("playing matches", [&] {
    return static_cast<double>(usage.items()) / static_cast<double>(batches * blocks);
  });
  const auto plan = [&](std::size_t batch) {
    const std::size_t first = batch * matches_a_batch;
    const std::span own = matches.subspan(first, std::min(matches_a_batch, matches.size() - first));
    const auto [column_bits, columns, highest] = alias_tables_of(own, strengths);
    return match_batch{
        {options.seed, options.runs, first, column_bits}, own.size(), vector<uint64_t>(columns)};
  };
  const auto runs_in = [](const match_batch& own) {
    return static_cast<double>(own.matches * own.shape.runs);
  };
  const auto play = hyb_cluster(play_blocks)
                        .over([=](const match_batch& /*own*/) { return blocks; })
                        .weight(runs_in)
                        .reduce(added_up)
                        .retryable()
                        .record(usage)
                        .named("matches");
  std::vector<replay_totals> all;
  run(pipe(farm(plan).named("alias tables"), play), std::views::iota(std::size_t{0}, batches),
      [&](const std::vector<replay_totals>& own) { all.insert(all.end(), own.begin(), own.end()); },
      {.threads = options.threads});
  return all;
}

}  // namespace yoke::apps::football
