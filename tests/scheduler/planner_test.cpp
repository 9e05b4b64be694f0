// The planner and its policy, driven by a simulated clock.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>

#include <gtest/gtest.h>

#include <yoke/scheduler/detail/planner.hpp>

namespace yoke::detail {
namespace {

struct machine_part {
  std::size_t seats = 1;
  bool is_gpu = false;
  double launch = 0;
  double per_item = 1;
  double joins_at = 0;
  std::function<double(double)> slowness = [](double /*now*/) { return 1.0; };
};

// A GPU's lanes share it, so its parts run one after another. Cores run side by side.
class simulation {
 public:
  explicit simulation(std::vector<machine_part> parts)
      : parts_(std::move(parts)), items_(parts_.size()), free_at_(parts_.size()) {}

  // Returns the time that the job took.
  double run(std::uint64_t size) {
    const double began = now_;
    plan_.share({0, {0, size}}, now_);
    std::uint64_t next_item = 0;
    while (plan_.has_work()) {
      for (; joined_ < parts_.size() && parts_[joined_].joins_at <= now_; ++joined_) {
        const machine_part& part = parts_[joined_];
        plan_.add_station(part.seats, part.is_gpu);
      }
      for (std::size_t station = 0; station < joined_; ++station) fill(station, next_item);
      if (running_.empty()) return INFINITY;
      const auto ended = running_.extract(running_.begin());
      now_ = ended.key();
      plan_.finish(ended.mapped(), true, now_);
    }
    EXPECT_EQ(next_item, size);
    return now_ - began;
  }

  [[nodiscard]] std::uint64_t items_of(std::size_t station) const { return items_[station]; }

 private:
  void fill(std::size_t station, std::uint64_t& next_item) {
    const machine_part& part = parts_[station];
    while (plan_.seats_wanted(station, now_) != 0) {
      const assignment taken = plan_.take(*plan_.first_free_seat(station), now_).value();
      EXPECT_EQ(std::exchange(next_item, taken.range.last), taken.range.first);
      items_[station] += taken.range.size();
      const double cost =
          (part.launch + part.per_item * static_cast<double>(taken.range.size())) * part.slowness(now_);
      free_at_[station] = (part.is_gpu ? std::max(now_, free_at_[station]) : now_) + cost;
      running_.emplace(free_at_[station], taken);
    }
  }

