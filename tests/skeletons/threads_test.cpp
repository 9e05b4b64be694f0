// The threads of a run or a pass: how many there are, their stacks, and their floating-point mode.
#include <cfenv>

#include "process/cpu_quota.hpp"
#include "support/helpers.hpp"
#include "support/placements.hpp"
#include "support/simulated_clock.hpp"

namespace yoke {
namespace {

using support::count_to;
using support::meeting;

// Each returns only once all are in progress.
template <class MakeWork>
void expect_calls_at_once(int calls, const MakeWork& make_work, const options& settings = {}) {
  meeting all(calls);
  const auto wait = [&](int x) { return all.attend(), x; };
  const std::vector<int> items = count_to(static_cast<std::size_t>(calls));
  EXPECT_EQ(run(make_work(wait), items, settings), items);
}

TEST(farm, with_a_number_of_workers_has_that_many_calls_at_once_whatever_the_cores) {
  expect_calls_at_once(300, [](auto wait) { return farm(300, wait); });
  expect_calls_at_once(40, [](auto wait) { return farm(40, wait).by_key(std::identity()); });
  expect_calls_at_once(60, [](auto wait) { return pipe(farm(std::identity()), farm(20, farm(3, wait))); });
  expect_calls_at_once(
      30, [](auto wait) { return pipe(window(30), cluster(farm(30, wait)), flat_map(std::identity())); });
}

TEST(run, gets_the_threads_that_it_asks_for_while_another_holds_all_the_cores) {
  std::atomic<bool> is_over = false;
  std::atomic<std::size_t> held = 0;
  const auto hold = [&](int) {
    ++held, static_cast<void>(support::eventually([&] { return is_over.load(); }));
  };
  auto other = start<int>(farm(hold));
  auto idle = start<int>(farm(hold), {.threads = detail::core_count() + 1});
  for (std::size_t i = 0; i < detail::core_count(); ++i) other.push(0);
  EXPECT_TRUE(support::eventually([&] { return held == detail::core_count(); }));
  for (const int threads : {2, 50})
    expect_calls_at_once(threads, [](auto wait) { return farm(wait); },
                         {.threads = static_cast<std::size_t>(threads)});
  is_over = true;
}

TEST(run, keeps_the_threads_that_it_asked_for_when_a_later_one_blocks) {
  const std::size_t cores = detail::core_count();
  std::atomic<bool> is_over = false;
  std::atomic<std::size_t> held = 0;
  const auto hold = [&](int) {
    ++held, static_cast<void>(support::eventually([&] { return is_over.load(); }));
  };
  std::jthread later;
  const auto begin_another = [&](int x) {
    if (x == 0) later = std::jthread([&] { run(farm(hold), count_to(cores)); });
    EXPECT_TRUE(support::eventually([&] { return held == cores; }));
    return x;
  };
  expect_calls_at_once(static_cast<int>(cores), [&](auto wait) { return pipe(begin_another, farm(wait)); },
                       {.threads = cores});
  is_over = true;
}

[[gnu::noinline]] int use_7_mib_of_stack() {
  std::array<volatile char, std::size_t{7} << 20> table;
  for (std::size_t at = table.size(); at != 0; at -= 1024) table.at(at - 1) = 1;
  return table.back();
}

TEST(run, has_threads_with_the_usual_stack) {
  const on scope("cpu");
  for (const options& settings : {options(), options{.threads = 3}}) {
    meeting both(std::min<int>(2, static_cast<int>(detail::core_count())));
    EXPECT_THAT(run(farm([&](int) { return both.attend(), use_7_mib_of_stack(); }), count_to(2), settings),
                ::testing::Each(1));
  }
}

YOKE_UNDER_EVERY_PLACEMENT(rounding);

TEST_P(rounding, is_the_callers_present_one_in_passes_and_streams) {
  const auto add = [](float tiny) {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    return 1 + tiny;
  };
  for (const int direction : {FE_UPWARD, FE_TONEAREST, FE_UPWARD, FE_TONEAREST}) {
    std::fesetround(direction);
    const float expected = direction == FE_UPWARD ? 0x1.000002p0F : 1;
    for (const std::size_t size : {std::size_t{100'000}, std::size_t{4'000'000}}) {
      const vector<float> tiny(size, 1e-10F);
      for (int pass = 0; pass < 3; ++pass)
        EXPECT_EQ(std::ranges::count(eval(tiny + 1.F).read(), expected), size);
    }
    EXPECT_THAT(run(farm(add), std::vector(50, 1e-10F)), ::testing::Each(expected));
    EXPECT_THAT(run(hyb_farm(add), std::vector(50, 1e-10F)), ::testing::Each(expected));
  }
}

// On this clock a share takes a microsecond however small it is, as it does when its time is cache misses.
TEST(a_small_pass, does_not_stay_shared_for_the_time_that_sharing_takes) {
  const on scope("cpu");
  const support::simulated_clock clock;
  std::atomic<int> calls_elsewhere = 0;
  const auto note = [&, caller = std::this_thread::get_id()](int x) {
    calls_elsewhere += std::this_thread::get_id() == caller ? 0 : 1;
    std::this_thread::yield();
    return x;
  };
  const vector<int> from(32, 1);
  vector<int> to;
  for (int pass = 0; pass < 1000; ++pass) {
    if (pass == 200) calls_elsewhere = 0;
    to = map(note, from);
  }
  EXPECT_EQ(calls_elsewhere, 0);
  EXPECT_EQ(reduce(to, 0, plus), 32);
}

TEST(cpu_quota, is_the_least_of_the_groups_above_the_process_in_either_version) {
  const auto quota_with = [](const std::string& groups, const std::map<std::string, std::string>& files) {
    const support::scratch_folder root;
    for (const char* folder : {"proc/self", "sys/fs/cgroup/pod/job", "sys/fs/cgroup/cpu,cpuacct"})
      std::filesystem::create_directories(root.path() / folder);
    static_cast<void>(root.write("proc/self/cgroup", groups));
    for (const auto& [name, text] : files) static_cast<void>(root.write("sys/fs/cgroup/" + name, text));
    return detail::cpu_quota(root.path());
  };
  EXPECT_EQ(
      quota_with("0::/pod/job\n", {{"pod/cpu.max", "250000 100000\n"}, {"pod/job/cpu.max", "max 100000\n"}}),
      3);
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "10000 100000\n"}}), 1);
  EXPECT_EQ(quota_with("0::/pod/job\n", {{"pod/job/cpu.max", "max 100000\n"}}), std::nullopt);
  const std::string old = "5:cpuset:/\n4:cpu,cpuacct:/docker/on-the-host\n";
  EXPECT_EQ(quota_with(old, {{"cpu,cpuacct/cpu.cfs_quota_us", "400000\n"},
                             {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}),
            4);
  EXPECT_EQ(quota_with(old, {{"cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                             {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}),
            std::nullopt);
}

}  // namespace
}  // namespace yoke
