// Hybrid skeletons whose GPU side is made from a portable function, and containers between hybrid stages.
#include <yoke/core/testing.hpp>

#include "support/auto_gpu.hpp"
#include "support/placements.hpp"
#include "support/simulated_clock.hpp"

namespace yoke {
namespace {

using support::activity_of;
using support::count_to;
using ::testing::Each;
using ::testing::ElementsAre;

constexpr auto scrambled = YOKE_FN((uint64_t x) { return (uint32_t)((x * 0x9E3779B97F4A7C15UL) >> 40); });
constexpr auto root_of = YOKE_FN((uint32_t x) { return sqrt((float)x); });
constexpr auto is_large_root = YOKE_FN((float x) { return x > 2000.F; });

template <class F>
auto by_a_loop(const F& f, index_range items) {
  std::vector<decltype(f(0))> all;
  for (const std::uint64_t each : items) all.push_back(f(each));
  return all;
}

YOKE_UNDER_EVERY_PLACEMENT(portable_streams);

TEST_P(portable_streams, give_what_a_loop_gives) {
  const auto all_three = [](std::uint64_t x) { return is_large_root(root_of(scrambled(x))); };
  for (const std::uint64_t size : {0U, 1U, 67U, 50'001U}) {
    const index_range items{5, 5 + size};
    const std::vector<std::uint64_t> listed(items.begin(), items.end());
    const auto expected = by_a_loop(scrambled, items);
    EXPECT_EQ(run(hyb_farm(scrambled), items), expected);
    EXPECT_EQ(run(hyb_farm([](std::uint64_t x) { return scrambled(x); }, scrambled), listed), expected);
    EXPECT_EQ(run(pipe(hyb_farm(scrambled), hyb_farm(root_of), hyb_farm(is_large_root)), listed),
              by_a_loop(all_three, items));
    EXPECT_THAT(run(hyb_cluster(cluster(scrambled)), std::array{items, items}),
                ElementsAre(expected, expected));
    EXPECT_THAT(run(hyb_cluster(cluster(scrambled)), std::array{listed}), ElementsAre(expected));
  }
  EXPECT_EQ(run(hyb_farm(scrambled), index_range{0, 20}, {.threads = 1}), by_a_loop(scrambled, {0, 20}));
}

TEST_P(portable_streams, drop_only_the_item_that_reads_out_of_bounds) {
  const vector<int> table{5, 6, 7};
  const auto look_up = YOKE_CLOSURE((table), (int i) { return table[i]; });
  std::vector<int> items(3000, 1);
  items[2500] = 3;
  std::size_t received = 0;
  EXPECT_THROW(run(hyb_farm(look_up), items, [&](int) { ++received; }), argument_error);
  EXPECT_EQ(received, 2500);

  std::vector<std::uint64_t> dropped;
  const auto note = [&](const std::exception_ptr&, std::uint64_t position) { dropped.push_back(position); };
  EXPECT_EQ(run(hyb_farm(look_up).on_error(note), items), std::vector(2999, 6));
  EXPECT_EQ(run(hyb_cluster(cluster(look_up)).on_error(note), std::array{items, std::vector{0}}).size(), 1);
  EXPECT_THAT(dropped, ElementsAre(2500, 0));
}

YOKE_ON_EVERY_DEVICE(launched_streams);

TEST_P(launched_streams, take_many_items_in_a_launch_and_fuse_neighbours) {
  const on scope(gpu());
  constexpr std::uint64_t size = 200'000;
  const options two{.threads = 2};
  const activity fused =
      activity_of([&] { run(pipe(hyb_farm(scrambled), hyb_farm(root_of)), index_range{0, size}, two); });
  EXPECT_THAT(fused.kernels_launched, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(size / 100)));
  EXPECT_EQ(fused.bytes_uploaded, size * sizeof(std::uint64_t));
  EXPECT_EQ(fused.bytes_downloaded, size * sizeof(float));

  profile usage;
  const auto apart = pipe(hyb_farm(scrambled).record(usage), hyb_farm(root_of));
  EXPECT_EQ(activity_of([&] { run(apart, index_range{0, size}, two); }).bytes_downloaded,
            2 * size * sizeof(float));

  const activity whole =
      activity_of([&] { run(hyb_cluster(cluster(scrambled)), std::array{index_range{0, size}}, two); });
  EXPECT_EQ(whole.bytes_uploaded, 0);
  EXPECT_EQ(whole.bytes_downloaded, size * sizeof(std::uint32_t));
}

TEST_P(launched_streams, leave_containers_on_the_device_between_stages) {
  const on scope(cpu_and_gpu());
  const support::simulated_clock clock;
  struct frame {
    int number;
    vector<float> pixels;
  };
  const auto brighten = [](const frame& own) { return frame{own.number, own.pixels + 1.F}; };
  const auto make = [](int number) { return frame{number, vector<float>(1 << 20, 1)}; };
  const auto on_host = [](const frame& own) { return std::pair(own.pixels.get(7), false); };
  const auto on_gpu = [](const frame& own) { return std::pair(reduce(own.pixels, 0.F, max), true); };
  // An item at a time, so that the GPU never has a queue, and the cores are unknown or slow.
  const auto slowly = [&](const frame& own) {
    return support::simulated_clock::advance(std::chrono::milliseconds(100)), on_host(own);
  };
  const auto work = pipe(make, hyb_farm(brighten).workers(0, 1), hyb_farm(slowly, on_gpu));
  std::vector<std::pair<float, bool>> results;
  {
    const on there(gpu());
    run(work, count_to(2));
  }
  const activity done =
      activity_of([&] { results = run(work, count_to(12), {.threads = 3, .max_in_flight = 1}); });
  EXPECT_THAT(results, Each(::testing::Pair(2, ::testing::_)));
  EXPECT_GE(std::ranges::count(results, true, &std::pair<float, bool>::second), 10);
  EXPECT_LT(done.bytes_downloaded + done.bytes_uploaded, 3 << 22);
}

using portable_streams_under_auto = support::auto_gpu_test;

TEST_F(portable_streams_under_auto, go_on_without_a_gpu_that_fails) {
  const auto work = hyb_farm(scrambled).workers(0, 1);
  warm_up([&] { run(work, index_range{0, 10}); });
  const testing::fault broken({testing::call::launch, 2});
  EXPECT_EQ(run(work, index_range{0, 20'000}, {.threads = 2}), by_a_loop(scrambled, {0, 20'000}));
  EXPECT_TRUE(broken.has_struck());
}

}  // namespace
}  // namespace yoke