  std::vector<machine_part> parts_;
  std::vector<std::uint64_t> items_;
  std::vector<double> free_at_;
  planner plan_;
  std::multimap<double, assignment> running_;
  std::size_t joined_ = 0;
  double now_ = 0;
};

machine_part cores(std::size_t count, double per_item) {
  return {.seats = count, .launch = 1e-6, .per_item = per_item};
}
machine_part gpu(double per_item) {
  return {.seats = 2, .is_gpu = true, .launch = 20e-6, .per_item = per_item};
}

TEST(planner, comes_close_to_the_sum_of_all_rates_whatever_their_ratio) {
  std::mt19937_64 random(7);
  const auto log_uniform = [&](double low, double high) {
    return std::exp(std::uniform_real_distribution(std::log(low), std::log(high))(random));
  };
  for (int trial = 0; trial < 300; ++trial) {
    const std::size_t count = 1 + random() % 32;
    const double per_item = log_uniform(1e-8, 1e-5);
    const double ratio = log_uniform(0.01, 1e4);
    const double ideal = log_uniform(0.05, 2);
    const double noise = trial % 2 == 0 ? 0 : 0.1;
    std::vector machine{cores(count, per_item), gpu(per_item / ratio)};
    for (machine_part& part : machine) {
      part.slowness = [&](double) { return std::uniform_real_distribution(1 - noise, 1 + noise)(random); };
    }
    const auto size = static_cast<std::uint64_t>(ideal * (static_cast<double>(count) + ratio) / per_item);
    EXPECT_GT(ideal / simulation(machine).run(size), 0.93)
        << count << " cores, ratio " << ratio << ", " << ideal << " s";
  }
}

TEST(planner, uses_a_gpu_that_joins_late) {
  machine_part late = gpu(1e-8);
  late.joins_at = 0.3;
  const double ideal = 0.3 + (1e8 - 0.3 * 4e6) / (1e8 + 4e6);
  EXPECT_GT(ideal / simulation({cores(4, 1e-6), late}).run(100'000'000), 0.97);
}

TEST(planner, follows_a_device_that_slows_down) {
  machine_part tiring = gpu(0.25e-6);
  tiring.slowness = [](double now) { return now < 1 ? 1 : 10; };
  const double ideal = 1 + 8e6 / 4.4e6;
  EXPECT_GT(ideal / simulation({cores(4, 1e-6), tiring}).run(16'000'000), 0.95);
}

TEST(planner, keeps_all_cores_busy_on_a_costly_job_that_follows_a_cheap_one) {
  machine_part changing = cores(8, 1e-9);
  bool is_costly = false;
  changing.launch = 0;
  changing.slowness = [&](double) { return is_costly ? 1e7 : 1; };
  simulation machine({changing});
  machine.run(1'000'000);
  is_costly = true;
  EXPECT_LT(machine.run(200), 0.26);
}

TEST(planner, keeps_the_last_items_from_a_worker_that_would_finish_after_the_rest) {
  simulation machine({cores(4, 1), gpu(0.01)});
  machine.run(1000);
  const std::uint64_t before = machine.items_of(0);
  EXPECT_LT(machine.run(50), 0.51);
  EXPECT_EQ(machine.items_of(0), before);
}

TEST(planner, fills_a_gpu_on_which_one_item_takes_as_long_as_a_thousand) {
  machine_part wide = gpu(1e-5);
  wide.launch = 0.01;
  simulation machine({cores(4, 1e-3), wide});
  for (int round = 0; round < 5; ++round) machine.run(2000);
  EXPECT_LT(machine.run(2000), 0.05);  // the cores alone take 0.5 s, and one launch of everything 0.03
}

TEST(planner, gives_a_device_another_chance_after_one_bad_timing) {
  machine_part spiked = gpu(1e-3);
  spiked.slowness = [parts = 0](double) mutable { return ++parts == 2 ? 1000 : 1; };
  simulation machine({cores(1, 0.1), spiked});
  for (int item = 0; item < 5000; ++item) machine.run(1);
  EXPECT_LT(machine.run(1), 0.002);
}

TEST(planner, gives_every_station_a_part_however_slow) {
  simulation machine({cores(16, 1e-6), gpu(1), gpu(1)});
  machine.run(3);
  for (std::size_t station = 0; station < 3; ++station) EXPECT_EQ(machine.items_of(station), 1);
}

TEST(planner, forgets_a_dropped_job_and_no_other) {
  planner plan;
  plan.add_station(1, false);
  plan.share({1, {0, 10}}, 0);
  plan.pin({1, {10, 15}}, 0, 0);
  plan.share({2, {0, 1}}, 0);
  EXPECT_EQ(plan.drop(1, 0), 15);
  const assignment left = plan.take({0, 0}, 0).value();
  EXPECT_EQ(left.job, 2);
  plan.finish(left, true, 1);
  EXPECT_FALSE(plan.has_work());
}

TEST(policy, starts_a_gpu_only_for_work_that_will_outlast_its_start_up) {
  EXPECT_FALSE(gpu_is_worth_starting({.seconds = 0.02, .done = 200, .backlog = 800}, 0.5));
  EXPECT_TRUE(gpu_is_worth_starting({.seconds = 0.02, .done = 200, .backlog = 20'000}, 0.5));
  EXPECT_FALSE(gpu_is_worth_starting({.seconds = 0.02, .done = 200, .backlog = 8000}, 0.5))
      << "too close to call";
  EXPECT_TRUE(gpu_is_worth_starting({.seconds = 0.2, .done = 2000, .backlog = 8000}, 0.5));
  EXPECT_FALSE(gpu_is_worth_starting({.seconds = 0.001, .done = 1, .backlog = 8000}, 0.5))
      << "too early to tell";
  EXPECT_FALSE(gpu_is_worth_starting({.seconds = 0.9, .done = 900, .backlog = 100}, 0.5)) << "nearly done";
  EXPECT_TRUE(gpu_is_worth_starting({.seconds = 0.6, .done = 0, .backlog = 3}, 0.5)) << "very long items";
  EXPECT_TRUE(gpu_is_worth_starting({.earlier_seconds = 0.6, .backlog = 1}, 0.5)) << "many short jobs";
  EXPECT_TRUE(gpu_is_worth_starting({.backlog = 1}, 0)) << "already started";
}

TEST(policy, measures_the_smallest_chunk_that_fills_the_gpu) {
  const auto core = [](std::uint64_t items) { return 0.5 * static_cast<double>(items); };
  const auto device = [](std::uint64_t items) {
    return static_cast<double>(std::max<std::uint64_t>(items, 64)) / 100;
  };
  const cut_rule found = measure_cut_rule(1000, core, device);
  EXPECT_EQ(found.chunk, 64);
  EXPECT_DOUBLE_EQ(found.ratio, 50);
  EXPECT_EQ(measure_cut_rule(0, core, device).chunk, 1);
}

}  // namespace
}  // namespace yoke::detail
