// Choosing where a data-parallel pass runs, from numbers alone.
#include <array>

#include <gtest/gtest.h>

#include <yoke/scheduler/detail/pass_policy.hpp>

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
