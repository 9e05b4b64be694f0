// When a GPU is worth starting, from numbers alone.
#include <gtest/gtest.h>

#include <yoke/scheduler/detail/planner.hpp>
#include <yoke/scheduler/detail/start_policy.hpp>

namespace yoke::detail {
namespace {

constexpr double start = 0.3;

// A run with that much work, of which a GPU did all but the first third of a second.
program_work after_a_run(program_work earlier, double on_cores, double speed_up) {
  program_work own(earlier.history());
  const double alone = std::min(on_cores, 0.3);
  own.count({alone, alone, false});
  own.count({(on_cores - alone) / speed_up, on_cores - alone, true});
  return own;
}

bool starts_at_once_after(const program_work& run) {
  return program_work(run.history()).wants_a_gpu(0, start);
}

TEST(start_policy, starts_for_a_job_that_will_outlast_the_start_up) {
  const auto starts = [](job_progress seen) { return program_work().wants_a_gpu(seen.ahead(), start); };
  EXPECT_FALSE(starts({.seconds = 0.02, .done = 200, .backlog = 800}));
  EXPECT_TRUE(starts({.seconds = 0.02, .done = 200, .backlog = 20'000}));
  EXPECT_FALSE(starts({.seconds = 0.02, .done = 200, .backlog = 8000})) << "too close to call";
  EXPECT_TRUE(starts({.seconds = 0.2, .done = 2000, .backlog = 8000}));
  EXPECT_FALSE(starts({.seconds = 0.001, .done = 1, .backlog = 8000})) << "too early to tell";
  EXPECT_FALSE(starts({.seconds = 0.9, .done = 900, .backlog = 100})) << "nearly done";
  EXPECT_TRUE(starts({.seconds = 0.6, .done = 0, .backlog = 3})) << "very long items";
}

TEST(start_policy, bets_on_many_short_jobs_once_they_add_up_to_half_a_start_up) {
  program_work run;
  int jobs = 0;
  for (; !run.wants_a_gpu(0, start); ++jobs) run.count({0.01, 0.01});
  EXPECT_EQ(jobs, 23);
}

TEST(start_policy, starts_at_once_for_a_program_that_gained_last_time) {
  EXPECT_TRUE(starts_at_once_after(after_a_run({}, 2, 10)));
  EXPECT_FALSE(starts_at_once_after(after_a_run({}, 0.4, 10))) << "too short";
  EXPECT_FALSE(starts_at_once_after(after_a_run({}, 2, 1))) << "no faster";
}

TEST(start_policy, does_not_repeat_a_bet_that_it_lost) {
  program_work again(after_a_run({}, 0.35, 10).history());
  again.count({0.35, 0.35});
  EXPECT_FALSE(again.wants_a_gpu(0, start));
  again.count({0.2, 0.2});
  EXPECT_TRUE(again.wants_a_gpu(0, start)) << "this run is a longer one";
}

TEST(start_policy, takes_a_program_whose_runs_vary_at_the_shorter) {
  const program_work then_long = after_a_run(after_a_run({}, 0.1, 10), 5, 10);
  EXPECT_FALSE(starts_at_once_after(then_long));
  EXPECT_TRUE(starts_at_once_after(after_a_run(then_long, 5, 10)));
}

TEST(start_policy, tries_a_gpu_that_seemed_useless_again_after_some_runs) {
  program_work run = after_a_run({}, 1, 1);
  int runs = 0;
  for (; runs < 100 && !starts_at_once_after(run); ++runs) {
    run = program_work(run.history());
    run.count({1, 1});
  }
  EXPECT_GT(runs, 5);
  EXPECT_LT(runs, 20);
  EXPECT_EQ(run.speed_up(), 1) << "that hope is no measurement";
}

TEST(start_policy, remembers_nothing_of_a_program_that_is_over_at_once) {
  EXPECT_FALSE(after_a_run({}, 0.01, 1).history());
}

TEST(start_policy, waits_only_to_keep_much_data_off_the_host) {
  EXPECT_TRUE(is_worth_waiting(30, 1e9));
  EXPECT_FALSE(is_worth_waiting(30, 1e6));
  EXPECT_FALSE(is_worth_waiting(2, 1e9));
  EXPECT_FALSE(is_worth_waiting(0, 1e9)) << "a first run";
}

}  // namespace
}  // namespace yoke::detail
