// Sizing and launching the season kernel.
#include <algorithm>
#include <bit>

#include "football/season/sides.hpp"

namespace yoke::apps::football {
namespace {

constexpr std::string_view kernel_text =
#include "play_seasons.cl.inc"
    ;

// Together within the 32 KiB of local memory that every OpenCL device has.
constexpr std::size_t local_words_for_tables = 5120;
constexpr std::size_t local_words_for_counts = 2048;
constexpr std::size_t most_lanes = 128;

std::size_t cells_of(const season_plan& plan) { return plan.teams() * (plan.teams() + 1); }
std::size_t lane_size(const season_plan& plan) { return plan.teams() * (1 + plan.shape.is_head_to_head) + 1; }

}  // namespace

gpu_side::gpu_side(const season_plan& plan, std::uint64_t seed)
    : plan_(&plan),
      seed_(seed),
      lanes_(std::min(most_lanes, std::bit_floor(local_words_for_tables / lane_size(plan)))),
      kernel_(
          kernel_text, "play_seasons",
          {{"teams", static_cast<int>(plan.teams())},
           {"lanes", static_cast<int>(lanes_)},
           {"local_cells", static_cast<int>(cells_of(plan) <= local_words_for_counts ? cells_of(plan) : 0)},
           {"head_to_head", static_cast<int>(plan.shape.is_head_to_head)}}),
      columns_(plan.columns),
      sides_(plan.sides),
      standings_(plan.standings),
      pairs_(plan.pairs) {}

tally gpu_side::operator()(index_range runs) const {
  const std::size_t size = std::min(lanes_, kernel_.max_group_size());

  // The device counts in 32 bits, which a team's points over one launch must fit.
  const std::uint64_t most_runs = UINT32_MAX / (plan_->most_points + 1);
  tally sum = tally::of_no_runs(plan_->teams());
  for (std::uint64_t first = runs.first; first < runs.last; first += most_runs) {
    const std::uint64_t count = std::min(most_runs, runs.last - first);
    std::vector<std::uint32_t> totals(sum.counts.size());
    kernel_({.groups = (count + size - 1) / size, .group_size = size}, in(columns_), in(sides_),
            in(standings_), in(pairs_), plan_->shape, seed_, first, count, inout(totals));
    std::ranges::transform(sum.counts, totals, sum.counts.begin(), std::plus());
  }
  return sum;
}

}  // namespace yoke::apps::football
