// Seasons on a core: many at once, one in each lane of the vector instructions.
#include <algorithm>

#include "football/season/sides.hpp"

namespace yoke::apps::football {
namespace {

// Enough that a fixture's table, once in the nearest cache, is used many times.
constexpr std::size_t cpu_lanes = 256;

struct alignas(64) lane_words : std::array<std::uint32_t, cpu_lanes> {};

template <bool HeadToHead>
class season_lanes {
 public:
  season_lanes(const season_plan& plan, std::uint64_t seed) : plan_(&plan), seed_(seed) {}

  tally play(index_range runs) {
    tally sum = tally::of_no_runs(plan_->teams());
    alignas(lane_words) std::array<std::uint32_t, fixtures_a_block * cpu_lanes> words{};
    for (std::uint64_t first = runs.first; first < runs.last; first += cpu_lanes) {
      for (std::size_t team = 0; team < sum.teams; ++team) table_[team].fill(plan_->standings[team]);
      for (std::uint32_t fixture = 0; fixture < plan_->shape.fixtures; ++fixture) {
        if (fixture % fixtures_a_block == 0) rng_fill(seed_, first, fixture / fixtures_a_block, words);
        play_fixture(fixture, &words[fixture % fixtures_a_block * cpu_lanes]);
      }
      for (lane_words& each : mutual_) each.fill(plan_->shape.no_record);
      for (std::size_t home = 0; home < mutual_.size(); ++home) {
        for (std::size_t away = 0; away < mutual_.size(); ++away) meet_again(home, away);
      }
      for (std::uint32_t team = 0; team < sum.teams; ++team)
        rank(team, {first, std::min(first + cpu_lanes, runs.last)}, sum.row(team));
    }
    return sum;
  }

 private:
  void play_fixture(std::size_t fixture, const std::uint32_t* words) {
    const season_shape shape = plan_->shape;
    const std::uint64_t* columns = &plan_->columns[fixture << shape.column_bits];
    lane_words outcomes;
    for (std::size_t lane = 0; lane < cpu_lanes; ++lane)
      outcomes[lane] = outcome_of(columns[column_of(words[lane], shape.column_bits)], words[lane]);
    if (HeadToHead) std::ranges::copy(outcomes, outcomes_[fixture].begin());
    lane_words& home = table_[plan_->sides[fixture] & 0xFFFFU];
    lane_words& away = table_[plan_->sides[fixture] >> 16];
#pragma omp simd
    for (std::size_t lane = 0; lane < cpu_lanes; ++lane) {
      home[lane] += home_gain(outcomes[lane], shape);
      away[lane] += away_gain(outcomes[lane], shape);
    }
  }

  // Enters a pair in the mutual records of those lanes in which it has ended level.
  void meet_again(std::size_t home, std::size_t away) {
    const season_shape shape = plan_->shape;
    const pair_record pair = plan_->pairs[home * plan_->teams() + away];
    std::uint32_t* at_home = mutual_[home].data();
    std::uint32_t* at_away = mutual_[away].data();
    lane_words mask;
    for (std::size_t lane = 0; lane < cpu_lanes; ++lane)
      mask[lane] = are_level(table_[home][lane], table_[away][lane], shape) ? ~0U : 0;
    for (std::size_t lane = 0; lane < cpu_lanes; ++lane) at_home[lane] += mask[lane] & pair.gain;
    for (const auto& outcomes : std::span(outcomes_).subspan(pair.first, pair.last - pair.first)) {
#pragma omp simd
      for (std::size_t lane = 0; lane < cpu_lanes; ++lane) {
        at_home[lane] += mask[lane] & mutual_gain(home_gain(outcomes[lane], shape), shape);
        at_away[lane] += mask[lane] & mutual_gain(away_gain(outcomes[lane], shape), shape);
      }
    }
  }

  [[nodiscard]] std::uint32_t mutual(std::size_t team, std::size_t lane) const {
    return HeadToHead ? mutual_[team][lane] : 0;
  }

  [[nodiscard]] std::uint32_t lots_lost(std::uint32_t team, std::size_t lane, std::uint64_t run) const {
    const std::uint64_t own = lot_of(seed_, run, team);
    std::uint32_t lost = 0;
    for (std::uint32_t other = 0; other < plan_->teams(); ++other) {
      if (table_[other][lane] != table_[team][lane] || mutual(other, lane) != mutual(team, lane)) continue;
      if (lot_of(seed_, run, other) > own) ++lost;
    }
    return lost;
  }

  // Adds the team's finishes in `runs`, which are in the first lanes.
  void rank(std::uint32_t team, index_range runs, std::span<std::uint64_t> row) const {
    const season_shape shape = plan_->shape;
    const lane_words own = table_[team];
    lane_words above{};
    lane_words level{};
    for (std::size_t other = 0; other < plan_->teams(); ++other) {
      for (std::size_t lane = 0; lane < cpu_lanes; ++lane) {
        above[lane] += static_cast<std::uint32_t>(
            is_ahead(table_[other][lane], mutual(other, lane), own[lane], mutual(team, lane), shape));
        level[lane] += static_cast<std::uint32_t>(table_[other][lane] == own[lane]);
      }
    }
    std::uint64_t points = 0;
    for (std::size_t lane = 0; lane < runs.size(); ++lane) {
      row[above[lane] + (level[lane] > 1 ? lots_lost(team, lane, runs.first + lane) : 0)] += 1;
      points += own[lane] >> shape.point_shift;
    }
    row.back() += points;
  }

  const season_plan* plan_;
  std::uint64_t seed_;
  std::vector<lane_words> table_{plan_->teams() + 1};
  std::vector<lane_words> mutual_{HeadToHead ? plan_->teams() : 0};
  std::vector<std::array<std::uint16_t, cpu_lanes>> outcomes_{HeadToHead ? plan_->sides.size() : 0};
};

}  // namespace

tally cpu_side::operator()(index_range runs) const {
  const auto play = [&](auto lanes) { return vectorized([&] { return lanes.play(runs); })(); };
  if (plan->shape.is_head_to_head != 0) return play(season_lanes<true>(*plan, seed));
  return play(season_lanes<false>(*plan, seed));
}

}  // namespace yoke::apps::football
