// What measuring and learning cost when nothing is recorded: the same work with them and without.
#include <atomic>
#include <memory>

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

trial chains(bool is_profiled) {
  const index_range all{0, 400'000 * detail::core_count()};
  const auto total = std::make_shared<std::atomic<std::uint32_t>>();
  const auto profiled = [=] {
    *total = run(hyb_cluster(chain_total).reduce(std::plus()), std::array{all}).front();
  };
  const auto bare = [=] {
    *total = 0;
    tbb::parallel_for(tbb::blocked_range(all.first, all.last),
                      [&](const auto& part) { *total += chain_total({part.begin(), part.end()}); });
  };
  return {is_profiled ? std::function<void()>(profiled) : bare, [=] { return 1.0 + *total; }};
}

}  // namespace

std::vector<target> add_profiling_costs() {
  add_contest("profiling",
              {{"yoke", "cpu", [] { return chains(true); }}, {"bare", "cpu", [] { return chains(false); }}},
              1e-12);
  return {{"a hyb_cluster that times its parts, against a bare parallel_for",
           "profiling/yoke",
           {"profiling/bare"},
           target::sense::at_least,
           0.99}};
}

}  // namespace yoke::bench
