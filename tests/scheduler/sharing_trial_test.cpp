// Whether the cores work beside a GPU that they may slow, from numbers alone.
#include <gtest/gtest.h>

#include <yoke/scheduler/detail/sharing_trial.hpp>

namespace yoke::detail {
namespace {

// A GPU does an item a millisecond alone, and `slowed` times fewer beside cores that do `by_cores` of one.
struct machine_with_a_gpu {
  // Returns the items that are done in that time.
  double work_for(double seconds, double by_cores, double slowed) {
    double items = 0;
    for (const double end = now + seconds; now < end;) {
      const bool rests = trial.rests_the_cores();
      const double elapsed = rests ? 1e-3 : slowed * 1e-3;
      now += elapsed;
      if (!rests) trial.count({.work = by_cores * slowed, .now = now, .elapsed = elapsed});
      trial.count({1, now, elapsed, true, true, rests ? 0U : 16U, 5e-3});
      items += rests ? 1 : 1 + by_cores * slowed;
    }
    return items;
  }

  sharing_trial trial;
  double now = 0;
};

TEST(sharing_trial, keeps_cores_that_help_and_loses_little_by_checking) {
  EXPECT_GT(machine_with_a_gpu().work_for(10, 0.5, 1), 0.99 * 15'000);
}

TEST(sharing_trial, rests_cores_that_cost_the_gpu_more_than_they_add) {
  EXPECT_GT(machine_with_a_gpu().work_for(10, 0.2, 3), 0.98 * 10'000);
}

TEST(sharing_trial, rests_them_from_the_start_of_the_next_run) {
  machine_with_a_gpu first;
  first.work_for(1, 0.2, 3);
  sharing_trial next;
  next.recall(first.trial.learnt());
  EXPECT_TRUE(next.rests_the_cores());
  EXPECT_NEAR(next.learnt().ratio, 0.2 + 1.0 / 3, 0.01);
}

TEST(sharing_trial, brings_the_cores_back_when_they_no_longer_hurt) {
  machine_with_a_gpu own;
  own.work_for(5, 0.2, 3);
  own.work_for(5, 0.5, 1);
  EXPECT_GT(own.work_for(5, 0.5, 1), 0.98 * 7500);
}

}  // namespace
}  // namespace yoke::detail
