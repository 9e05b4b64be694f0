// What measuring and learning cost when nothing is recorded: the same work with them and without.
#include <atomic>
#include <stdexcept>
#include <vector>

#include <oneapi/tbb/parallel_for.h>

#include "busy_work.hpp"
#include "contest.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

[[gnu::noinline]] std::uint32_t chain_total(index_range part) {
  std::uint32_t total = 0;
  for (const std::uint64_t i : part) total += many_steps(static_cast<std::uint32_t>(i), 8);
  return total;
}

double speed_against_bare_loop() {
  const on scope("cpu");
  const index_range all{0, 600'000 * detail::core_count()};
  std::uint32_t profiled_total = 0;
  std::atomic<std::uint32_t> bare_total = 0;
  const auto profiled = [&] {
    profiled_total += run(hyb_cluster(chain_total).reduce(std::plus()), std::array{all}).front();
  };
  const auto bare = [&] {
    tbb::parallel_for(tbb::blocked_range(all.first, all.last),
                      [&](const auto& part) { bare_total += chain_total({part.begin(), part.end()}); });
  };
  const double ratio = median_ratio_of(bare, profiled, 9);
  if (profiled_total != bare_total) throw std::runtime_error("profiling: the totals differ\n");
  return ratio;
}

}  // namespace

std::vector<target> add_profiling_costs() {
  add_measurement("profiling", speed_against_bare_loop);
  return {{"a hyb_cluster that times its parts, against a bare parallel_for",
           "profiling",
           {},
           target::sense::at_least,
           0.99}};
}

}  // namespace yoke::bench
