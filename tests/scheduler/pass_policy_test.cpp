// Choosing where a data-parallel pass runs, from numbers alone.
#include <array>

#include <gtest/gtest.h>

#include <yoke/scheduler/detail/pass_advisor.hpp>
#include <yoke/scheduler/detail/pass_policy.hpp>

#include "devices/processor.hpp"

namespace yoke::detail {
namespace {

// The passes of a loop that run on the cores before its data moves.
int passes_before_moving(double on_cores, double on_gpu, double move) {
  double paid = 0;
  for (int passes = 0; passes < 1000; ++passes) {
    const way_choice made =
        choose_way(std::array{way_cost{.run = on_cores}, way_cost{on_gpu, move, move * (1 - paid)}});
    if (made.chosen == 1) return passes;
    paid = std::max(0.0, paid + made.payment);
  }
  return -1;
}

TEST(pass_policy, moves_data_once_leaving_it_has_cost_as_much_as_moving_it) {
  EXPECT_EQ(passes_before_moving(10, 1, 5), 0);
  EXPECT_EQ(passes_before_moving(2, 1, 10.5), 10);
  EXPECT_EQ(passes_before_moving(1, 2, 0.1), -1);
}

TEST(pass_policy, tries_a_worse_way_again_for_a_hundredth_of_the_time) {
  EXPECT_EQ(choose_way(std::array{way_cost{.run = 1}, way_cost{.run = 5, .idle = 900}}).chosen, 0);
  EXPECT_TRUE(choose_way(std::array{way_cost{.run = 1}, way_cost{.run = 5, .idle = 1100}}).is_trial);
  EXPECT_EQ(choose_way(std::array{way_cost{.run = 1}, way_cost{5, 5, 5, 1100}}).chosen, 0)
      << "the move counts too";
}

double seconds_on_the_bus(device /*gpu*/, direction /*way*/, double bytes) { return bytes / 2e10; }

// A pass of 60 ms on the cores, whose data is due to move, and takes 50 ms to. Beside them, the GPU did that
// share of it in that time, and next to nothing in 0.5 ms.
pass_advice advice_after_parts_of(double share, double seconds) {
  constexpr double bytes = 1e9;
  pass_advisor advisor(std::make_shared<job_costs>(), seconds_on_the_bus);
  const pass_facts facts{.size = bytes,
                         .threads = 16,
                         .seconds_on_one_core = 16 * 0.06,
                         .memory = "resident",
                         .read_bytes = bytes,
                         .sides = {{host_device()}, {.where = seq_device(), .missing = bytes}}};
  cost_model& parts = advisor.costs()->on(seq_device(), form_of_parts).parts.model;
  parts =
      cost_model({.quickest = {1, 0.5e-3}, .typical = {share * bytes, seconds}, .largest = share * bytes});
  return advisor.advise(facts);
}

TEST(pass_advisor, tries_a_gpu_whose_shared_parts_were_latency_or_copies) {
  EXPECT_EQ(advice_after_parts_of(0.002, 3e-3).side, 1);
  EXPECT_EQ(advice_after_parts_of(0.1, 30e-3).side, 1);
}

TEST(pass_advisor, keeps_a_pass_from_a_gpu_that_was_slow_but_leaves_the_regret_of_its_data) {
  const pass_advice advice = advice_after_parts_of(0.01, 30e-3);
  EXPECT_EQ(advice.side, 0);
  EXPECT_EQ(advice.payment, 0);
}

TEST(pass_advisor, holds_data_on_a_gpu_against_sharing_that_was_never_tried) {
  constexpr double bytes = 1e9;
  pass_advisor advisor(std::make_shared<job_costs>(), seconds_on_the_bus);
  const pass_advice advice = advisor.advise({.size = bytes,
                                             .threads = 16,
                                             .seconds_on_one_core = 16 * 0.06,
                                             .memory = "resident",
                                             .read_bytes = bytes,
                                             .sides = {{host_device(), bytes, bytes}, {seq_device()}},
                                             .speed_up = 6});
  EXPECT_EQ(advice.side, 1);
  EXPECT_LT(advice.payment, 0) << "or any pass that is a little quicker on the cores would fetch the data";
}

TEST(pass_policy, hopes_for_the_best_until_a_size_is_measured) {
  cost_curve seen;
  EXPECT_EQ(estimate(seen, 1000, 7), 7);
  seen.record(1000, 50);
  EXPECT_EQ(estimate(seen, 1000, 7), 7) << "a first pass is cold";
  seen.record(1000, 10);
  EXPECT_EQ(estimate(seen, 1000, 7), 10);
  EXPECT_LT(estimate(seen, 100'000, 7), 100);
  EXPECT_LT(estimate(seen, 10, 7), 0.1);
}

}  // namespace
}  // namespace yoke::detail
