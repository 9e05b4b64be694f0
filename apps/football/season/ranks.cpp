// The hybrid cluster inside a remote farm. Rank 0 sends its plan, so that all play the very same season.
#include <algorithm>
#include <atomic>
#include <ranges>

#include <yoke/mpi.hpp>

#include "common/progress.hpp"
#include "football/season/sides.hpp"
#include "football/season/simulate.hpp"

// NOLINTBEGIN(misc-use-anonymous-namespace): for ADL
namespace yoke {
static void serialize(auto& archive, device_usage& own) {
  archive(own.name, own.items, own.parts, own.seconds, own.worker_seconds);
}
}  // namespace yoke

namespace yoke::apps::football {

static void serialize(auto& archive, pair_record& own) { archive(own.gain, own.first, own.last); }
static void serialize(auto& archive, tally& own) { archive(own.teams, own.counts); }
static void serialize(auto& archive, season_plan& own) {
  archive(cereal::binary_data(&own.shape, sizeof own.shape), own.most_points, own.standings, own.sides,
          own.columns, own.pairs);
}
// NOLINTEND(misc-use-anonymous-namespace)

namespace {

// A share's tally, its rank, and that rank's devices in the whole run so far.
using rank_tally = std::tuple<tally, std::size_t, std::vector<device_usage>>;

std::uint64_t runs_of(const std::vector<device_usage>& devices) {
  std::uint64_t all = 0;
  for (const device_usage& each : devices) all += each.items;
  return all;
}

// Only rank 0's plan, runs and seed count.
spread_tally play_shares(season_plan plan, run_options options) {
  mpi::broadcast(plan);
  mpi::broadcast(options.runs);
  mpi::broadcast(options.seed);
  profile usage;
  const auto sign = [&](tally sum) { return rank_tally{std::move(sum), mpi::rank(), usage.devices()}; };
  // Many shares for each rank, since one with a GPU may be a hundred times as fast as one without.
  const auto size = std::clamp<std::uint64_t>(options.runs / (128 * mpi::size()), 1 << 12, 1 << 24);
  const std::uint64_t shares = (options.runs + size - 1) / size;
  const auto share_at = [&](std::uint64_t i) {
    return index_range{i * size, std::min(i * size + size, options.runs)};
  };

  std::atomic<double> done = 0;
  std::optional<progress_line> progress;
  if (!is_helping_rank())
    progress.emplace("playing seasons", [&] { return done / static_cast<double>(shares); });
  spread_tally all{tally::of_no_runs(plan.teams()), usage_by_rank(mpi::size())};
  const auto add = [&](const rank_tally& own) {
    const auto& [sum, rank, devices] = own;
    all.sum = std::move(all.sum) + sum;
    done += 1;
    if (runs_of(devices) > runs_of(all.devices[rank])) all.devices[rank] = devices;
  };
  run(remote_farm(pipe(hybrid_seasons(plan, options.seed, usage), sign)).backlog(2),
      std::views::iota(std::uint64_t{0}, shares) | std::views::transform(share_at), add,
      {.threads = options.threads});
  for (device_usage& each : all.devices | std::views::join)
    each.share = static_cast<double>(each.items) / static_cast<double>(options.runs);
  return all;
}

}  // namespace

bool is_helping_rank() { return mpi::rank() != 0; }

spread_tally simulate_on_all_ranks(const season_plan& plan, const run_options& options) {
  return mpi::size() == 1 ? simulate(plan, options) : play_shares(plan, options);
}

void play_for_the_first_rank(std::size_t threads) try {
  play_shares({}, {.threads = threads});
} catch (const remote_error&) {  // NOLINT(bugprone-empty-catch): the first rank says why
}

}  // namespace yoke::apps::football
