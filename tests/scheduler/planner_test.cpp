// The planner and its policy in particular situations, on the simulator's clock.
#include <gtest/gtest.h>

#include <yoke/core/error.hpp>
#include <yoke/scheduler/detail/cut_rule.hpp>
#include <yoke/scheduler/detail/planner.hpp>

#include "scheduler/simulator/schedulers.hpp"

namespace yoke::simulator {
namespace {

using detail::cut_rule;
using detail::job_size;
using detail::measure_cut_rule;

// Cores and one GPU, with the seconds that an item takes on each.
scenario cluster_on(std::size_t cores, double on_a_core, double on_the_gpu, std::uint64_t size) {
  return {.machine = {{.cores = cores, .launch = 1e-6}, {.is_gpu = true, .launch = 20e-6}},
          .stages = {{.size = size, .per_item = {on_a_core, on_the_gpu}}}};
}

scenario farm_on(std::size_t cores, double on_a_core, double on_the_gpu, std::uint64_t items) {
  scenario task = cluster_on(cores, on_a_core, on_the_gpu, 1);
  task.stages[0].is_farm = true;
  task.items = items;
  return task;
}

conditions after(const scenario& earlier) { return {.remembered = run_planner(earlier).learnt}; }

double efficiency(const scenario& task, const conditions& given = {}) {
  return ideal_seconds(task) / run_planner(task, given).seconds;
}

TEST(simulator, knows_the_ideal_of_a_late_gpu_and_of_two_stages) {
  scenario late = cluster_on(4, 1e-6, 1e-8, 100'000'000);
  late.machine[1].joins_at = 0.3;
  EXPECT_NEAR(ideal_seconds(late), 0.3 + (1e8 - 0.3 * 4e6) / (1e8 + 4e6), 1e-3);
  EXPECT_GT(efficiency(late), 0.97);

  scenario both = cluster_on(1, 10, 1, 1);
  both.stages.push_back({.size = 1, .per_item = {1, 10}});
  EXPECT_NEAR(ideal_seconds(both), 1, 1e-3);
}

TEST(planner, gives_each_of_two_skeletons_the_processor_that_suits_it) {
  scenario task = farm_on(4, 40e-3, 1e-3, 2000);
  task.stages.push_back({.is_farm = true, .size = 1, .per_item = {4e-3, 1e-3}});
  const result seen = run_planner(task);
  EXPECT_GT(seen.items[0][1], 1900);
  EXPECT_GT(seen.items[1][0], 1800);
}

// The first stage's results stay on the GPU, and one that a core made takes that long to upload.
scenario two_farms_with_uploads_of(double seconds) {
  scenario task = farm_on(16, 8e-3, 0.4e-3, 3000);
  task.stages.push_back({.is_farm = true, .size = 1, .per_item = {11e-3, 0.02e-3}, .fetch = seconds});
  return task;
}

TEST(planner, keeps_an_item_on_the_cores_for_both_stages_if_its_upload_is_costly) {
  const scenario task = two_farms_with_uploads_of(1.8e-3);
  const result seen = run_planner(task, {.max_in_flight = 128});
  const double on_the_gpu_alone = 3000 * 0.46e-3;
  EXPECT_LT(seen.seconds, on_the_gpu_alone / 1.15);
  EXPECT_GT(seen.items[1][0], seen.items[0][0] * 9 / 10);
}

TEST(planner, uploads_the_results_of_the_cores_if_that_is_cheap_or_they_suit_the_first_stage) {
  scenario suited = two_farms_with_uploads_of(0.4e-3);
  suited.stages[0].per_item = {1e-3, 0.8e-3};
  for (const scenario& task : {two_farms_with_uploads_of(0.02e-3), suited}) {
    const result seen = run_planner(task, {.max_in_flight = 128});
    EXPECT_GT(seen.items[1][1], seen.items[0][1] + 800);
  }
}

TEST(planner, lets_a_gpu_with_no_other_work_upload_a_batch_from_the_host) {
  for (const bool has_another_stage : {false, true}) {
    detail::resource cores{.load = {.slot_count = 4}};
    detail::resource gpu{.load = {.is_gpu = true, .slot_count = 2}};
    detail::planner farm;
    detail::planner idle;
    farm.add_slot_set(cores, 4, {}, false, 0);
    farm.add_slot_set(gpu, 2, {}, false, 0);
    if (has_another_stage) idle.add_slot_set(gpu, 2, {}, false, 0);
    double now = 0;
    const auto time = [&](std::size_t slot_set, std::optional<std::size_t> holder, double seconds) {
      farm.pin({0, job_size::calls(1), {0, 1}, holder}, slot_set, now);
      const detail::assignment part = farm.take({slot_set, 0}, now).value();
      now += seconds;
      farm.finish(part, {}, now);
    };
    for (int turn = 0; turn < 6; ++turn) {
      time(0, {}, 10e-3);
      time(1, 1, 20e-6);
      time(1, {}, 1e-3);
    }

    farm.share({1, job_size::calls(100), {0, 100}}, now);
    EXPECT_EQ(farm.slots_wanted(0, now), 4);
    ASSERT_NE(farm.slots_wanted(1, now), 0);
    EXPECT_EQ(farm.take({1, 0}, now).value().is_kept, has_another_stage);
  }
}

// One part would upload and download in turn, where two overlap.
TEST(planner, keeps_parts_small_on_a_gpu_that_does_two_side_by_side) {
  constexpr std::uint64_t size = 1'000'000;
  const auto seconds_of = [](const detail::assignment& part) { return 50e-6 + 30e-9 * part.units(); };
  detail::resource gpu{.load = {.is_gpu = true, .slot_count = 2}};
  detail::planner pass;
  pass.add_slot_set(gpu, 2, {}, false, 0);
  double now = 0;
  std::uint64_t largest = 0;
  for (std::uint64_t job = 0; job < 3; ++job) {
    pass.share({job, job_size(size, 1), {0, size}}, now);
    while (const std::optional<detail::assignment> one = pass.take({0, 0}, now)) {
      const std::optional<detail::assignment> other = pass.take({0, 1}, now);
      largest = std::max({largest, one->range.size(), other ? other->range.size() : 0});
      now += seconds_of(*one) + (other ? seconds_of(*other) - 40e-6 : 0);
      pass.finish(*one, {}, now);
      if (other) pass.finish(*other, {}, now += 40e-6);
    }
  }
  EXPECT_EQ(pass.progress(now).done, 3 * size);
  EXPECT_LT(largest, size / 4);
}

TEST(planner, does_not_take_one_stall_for_the_cost_of_an_upload) {
  scenario task = two_farms_with_uploads_of(0.02e-3);
  const double undisturbed = run_planner(task, {.max_in_flight = 128}).seconds;
  task.machine[1].spike = 30e-3;
  for (int moment = 0; moment < 40; ++moment) {
    task.machine[1].spikes_at = {moment * 1e-3};
    EXPECT_LT(run_planner(task, {.max_in_flight = 128}).seconds, 1.05 * undisturbed + 30e-3) << moment;
  }
}

TEST(planner, finds_the_rate_of_a_gpu_whose_first_small_parts_were_held_up) {
  scenario task = cluster_on(16, 1e-6, 1e-9, 100'000'000);
  task.machine[1].feeding = 1;
  conditions misled = after(task);
  misled.remembered[0][1].model = detail::cost_model({{1, 20e-6}, {1, 160e-6}, 1});
  EXPECT_GT(run_planner(task, misled).items[0][1], 90'000'000);
}

TEST(planner, leaves_an_item_with_its_data_unless_another_is_quicker_with_the_fetch) {
  const auto goes_to_a_core = [](double seconds_to_fetch) {
    detail::resource cores;
    detail::resource gpu{.load = {.is_gpu = true, .slot_count = 2}};
    const auto taking = [](double seconds) {
      return detail::part_costs{.model = detail::cost_model({{1, seconds}, {1, seconds}, 1})};
    };
    detail::planner plan;
    plan.add_slot_set(cores, 1, taking(1e-3), false, 0);
    plan.add_slot_set(gpu, 2, taking(3e-3), false, 0);
    plan.share_from({0, job_size::calls(1), {0, 1}}, 1, seconds_to_fetch, 0);
    return plan.take({0, 0}, 0).has_value();
  };
  EXPECT_TRUE(goes_to_a_core(1e-3));
  EXPECT_FALSE(goes_to_a_core(3e-3));
}

TEST(planner, leaves_out_a_gpu_that_is_slower_than_the_core_that_feeds_it) {
  scenario task = cluster_on(2, 1e-6, 3e-6, 10'000'000);
  EXPECT_GT(run_planner(task).items[0][1], 1'000'000);
  task.machine[1].feeding = 1;
  EXPECT_LT(run_planner(task).items[0][1], 100'000);
}

// Of eight cores, at a time when the GPU is between two parts.
std::size_t cores_left_to_a_gpu(double times_a_core, double its_feeding) {
  const auto measured = [](double seconds, double feeding) {
    detail::part_costs costs{.feeding = feeding};
    costs.model.record(1, seconds);
    return costs;
  };
  detail::resource cores{.load = {.slot_count = 8}};
  detail::resource gpu{.load = {.is_gpu = true, .slot_count = 2}};
  detail::planner plan;
  const std::size_t on_cores = plan.add_slot_set(cores, 8, measured(1e-2, 0), false, 0);
  plan.add_slot_set(gpu, 2, measured(1e-2 / times_a_core, its_feeding), false, 0);
  plan.share({0, job_size(100'000), {0, 100'000}}, 0);
  EXPECT_EQ(plan.cores_left_to_queue_threads(0), 0);

  std::size_t taken = 0;
  while (taken < 8 && plan.take({on_cores, taken}, 0)) ++taken;
  EXPECT_EQ(taken + plan.cores_left_to_queue_threads(0), 8);
  return plan.cores_left_to_queue_threads(0);
}

TEST(planner, leaves_a_gpu_the_cores_that_feed_it_and_one_if_it_is_very_fast) {
  EXPECT_EQ(cores_left_to_a_gpu(100, 1.7), 2);
  EXPECT_EQ(cores_left_to_a_gpu(20, 0.1), 0);
  EXPECT_EQ(cores_left_to_a_gpu(100, 0.1), 1);
}

TEST(planner, keeps_all_cores_busy_on_a_costly_job_that_follows_a_cheap_one) {
  EXPECT_GT(efficiency(cluster_on(8, 1e-2, 1e3, 200), after(cluster_on(8, 1e-9, 1e3, 1'000'000))), 0.95);
}

TEST(planner, corrects_a_model_that_has_gone_stale_either_way) {
  const scenario fast_gpu = cluster_on(4, 1e-6, 1e-8, 100'000'000);
  const scenario slow_gpu = cluster_on(4, 1e-6, 1e-5, 100'000'000);
  EXPECT_GT(efficiency(slow_gpu, after(fast_gpu)), 0.95);
  EXPECT_GT(efficiency(fast_gpu, after(slow_gpu)), 0.95);
}

TEST(planner, keeps_the_last_items_from_a_worker_that_would_finish_after_the_rest) {
  const result seen = run_planner(cluster_on(4, 1, 0.01, 50), after(cluster_on(4, 1, 0.01, 1000)));
  EXPECT_LT(seen.seconds, 0.51);
  EXPECT_EQ(seen.items[0][0], 0);
}

TEST(planner, fills_a_gpu_on_which_one_item_takes_as_long_as_a_thousand) {
  scenario task = cluster_on(4, 1e-3, 1e-5, 2000);
  task.machine[1].launch = 0.01;
  task.items = 5;
  const conditions learnt = after(task);
  task.items = 1;
  EXPECT_LT(run_planner(task, learnt).seconds, 0.05);  // the cores alone take 0.5 s, and one launch 0.03
}

TEST(planner, gives_a_device_another_chance_after_one_bad_timing) {
  for (const double when : {1e-9, 1.0}) {
    scenario task = farm_on(1, 0.1, 1e-3, 20'000);
    task.machine[1].spikes_at = {when};
    task.machine[1].spike = 1;
    EXPECT_GT(run_planner(task, {.max_in_flight = 1}).items[0][1], 19'000) << when;
  }
}

TEST(planner, tries_a_device_again_after_many_short_runs_without_it) {
  conditions known = after(farm_on(1, 0.1, 1, 20));
  known.max_in_flight = 1;
  const scenario mended = farm_on(1, 0.1, 1e-3, 20);
  for (int run = 0; run < 200; ++run) known.remembered = run_planner(mended, known).learnt;
  EXPECT_GE(run_planner(mended, known).items[0][1], 19);
}

TEST(planner, soon_returns_to_a_gpu_whose_only_part_was_a_slow_first_one) {
  scenario compiling = cluster_on(4, 1e-6, 1e-8, 1000);
  compiling.machine[1].launch = 0.2;
  const scenario later = cluster_on(4, 1e-6, 1e-8, 400'000);
  conditions known = after(compiling);
  for (int run = 0; run < 5; ++run) known.remembered = run_planner(later, known).learnt;
  EXPECT_LT(run_planner(later, known).seconds, 0.025);  // the cores alone take 0.1 s
}

// Whether a GPU gets an item within a second, or after its very first at once, when one has taken a hundred
// times as long as a core's.
bool returns_to_the_gpu(int quick_items_before, bool has_compiled, bool in_a_later_run) {
  detail::resource cores;
  detail::resource gpu{.load = {.is_gpu = true, .slot_count = 2}};
  std::optional<detail::planner> plan;
  double now = 0;
  const auto begin_run = [&](const detail::part_costs& of_cores, const detail::part_costs& of_the_gpu) {
    if (plan) plan->leave_resources();
    plan.emplace().add_slot_set(cores, 1, of_cores, false, now);
    plan->add_slot_set(gpu, 2, of_the_gpu, false, now);
  };
  const auto take_a_new_item = [&](std::size_t slot_set) {
    plan->share({0, job_size::calls(2), {0, 2}}, now);
    const std::optional<detail::assignment> taken = plan->take({slot_set, 0}, now);
    plan->drop(0, 0, now);
    return taken;
  };
  const auto run_item = [&](std::size_t slot_set, double seconds, bool compiles) {
    const detail::assignment part = take_a_new_item(slot_set).value();
    plan->finish(part, {.has_compiled = compiles}, now += seconds);
  };

  begin_run({}, {});
  run_item(0, 5e-3, false);
  for (int i = 0; i < quick_items_before; ++i) run_item(1, 1e-4, false);
  run_item(1, 0.5, has_compiled);
  if (in_a_later_run) {
    begin_run(plan->learnt_of(0, now), plan->learnt_of(1, now));
  } else if (quick_items_before == 0) {
    return take_a_new_item(1).has_value();
  }
  for (const double end = now + 1; now < end; run_item(0, 5e-3, false)) {
    if (take_a_new_item(1)) return true;
  }
  return false;
}

TEST(planner, does_not_hold_a_part_that_compiled_against_a_gpu) {
  for (const int quick_items_before : {0, 1}) {
    for (const bool in_a_later_run : {false, true}) {
      EXPECT_TRUE(returns_to_the_gpu(quick_items_before, true, in_a_later_run));
      EXPECT_FALSE(returns_to_the_gpu(quick_items_before, false, in_a_later_run));
    }
  }
}

TEST(planner, gives_every_named_device_a_part_however_slow) {
  const scenario task = cluster_on(16, 1e-6, 1, 2);
  conditions known = after(cluster_on(16, 1e-6, 1, 100'000'000));
  EXPECT_EQ(run_planner(task, known).items[0][1], 0);
  known.are_devices_named = true;
  EXPECT_EQ(run_planner(task, known).items[0][1], 1);
}

TEST(planner, loses_one_item_at_most_to_a_slow_gpu_that_it_does_not_know) {
  EXPECT_EQ(run_planner(farm_on(2, 1e-3, 1, 600)).items[0][1], 1);
}

TEST(planner, sends_light_items_to_a_core_and_heavy_ones_to_the_gpu) {
  detail::resource cores;
  detail::resource gpu{.load = {.is_gpu = true, .slot_count = 2}};
  detail::planner plan;
  plan.add_slot_set(cores, 1, {}, false, 0);
  plan.add_slot_set(gpu, 2, {}, false, 0);
  double now = 0;
  std::array<std::array<int, 2>, 2> taken{};
  for (std::uint64_t job = 0; job < 400; ++job) {
    const double weight = job % 2 == 0 ? 1 : 1e5;
    plan.share({job, job_size::weighed(std::array{weight}), {0, 1}}, now);
    const std::size_t slot_set = plan.slots_wanted(0, now) != 0 ? 0 : 1;
    const detail::assignment part = plan.take({slot_set, 0}, now).value();
    now += slot_set == 0 ? 1e-6 * weight : 1e-3 + 1e-8 * weight;
    plan.finish(part, {}, now);
    taken.at(job % 2).at(slot_set) += job >= 100 ? 1 : 0;
  }
  EXPECT_GE(taken[1][1], 148);
  EXPECT_GE(taken[0][0], 140);
}

TEST(planner, forgets_a_dropped_job_and_no_other) {
  detail::resource cores;
  detail::planner plan;
  plan.add_slot_set(cores, 1, {}, false, 0);
  plan.share({1, 15, {0, 10}}, 0);
  plan.pin({1, 15, {10, 15}}, 0, 0);
  plan.share({2, 1, {0, 1}}, 0);
  EXPECT_EQ(plan.drop(1, 0, 0), 15);
  const detail::assignment left = plan.take({0, 0}, 0).value();
  EXPECT_EQ(left.job, 2);
  plan.finish(left, {}, 1);
  EXPECT_FALSE(plan.has_work());
}

TEST(job_size, refuses_weights_that_make_no_sense) {
  for (const double weight : {-1.0, double{NAN}, double{INFINITY}})
    EXPECT_THROW(static_cast<void>(detail::checked_weight(weight)), argument_error);
  EXPECT_TRUE(std::isfinite(
      job_size::weighed(std::array{detail::checked_weight(1e308), detail::checked_weight(1e308)})
          .units_of({0, 2})));
  EXPECT_TRUE(
      std::isfinite(1 / job_size::weighed(std::array{detail::checked_weight(1e-320)}).units_of({0, 1})));
  EXPECT_GT(job_size::weighed(std::array{1e30, detail::checked_weight(0)}).units_of({1, 2}), 0);
}

TEST(planner, rests_cores_that_could_add_almost_nothing) {
  const scenario task = cluster_on(16, 1e-4, 1e-7, 10'000'000);
  EXPECT_LT(run_planner(task, after(task)).items[0][0], 100);
  const scenario closer = cluster_on(16, 1e-4, 1e-6, 1'000'000);
  EXPECT_GT(run_planner(closer, after(closer)).items[0][0], 100'000);
}

TEST(planner, finds_the_rate_of_resting_cores_whose_first_parts_were_all_latency) {
  scenario task = cluster_on(16, 1e-6, 1e-6 / 16, 20'000'000);
  task.machine[0].launch = 50e-6;
  conditions misled = after(task);
  misled.remembered[0][0] = {.model = detail::cost_model({{1, 51e-6}, {1, 51e-6}, 1})};
  EXPECT_GT(efficiency(task, misled), 0.9);
}

TEST(planner, leaves_no_core_to_a_slow_gpu_whose_threads_only_wait) {
  const scenario task = farm_on(2, 1e-3, 1e-3, 3000);
  EXPECT_GT(efficiency(task), 0.97);

  detail::resource cores{.load = {.slot_count = 2}};
  detail::resource gpu{.load = {.is_gpu = true, .slot_count = 2}};
  const auto may_spin_at = [&](double on_the_gpu) {
    detail::planner plan;
    plan.add_slot_set(cores, 2, {detail::cost_model({{1, 1e-3}, {1, 1e-3}, 1})}, false, 0);
    plan.add_slot_set(gpu, 2, {detail::cost_model({{1, on_the_gpu}, {1, on_the_gpu}, 1})}, false, 0);
    plan.share({0, job_size::calls(100), {0, 100}}, 0);
    const detail::assignment part = plan.take({1, 0}, 0).value();
    plan.finish(part, {}, on_the_gpu);
    plan.leave_resources();
    return part.may_spin;
  };
  EXPECT_FALSE(may_spin_at(1e-3));
  EXPECT_TRUE(may_spin_at(1e-4));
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
}  // namespace yoke::simulator
