// Without MPI, every process is alone.
#include "football/season/simulate.hpp"

namespace yoke::apps::football {

bool is_helping_rank() { return false; }

spread_tally simulate_on_all_ranks(const season_plan& plan, const run_options& options) {
  return simulate(plan, options);
}

void play_for_the_first_rank(std::size_t /*threads*/) {}

}  // namespace yoke::apps::football
