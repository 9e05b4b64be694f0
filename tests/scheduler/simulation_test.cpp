// The planner against the ideal, over seeded scenarios. `./dev simulate` gives docs/scheduling.md its tables.
#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <mutex>
#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/parallel_for.h>

#include <yoke/core/detail/environment.hpp>

#include "scheduler/simulator/program.hpp"
#include "scheduler/simulator/schedulers.hpp"

namespace yoke::simulator {
namespace {

// What docs/scheduling.md states of the ideal time over the planner's.
struct distribution {
  double fifth_percentile;
  double median;
};

// The ideal time over a scheduler's, in each decade of length.
class scores {
 public:
  void add(const scenario& task, double ratio) { add(task.length / 100, ratio); }

  /// The decades begin at a `length` of 1.
  void add(double length, double ratio) {
    by_decade_.at(std::min(static_cast<std::size_t>(std::log10(std::max(length, 1.0))), decades - 1))
        .push_back(ratio);
    all_.push_back(ratio);
  }

  // The 5th percentile of each decade and of all, and the median.
  void print(const char* name) const {
    fmt::print("| {} |", name);
    for (const std::vector<double>& each : by_decade_) fmt::print(" {:.2f} |", percentile(each, 5));
    fmt::print(" {:.3f} | {:.3f} |\n", percentile(all_, 5), percentile(all_, 50));
  }

  void expect_no_worse_than(const distribution& stated) const {
    expect_at_most(0.05, stated.fifth_percentile);
    expect_at_most(0.5, stated.median);
  }

 private:
  static constexpr std::size_t decades = 4;

  static double percentile(std::vector<double> ratios, std::size_t percent) {
    std::ranges::sort(ratios);
    return ratios.empty() ? NAN : ratios[ratios.size() * percent / 100];
  }

  // The number below a true quantile is binomial. Three standard deviations hold for any number of scenarios.
  void expect_at_most(double share, double quantile) const {
    const double expected = share * static_cast<double>(all_.size());
    EXPECT_LE(std::ranges::count_if(all_, [&](double ratio) { return ratio < quantile; }),
              expected + 3 * std::sqrt(expected * (1 - share)))
        << "of " << all_.size() << " scenarios are below " << quantile;
  }

  std::array<std::vector<double>, decades> by_decade_;
  std::vector<double> all_;
};

struct family {
  const char* name;
  shape kind;
  trouble added;
  std::uint64_t usual_count;  // fewer where each takes long
  distribution learnt;
  distribution cold;
};

void PrintTo(const family& own, std::ostream* out) { *out << own.name; }  // NOLINT(*-identifier-naming)

using simulated = ::testing::TestWithParam<family>;

TEST_P(simulated, runs_come_close_to_the_ideal) {
  const family& own = GetParam();
  const auto asked = detail::environment("YOKE_SCENARIOS");
  scores learnt;
  scores cold;
  scores single_cut;
  scores first_idle;
  std::mutex mutex;
  tbb::parallel_for(
      std::uint64_t{0}, asked ? std::uint64_t{std::stoull(*asked)} : own.usual_count,
      [&](std::uint64_t seed) {
        const scenario task = draw(seed, own.kind, own.added);
        const double ideal = ideal_seconds(task);
        std::feclearexcept(FE_ALL_EXCEPT);
        const result first = run_planner(task);
        const result second = run_planner(task, {.remembered = first.learnt});
        ASSERT_EQ(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0)
            << "a program's trap would go off with seed " << seed;
        const std::array baselines{asked ? run_single_cut(task) : 1, asked ? run_first_idle(task) : 1};
        const std::scoped_lock lock(mutex);
        EXPECT_TRUE(std::isfinite(first.seconds + second.seconds)) << "it stalled with seed " << seed;
        cold.add(task, ideal / first.seconds);
        learnt.add(task, ideal / second.seconds);
        single_cut.add(task, ideal / baselines[0]);
        first_idle.add(task, ideal / baselines[1]);
      });
  learnt.expect_no_worse_than(own.learnt);
  cold.expect_no_worse_than(own.cold);
  if (!asked) return;
  learnt.print("learnt");
  cold.print("cold");
  single_cut.print("a single cut");
  first_idle.print("the first idle worker");
}

constexpr std::array families{
    family{"cluster", shape::cluster, trouble::none, 1000, {0.94, 0.98}, {0.92, 0.98}},
    family{"irregular_cluster", shape::cluster, trouble::irregular, 200, {0.85, 0.98}, {0.84, 0.98}},
    family{"slowing_cluster", shape::cluster, trouble::slow_down, 200, {0.91, 0.98}, {0.88, 0.98}},
    family{"farm", shape::farm, trouble::none, 100, {0.94, 0.98}, {0.93, 0.98}},
    family{"irregular_farm", shape::farm, trouble::irregular, 100, {0.83, 0.98}, {0.82, 0.97}},
    family{"slowing_farm", shape::farm, trouble::slow_down, 100, {0.92, 0.98}, {0.87, 0.97}},
    family{"coarse_farm", shape::coarse_farm, trouble::none, 100, {0.92, 0.98}, {0.34, 0.97}},
    family{"pipe", shape::pipe, trouble::none, 40, {0.84, 0.97}, {0.83, 0.96}},
    family{"irregular_pipe", shape::pipe, trouble::irregular, 40, {0.67, 0.96}, {0.71, 0.95}},
    family{"slowing_pipe", shape::pipe, trouble::slow_down, 40, {0.79, 0.96}, {0.76, 0.95}}};

INSTANTIATE_TEST_SUITE_P(in, simulated, ::testing::ValuesIn(families), ::testing::PrintToStringParamName());

TEST(simulated_programs, come_close_to_the_ideal_once_learnt) {
  constexpr std::array<distribution, 5> by_run{
      {{0.40, 0.80}, {0.89, 0.99}, {0.94, 0.99}, {0.94, 0.99}, {0.95, 0.99}}};
  const auto asked = detail::environment("YOKE_SCENARIOS");
  std::array<scores, by_run.size()> all;
  std::mutex mutex;
  tbb::parallel_for(std::uint64_t{0}, asked ? std::uint64_t{std::stoull(*asked)} : 200,
                    [&](std::uint64_t seed) {
                      const program task = draw_program(seed);
                      const double ideal = ideal_seconds(task);
                      std::feclearexcept(FE_ALL_EXCEPT);
                      const std::vector<double> seconds = run_automatically(task, all.size());
                      ASSERT_EQ(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0)
                          << "a program's trap would go off with seed " << seed;
                      const std::scoped_lock lock(mutex);
                      for (std::size_t run = 0; run < all.size(); ++run)
                        all.at(run).add(100 * ideal, ideal / seconds[run]);
                    });
  for (std::size_t run = 0; run < all.size(); ++run) {
    all.at(run).expect_no_worse_than(by_run.at(run));
    if (asked) all.at(run).print(fmt::format("run {}", run + 1).c_str());
  }
}

TEST(simulator, knows_the_ideal_of_a_program) {
  program loop{.bytes = {2e9},
               .steps = {{.reads = {0}, .writes = 0, .on_cores = 0.1, .on_gpu = 0.001}},
               .rounds = 2,
               .start = 0.2};
  EXPECT_NEAR(ideal_seconds(loop), 0.2, 1e-9) << "the cores alone";
  loop.rounds = 102;
  EXPECT_NEAR(ideal_seconds(loop), 0.2 + 0.1 + 100 * 0.001 + 0.1, 1e-4)
      << "the start, the upload, the rest, the close";
}

}  // namespace
}  // namespace yoke::simulator
