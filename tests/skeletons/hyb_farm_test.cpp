// hyb_farm, with each device in the GPU's place.
#include <map>
#include <ranges>

#include <yoke/core/testing.hpp>
#include <yoke/yoke.hpp>

#include "support/devices.hpp"
#include "support/helpers.hpp"
#include "support/simulated_clock.hpp"

namespace yoke {
namespace {

using namespace std::chrono_literals;
using support::count_to;
using support::throws_with;
using ::testing::Each;

// Says which side ran an item, and on which device.
auto side(const std::string& label) {
  return [label](int) { return label + " on " + this_device().name(); };
}

const auto labelled = [] { return hyb_farm(side("cpu"), side("gpu")); };

YOKE_ON_EVERY_DEVICE(hybrid_farms);

TEST_P(hybrid_farms, with_fixed_shares_deal_16_and_4_of_20) {
  const on scope(cpu_and_gpu());
  for (const std::size_t threads : {1U, 2U, 8U}) {
    const auto seen = run(labelled().workers(4, 1).round_robin(), count_to(20), {.threads = threads});
    EXPECT_EQ(std::ranges::count(seen, "cpu on cpu"), 16);
    for (const std::size_t item : {4U, 9U, 14U, 19U}) EXPECT_EQ(seen[item], "gpu on " + gpu());
  }
}

TEST_P(hybrid_farms, with_fixed_shares_keep_their_turns_when_a_batch_is_cut) {
  struct result {
    [[nodiscard]] std::size_t bytes_held() const { return item % 500 == 499 ? 5 << 20 : 0; }

    int item;
    bool is_from_the_gpu;
  };
  const on scope(cpu_and_gpu());
  const auto work = hyb_farm([](int x) { return result{x, false}; }, [](int x) { return result{x, true}; });
  const auto results = run(work.workers(2, 1).round_robin(), count_to(5000), {.threads = 3});
  EXPECT_EQ(std::ranges::count_if(results, [](result r) { return r.is_from_the_gpu == (r.item % 3 == 2); }),
            5000);
}

TEST_P(hybrid_farms, with_fixed_shares_give_each_core_its_own_copy) {
  const on scope(cpu_and_gpu());
  const auto count_calls = [calls = 0](int) mutable { return ++calls; };
  EXPECT_THAT(run(hyb_farm(count_calls, [](int) { return 0; }).workers(2, 1).round_robin(), count_to(9),
                  {.threads = 4}),
              ::testing::ElementsAre(1, 1, 0, 2, 2, 0, 3, 3, 0));
}

TEST_P(hybrid_farms, give_everything_to_the_one_side_that_the_placement_has) {
  for (const auto& work : {labelled(), labelled().workers(0, 1), labelled().workers(3, 0).round_robin()}) {
    const on host("cpu");
    EXPECT_THAT(run(work, count_to(30)), Each("cpu on cpu"));
    const on device(gpu());
    EXPECT_THAT(run(work, count_to(30)), Each("gpu on " + gpu()));
  }
}

TEST_P(hybrid_farms, keep_to_the_workers_asked_for) {
  const on scope(cpu_and_gpu());
  EXPECT_THAT(run(labelled().workers(0, 1), count_to(30)), Each("gpu on " + gpu()));
  support::overlap_meter meter;
  const auto work = hyb_farm([&](int) { meter.visit(); }, [](int) { ADD_FAILURE() << "a GPU took part"; });
  run(work.workers(2, 0), count_to(50), {.threads = 6});
  EXPECT_LE(meter.most(), 2);
}

TEST_P(hybrid_farms, keep_order_and_use_every_named_device) {
  const on scope(cpu_and_gpu());
  for (const std::size_t items : {2U, 20'000U}) {
    profile usage;
    EXPECT_EQ(run(hyb_farm([](int x) { return x; }).record(usage), count_to(items), {.threads = 3}),
              count_to(items));
    EXPECT_EQ(usage.devices().size(), 2);
    EXPECT_EQ(usage.items(), items);
  }
}

TEST_P(hybrid_farms, never_leave_an_item_to_each_other) {
  const on scope(cpu_and_gpu());
  // The side that an item goes to changes with the time at which it is asked, many times in this run.
  EXPECT_TRUE(run(hyb_farm([](int x) { return x; }), count_to(300'000), {.threads = 1}) == count_to(300'000));
}

TEST_P(hybrid_farms, learn_which_side_finishes_first) {
  const on scope(cpu_and_gpu());
  const support::simulated_clock clock;
  const auto slow = [](int) { return support::simulated_clock::advance(200ms), 1; };
  const auto fast = [](int) { return 0; };
  for (const auto& slow_items :
       {run(hyb_farm(slow, fast), count_to(200), {.threads = 2, .max_in_flight = 1}),
        run(hyb_farm(fast, slow), count_to(200), {.threads = 2, .max_in_flight = 1})}) {
    EXPECT_LE(std::ranges::count(slow_items, 1), 4);
  }
}

TEST_P(hybrid_farms, weigh_each_item_and_refuse_a_weight_that_makes_no_sense) {
  const on scope(cpu_and_gpu());
  std::atomic<int> weighed = 0;
  const auto work =
      hyb_farm([](int x) { return x; }).named("sized").weight([&](int x) { return ++weighed, x; });
  for (const std::size_t threads : {1U, 3U})
    EXPECT_EQ(run(work, count_to(5000), {.threads = threads}), count_to(5000));
  EXPECT_EQ(weighed, 10'000);
  EXPECT_THAT([&] { run(work, std::array{1, -2}); }, throws_with<argument_error>("weight", "-2"));

  const auto parts =
      hyb_cluster([](std::span<const int> part) { return std::vector(part.begin(), part.end()); });
  const auto size_of = [](const std::vector<int>& item) { return item.size() * item.size(); };
  const std::vector items{count_to(0), count_to(900), count_to(7)};
  EXPECT_EQ(run(parts.weight(size_of), items), items);
}

TEST_P(hybrid_farms, have_two_items_on_a_gpu_at_once) {
  const on scope(gpu());
  support::meeting both(2);
  const auto work = hyb_farm([&](int x) { return both.attend(), x; }).workers(0, 1).round_robin();
  EXPECT_EQ(run(work, count_to(2), {.threads = 2}), count_to(2));
}

// The GPU holds item 0 while both of the run's threads meet in the stage before it.
template <class Hybrid>
void expect_no_thread_waits_for_the_gpu(Hybrid make_hybrid) {
  support::meeting all(3);
  const auto meet_later = [&](int x) { return x != 0 ? (all.attend(), x) : x; };
  const auto as_range = [](int x) { return index_range{0, x == 0 ? 1U : 0U}; };
  const auto hold_first = [&](index_range item) {
    if (!item.empty()) all.attend();
  };
  run(pipe(farm(pipe(meet_later, as_range)), make_hybrid(hold_first)), count_to(3), {.threads = 2});
}

TEST_P(hybrid_farms, and_clusters_leave_the_hosts_threads_free_while_a_gpu_works) {
  const on scope(gpu());
  expect_no_thread_waits_for_the_gpu([](auto body) { return hyb_farm(body); });
  expect_no_thread_waits_for_the_gpu([](auto body) { return hyb_cluster(body); });
}

TEST_P(hybrid_farms, pass_on_either_sides_exception) {
  const on scope(cpu_and_gpu());
  const auto fine = [](int x) { return x; };
  const auto failing = [](int) -> int { throw std::out_of_range("from " + this_device().name()); };
  const auto endless = std::views::iota(0);
  EXPECT_THAT([&] { run(hyb_farm(fine, failing), endless, fine); },
              throws_with<std::out_of_range>("from " + gpu()));
  EXPECT_THAT([&] { run(hyb_farm(failing, fine), endless, fine); },
              throws_with<std::out_of_range>("from cpu"));
}

TEST_P(hybrid_farms, show_the_runs_placement_to_plain_stages_on_any_thread) {
  const on scope(gpu());
  const auto many = [](int) { return count_to(20); };
  for (const auto& seen : run(farm(pipe(many, cluster(side("plain")))), count_to(50), {.threads = 4})) {
    EXPECT_THAT(seen, Each("plain on " + gpu()));
  }
}

TEST(hyb_farm, refuses_worker_counts_that_make_no_sense) {
  EXPECT_THAT([] { static_cast<void>(labelled().workers(0, 0)); },
              throws_with<argument_error>("at least one"));
  EXPECT_THAT([] { static_cast<void>(labelled().workers(SIZE_MAX, 1)); },
              throws_with<argument_error>("1024 at most"));
}

// Such items end a batch early, and what is left of it, some of it done, is dealt out again.
TEST(hyb_farm, counts_each_item_once_when_results_turn_large) {
  const on scope("cpu");
  const auto made = [](int i) { return std::vector<char>(i < 3000 ? 1 : 1 << 20); };
  const auto size_of = [](const std::vector<char>& bytes) { return bytes.size(); };
  profile usage;
  const recording whole;
  run(pipe(hyb_farm(made).workers(3, 0).round_robin().record(usage), size_of), count_to(3600),
      {.threads = 3});
  EXPECT_EQ(usage.items(), 3600);
  EXPECT_EQ(whole.figures().jobs.at(0).devices.at(0).items, 3600);
}

TEST(hyb_farm, with_fixed_shares_waits_for_the_gpu_that_auto_finds) {
  YOKE_NEEDS_POCL();
  const testing::pretend_gpu pretence({.expected = 1h, .actual = 20ms});
  const on scope("auto");
  EXPECT_EQ(std::ranges::count(run(labelled().workers(4, 1).round_robin(), count_to(20)), "cpu on cpu"), 16);
}

TEST(hyb_farm, under_auto_counts_each_card_once_and_the_cpu_not_as_one) {
  const device_list all = devices();
  const auto count_gpus = [&](backend which) {
    return std::ranges::count_if(all, [&](device d) { return d.info().is_gpu && d.info().backend == which; });
  };
  const on scope("auto");
  profile usage;
  run(labelled().round_robin().record(usage), count_to(100), {.threads = 2});
  EXPECT_EQ(usage.devices().size(), 1 + std::max(count_gpus(backend::cuda), count_gpus(backend::opencl)));
}

}  // namespace
}  // namespace yoke
