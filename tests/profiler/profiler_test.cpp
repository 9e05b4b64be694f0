// Clocks, cost models and profiles.
#include <gtest/gtest.h>

#include <yoke/profiler/detail/cost_curve.hpp>
#include <yoke/profiler/detail/cost_model.hpp>
#include <yoke/profiler/detail/part_timer.hpp>

#include "support/devices.hpp"

namespace yoke::detail {
namespace {

TEST(busy_clock, counts_overlapping_time_once_and_idle_time_not_at_all) {
  busy_clock clock;
  clock.begin(1);
  clock.begin(2);
  clock.end(3);
  clock.end(4);
  EXPECT_EQ(clock.read(9), 3);
  clock.begin(10);
  EXPECT_EQ(clock.read(12), 5);
}

// A worker with a launch of 1 ms and 1 µs an item.
cost_model trained() {
  cost_model model;
  for (int items = 1; items < 1'000'000; items *= 4) model.record(items, 1e-3 + 1e-6 * items);
  return model;
}

TEST(cost_model, separates_the_launch_from_the_rate) {
  EXPECT_FALSE(cost_model().is_known());
  EXPECT_NEAR(trained().latency(), 1e-3, 1e-5);
  EXPECT_NEAR(trained().per_unit(), 1e-6, 1e-8);
}

TEST(cost_model, believes_a_slow_down_at_once_and_a_speed_up_by_degrees) {
  cost_model slowed = trained();
  slowed.record(250'000, 2.5);
  EXPECT_NEAR(slowed.predict(250'000), 2.5, 1e-6);

  slowed.record(250'000, 0.25);
  EXPECT_GT(slowed.predict(250'000), 0.5);
  for (int i = 0; i < 8; ++i) slowed.record(250'000, 0.25);
  EXPECT_NEAR(slowed.predict(250'000), 0.25, 0.01);
}

TEST(cost_model, is_hardly_moved_by_noise_on_a_small_part) {
  cost_model model = trained();
  model.record(10, 5e-3);
  EXPECT_NEAR(model.per_unit(), 1e-6, 1e-8);
}

TEST(cost_model, stays_positive_for_parts_that_take_no_measurable_time) {
  cost_model model;
  model.record(1, 0);
  model.record(4, 0);
  EXPECT_GT(model.per_unit(), 0);
  EXPECT_GE(model.latency(), 0);
}

TEST(cost_curve, keeps_sizes_apart_and_forgets_a_spike) {
  cost_curve curve;
  for (const double seconds : {9.0, 1.0, 1.0, 1000.0, 1.25}) curve.record(100, seconds);
  curve.record(200, 50);
  EXPECT_NEAR(curve.at(101).seconds, 1.25, 1e-9);
  EXPECT_EQ(curve.nearest(1e6)->seconds, 50);
}

YOKE_ON_EVERY_DEVICE(profiles);

TEST_P(profiles, give_shares_and_the_ratio_of_one_core_to_the_device) {
  const device_list all = devices();
  profile usage;
  part_timer(&usage, *std::ranges::find(all, gpu(), &device::name)).count(30);
  EXPECT_EQ(usage.ratio(gpu()), std::nullopt);
  part_timer(&usage, all.front()).count(4);
  part_timer(&usage, all.front()).count(6);
  {
    const part_timer failed(&usage, all.front());
  }

  const std::vector<device_usage> seen = usage.devices();
  ASSERT_EQ(seen.size(), 2);
  EXPECT_EQ(seen[0].name, "cpu");
  EXPECT_EQ(seen[0].parts, 2);
  EXPECT_EQ(seen[0].share, 0.25);
  EXPECT_EQ(seen[1].share, 0.75);
  EXPECT_EQ(usage.items(), 40);
  EXPECT_DOUBLE_EQ(*usage.ratio(gpu()), (seen[0].worker_seconds / 10) / (seen[1].seconds / 30));
}

}  // namespace
}  // namespace yoke::detail
