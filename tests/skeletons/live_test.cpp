// Live streams, and what oneTBB's flow graph must not be allowed to do to any stream.
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "stream/flow.hpp"
#include "support/helpers.hpp"
#include "support/threads.hpp"

namespace yoke {
namespace {

using support::eventually;
using ::testing::ElementsAre;

int doubled(int x) { return 2 * x; }

YOKE_WITH_ANY_THREADS(live_streams);

TEST_P(live_streams, deliver_each_item_before_the_next_is_pushed) {
  std::atomic<int> latest = 0;
  auto live =
      start<int>(pipe(doubled, farm(doubled), hyb_farm(doubled)), [&](int x) { latest = x; }, threads());
  for (int i = 1; i <= 50; ++i) {
    EXPECT_TRUE(live.push(i));
    ASSERT_TRUE(eventually([&] { return latest == 8 * i; }));
  }
  live.finish();
  EXPECT_FALSE(live.push(1));
}

TEST_P(live_streams, keep_each_pushers_order) {
  using message = std::pair<std::size_t, int>;
  std::array<int, 4> next{};
  auto live = start<message>(
      farm(std::identity()), [&](message m) { next.at(m.first) += m.second == next.at(m.first) ? 1 : 0; },
      threads());
  std::vector<std::jthread> pushers;
  pushers.reserve(next.size());
  for (std::size_t own = 0; own < next.size(); ++own) {
    pushers.emplace_back([&live, own] {
      for (int i = 0; i < 5000; ++i) live.push({own, i});
    });
  }
  pushers.clear();
  live.finish();
  EXPECT_THAT(next, ::testing::Each(5000));
}

TEST_P(live_streams, refuse_a_try_when_full_and_leave_the_item) {
  std::atomic<bool> is_held = true;
  std::vector<int> results;
  const auto hold = [&](std::unique_ptr<int> p) { return eventually([&] { return !is_held; }) ? *p : 0; };
  auto live =
      start<std::unique_ptr<int>>(pipe(hold, fold(0, std::plus())), [&](int x) { results.push_back(x); },
                                  {.threads = GetParam(), .max_in_flight = 2});
  auto third = std::make_unique<int>(4);
  EXPECT_TRUE(live.try_push(std::make_unique<int>(1)) && live.try_push(std::make_unique<int>(2)));
  EXPECT_FALSE(live.try_push(std::move(third)));
  EXPECT_TRUE(live.is_open());
  is_held = false;
  EXPECT_TRUE(live.push(std::move(third)));  // NOLINT(bugprone-use-after-move): it was refused
  live.finish();
  EXPECT_THAT(results, ElementsAre(7));
}

TEST_P(live_streams, wake_a_blocked_push_when_a_stage_throws_and_destroy_the_items) {
  const auto share = std::make_shared<int>();
  const auto fail_late = [](const std::shared_ptr<int>&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    throw std::range_error("late");
  };
  auto live = start<std::shared_ptr<int>>(fail_late, threads());
  int pushed = 0;
  while (live.push(share)) ++pushed;
  EXPECT_LT(pushed, 1000);
  EXPECT_TRUE(eventually([&] { return share.use_count() == 1; }));
  EXPECT_THROW(live.finish(), std::range_error);
}

TEST_P(live_streams, end_at_a_cancel_a_stop_or_an_exception_while_the_source_is_silent) {
  const auto work = pipe(fold(0, std::plus()), [](int) { ADD_FAILURE() << "the fold ended"; });
  auto cancelled_one = start<int>(work, threads());
  cancelled_one.push(1);
  cancelled_one.cancel();
  EXPECT_FALSE(cancelled_one.push(2));
  EXPECT_THROW(cancelled_one.finish(), cancelled);

  const std::stop_source stop;
  auto stopped = start<int>(work, {.threads = GetParam(), .stop = stop.get_token()});
  stop.request_stop();
  EXPECT_TRUE(eventually([&] { return !stopped.is_open(); }));
  EXPECT_THROW(stopped.finish(), cancelled);

  const auto unwind = [&] {
    auto abandoned = start<int>(work, threads());
    abandoned.push(1);
    throw std::range_error("elsewhere");
  };
  EXPECT_THROW(unwind(), std::range_error);
}

TEST_P(live_streams, deliver_what_they_accepted_when_they_go_out_of_scope_or_are_assigned_to) {
  std::vector<int> sums;
  const auto begin = [&] {
    return start<int>(fold(0, std::plus()), [&](int x) { sums.push_back(x); }, threads());
  };
  {
    auto live = begin();
    for (int i = 1; i <= 1000; ++i) live.push(i);
    live = begin();
    live.push(7);
  }
  EXPECT_THAT(sums, ElementsAre(500'500, 7));
}

TEST_P(live_streams, log_a_failure_that_nobody_asked_for) {
  const auto log_of = [&](bool asks) {
    ::testing::internal::CaptureStderr();
    {
      auto live = start<int>([](int) { throw std::range_error("unheard"); }, threads());
      live.push(1);
      if (asks) {
        EXPECT_THROW(live.finish(), std::range_error);
      }
    }
    return ::testing::internal::GetCapturedStderr();
  };
  EXPECT_THAT(log_of(false), ::testing::HasSubstr("unheard"));
  EXPECT_EQ(log_of(true), "");
}

TEST_P(live_streams, may_be_pushed_to_and_finished_by_their_own_sink_even_when_full) {
  std::optional<live_stream<int>> live;
  std::atomic<int> delivered = 0;
  const auto sink = [&](int x) {
    for (int child = 2 * x; child < std::min(2 * x + 2, 512); ++child) EXPECT_TRUE(live->push(child));
    if (++delivered == 511) live->finish();
  };
  live = start<int>(hyb_farm([](int x) { return x; }), sink, {.threads = GetParam(), .max_in_flight = 2});
  live->push(1);
  EXPECT_TRUE(eventually([&] { return !live->is_open(); }));
  live->finish();
  EXPECT_EQ(delivered, 511);
}

TEST_P(live_streams, may_be_destroyed_by_their_own_sink) {
  std::optional<live_stream<int>> live;
  std::atomic<bool> has_pushed = false;
  std::atomic<int> sum = 0;
  const auto token = std::make_shared<int>();
  const auto sink = [&, token](int x) {
    if (x == 2 && eventually([&] { return has_pushed.load(); })) live.reset();
    sum += x;
  };
  live = start<int>(farm(doubled), sink, threads());
  for (int i = 1; i <= 3; ++i) live->push(i);
  has_pushed = true;
  EXPECT_TRUE(eventually([&] { return token.use_count() == 2; })) << "the stream's copy of the sink is gone";
  EXPECT_EQ(sum, 12);
}

TEST(live_stream, keeps_the_placement_that_it_started_under) {
  std::string name;
  auto live = [&] {
    const on scope("seq");
    return start<int>([&](int) { name = this_device().name(); });
  }();
  live.push(0);
  live.finish();
  EXPECT_EQ(name, "seq");
}

// Whether every other thread of this process sleeps, as the kernel tells it.
bool others_sleep() {
  int running = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string status;
    std::getline(std::ifstream(task.path() / "stat"), status);
    running += status.find(") R ") != std::string::npos ? 1 : 0;
  }
  return running == 1;
}

TEST_P(live_streams, sleep_when_idle) {
  std::atomic<int> delivered = 0;
  auto live = start<int>(pipe(doubled, farm(doubled)), [&](int) { ++delivered; }, threads());
  live.push(1);
  int looks = 0;
  EXPECT_TRUE(eventually([&] { return (looks = delivered == 1 && others_sleep() ? looks + 1 : 0) == 20; }));
}

TEST(flow_graph, lets_no_stage_be_entered_from_a_users_own_parallel_loop) {
  static thread_local bool is_inside = false;
  std::atomic<int> entered_twice = 0;
  const auto loops = [&](int x) {
    if (std::exchange(is_inside, true)) ++entered_twice;
    tbb::parallel_for(0, 8, [](int) { std::this_thread::sleep_for(std::chrono::microseconds(50)); });
    is_inside = false;
    return x;
  };
  run(pipe(farm(loops), farm(loops)), support::count_to(200), {.threads = 4});
  EXPECT_EQ(entered_twice, 0);
}

TEST(flow_graph, never_emits_the_result_of_a_nested_loop_that_was_cut_short) {
  std::atomic<bool> has_begun = false;
  std::atomic<int> done = 0;
  const auto work = [&](int x) {
    if (x == 1 && eventually([&] { return has_begun.load(); })) throw std::range_error("the other item");
    tbb::parallel_for(0, 200, [&](int) {
      has_begun = true;
      std::this_thread::sleep_for(std::chrono::microseconds(100));
      ++done;
    });
  };
  EXPECT_THROW(run(farm(work), std::array{0, 1}, {.threads = 3}), std::range_error);
  EXPECT_EQ(done, 200);
}

TEST(flow_graph, has_an_arena_of_its_own_no_wider_than_the_skeleton) {
  const auto width = [](int) { return tbb::this_task_arena::max_concurrency(); };
  tbb::task_arena(1).execute([&] {
    EXPECT_THAT(run(pipe(doubled, doubled, width), std::array{0}, {.threads = 16}), ElementsAre(4));
  });
}

TEST(flow_graph, reports_a_stall) {
  const std::vector input{1, 2};
  detail::reader<const std::vector<int>&> items(input);
  detail::run_scope scope({.threads = 2}, {2});
  const auto stall = [&] {
    detail::flow whole(scope);
    // It awaits a number that no batch has.
    const auto add_stuck_node = [&](detail::graph_end& end) {
      auto& stuck = whole.make_node<tbb::flow::sequencer_node<detail::batch*>>(
          [](const detail::batch* next) { return next->order.back() + 1; });
      make_edge(*end.sender, stuck);
      end = {&stuck};
    };
    whole.run(items, detail::input_kind::stream, add_stuck_node);
  };
  EXPECT_THAT([&] { scope.place().pool->execute(stall); }, support::throws_with<error>("stalled"));
}

TEST(flow_graph, leaves_its_other_threads_to_a_pass_in_a_serial_stage) {
  const on scope("cpu");
  support::meeting four(4);
  const auto slowly = [&](std::uint64_t i) {
    if (i != 0) four.attend();  // the first is timed by itself
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return 1;
  };
  const auto count = [&](int) { return reduce(map(slowly, indices(16)), 0, plus); };
  EXPECT_THAT(run(count, std::array{0}, {.threads = 6}), ::testing::ElementsAre(16));
}

TEST(live_stream, may_be_used_by_the_items_that_it_throws_away) {
  std::atomic<bool> may_go_on = false;
  auto live = start<std::shared_ptr<void>>(
      [&](const auto&) { EXPECT_TRUE(support::eventually([&] { return may_go_on.load(); })); },
      {.threads = 1});
  std::atomic<int> found_closed = 0;
  for (int i = 0; i < 3; ++i) live.push({nullptr, [&](void*) { found_closed += live.is_open() ? 0 : 1; }});
  live.cancel();
  may_go_on = true;
  EXPECT_THROW(live.finish(), cancelled);
  EXPECT_EQ(found_closed, 3);
}

TEST(run, takes_nothing_out_of_a_range_that_only_refers_to_the_users_items) {
  struct all_of {
    std::vector<std::string>* items;
    [[nodiscard]] auto begin() const { return items->begin(); }
    [[nodiscard]] auto end() const { return items->end(); }
  };
  std::vector<std::string> words{"kept"};
  EXPECT_EQ(run(std::identity(), all_of{&words}), words);
  EXPECT_EQ(words.front(), "kept");
}

}  // namespace
}  // namespace yoke
