// func, pipe, farm, cluster, feedback and run.
#include <list>
#include <memory>
#include <mutex>
#include <ranges>
#include <set>
#include <sstream>

#include <yoke/yoke.hpp>

#include "support/helpers.hpp"
#include "support/threads.hpp"

namespace yoke {
namespace {

using namespace std::chrono_literals;
using support::count_to;
using support::meeting;
using support::overlap_meter;
using ::testing::ElementsAre;

int identity(int x) { return x; }

// Later items overtake earlier ones in a farm of this.
int unevenly(int x) {
  if (x % 7 == 0) std::this_thread::sleep_for(300us);
  return x;
}

YOKE_WITH_ANY_THREADS(streams);

TEST_P(streams, change_the_items_type_from_stage_to_stage) {
  const auto work =
      pipe([](int x) { return std::to_string(x); }, farm([](const std::string& s) { return s + s; }),
           [](std::string& s) { return s.size() > 2; }, [](bool longer) { return longer ? 'L' : 's'; });
  EXPECT_THAT(run(work, std::list{1, 22, 3}, threads()), ElementsAre('s', 'L', 's'));
  EXPECT_THAT(run(work, std::vector<int>(), threads()), ElementsAre());
}

TEST_P(streams, keep_order_through_a_farm_and_start_each_run_from_the_first_state) {
  const auto in_sequence = [next = 0](int x) mutable { return x == next++ ? x : -1; };
  const auto work = pipe(farm(unevenly), in_sequence, farm(3, unevenly));
  for (int round = 0; round < 2; ++round) EXPECT_EQ(run(work, count_to(500), threads()), count_to(500));
}

TEST_P(streams, keep_order_when_batches_grow_large) {
  int expected = 0;
  run(
      farm(identity), std::views::iota(0, 1'000'000), [&](int x) { expected += x == expected ? 1 : 0; },
      threads());
  EXPECT_EQ(expected, 1'000'000);
}

TEST_P(streams, move_items_that_cannot_be_copied) {
  std::vector<std::unique_ptr<int>> items;
  items.push_back(std::make_unique<int>(1));
  items.push_back(std::make_unique<int>(50));
  const auto twice = [](std::unique_ptr<int> p) { return std::make_unique<int>(2 * *p); };
  const auto small = [](const std::unique_ptr<int>& p) { return *p < 10; };
  const auto results =
      run(pipe(farm(twice), feedback(twice, small), hyb_farm(twice)), std::move(items), threads());
  EXPECT_THAT(results, ElementsAre(::testing::Pointee(32), ::testing::Pointee(400)));
}

TEST_P(streams, leave_an_input_that_they_only_borrow_as_it_was) {
  std::vector<std::string> words{"a word too long to be held in place"};
  const auto consume = [](std::string&& word) { return std::string(std::move(word)).size(); };
  EXPECT_EQ(run(consume, words, threads()), run(consume, std::span(words), threads()));
  EXPECT_NE(words.front(), "");
}

TEST_P(streams, return_nothing_from_a_void_stage) {
  std::atomic<int> sum = 0;  // NOLINT(misc-const-correctness): the stage adds to it
  static_assert(std::is_void_v<decltype(run(farm([](int) {}), count_to(1)))>);
  run(farm([&](int x) { sum += x; }), count_to(100), threads());
  EXPECT_EQ(sum, 4950);
}

// Like a client, it sends each item only once it has the answer to the one before.
struct dialogue {
  using value_type = int;
  using difference_type = std::ptrdiff_t;

  int operator*() const { return sent; }
  dialogue& operator++() {
    ++sent;
    EXPECT_TRUE(support::eventually([&] { return *answered == sent; }));
    return *this;
  }
  void operator++(int) { ++*this; }

  const std::atomic<int>* answered;
  int sent = 0;
};

TEST_P(streams, let_no_item_of_a_single_pass_input_wait_for_a_later_one) {
  std::atomic<int> answered = 0;
  const std::ranges::subrange requests(std::counted_iterator(dialogue{&answered}, 50), std::default_sentinel);
  run(farm(identity), requests, [&](int) { ++answered; }, threads());
  EXPECT_EQ(answered, 50);

  std::istringstream text("3 4 5");
  EXPECT_THAT(run(identity, std::views::istream<int>(text), threads()), ElementsAre(3, 4, 5));
}

TEST_P(streams, hold_no_more_items_than_allowed) {
  for (const int limit : {1, 3, 64}) {
    std::atomic<int> inside = 0;
    const auto admitted = std::views::iota(0, 2000) | std::views::transform([&](int x) {
                            EXPECT_LE(++inside, limit);
                            return x;
                          });
    run(farm(identity), admitted, [&](int) { --inside; },
        {.threads = GetParam(), .max_in_flight = static_cast<std::size_t>(limit)});
    EXPECT_EQ(inside, 0);
  }
}

TEST_P(streams, use_no_more_threads_than_allowed) {
  overlap_meter meter;
  const auto visit = [&](int x) { return meter.visit(), x; };
  run(pipe(visit, farm(visit), hyb_farm(visit)), count_to(100), visit, threads());
  EXPECT_LE(meter.most(), GetParam());
}

struct own_error {
  int item;
};

TEST_P(streams, pass_on_an_exception_with_its_type_and_destroy_every_item) {
  const auto token = std::make_shared<int>();
  using item = std::pair<int, std::shared_ptr<int>>;
  const auto endless = std::views::iota(0) | std::views::transform([&](int x) { return item(x, token); });
  const auto keep = [](item x) { return x; };
  const auto fail = [](const item& x) { return x.first == 300 ? throw own_error{x.first} : x; };
  const auto expect_failure = [&](const auto& work, const auto& input, const auto& sink) {
    EXPECT_THAT([&] { run(work, input, sink, threads()); },
                ::testing::Throws<own_error>(::testing::Field(&own_error::item, 300)));
    EXPECT_EQ(token.use_count(), 1);
  };
  expect_failure(pipe(keep, farm(fail), keep), endless, keep);
  expect_failure(farm(keep), endless, fail);
  expect_failure(farm(keep), endless | std::views::transform(fail), keep);
  expect_failure(feedback(farm(2, pipe(keep, hyb_farm(fail))), [](const item&) { return false; }), endless,
                 keep);
}

TEST_P(streams, stop_when_asked) {
  std::stop_source stop;
  const options stoppable{.threads = GetParam(), .stop = stop.get_token()};
  const auto stop_at_100 = [&](int x) {
    if (x == 100) stop.request_stop();
    return x + 1;
  };
  EXPECT_THROW(run(feedback(stop_at_100, [](int) { return true; }), count_to(1), stoppable), cancelled);
  EXPECT_THROW(run([](int) { ADD_FAILURE() << "a stage ran after the stop"; }, count_to(5), stoppable),
               cancelled);
}

TEST_P(streams, cluster_an_items_elements) {
  const std::vector<std::vector<int>> items{count_to(100), {}, {7}};
  EXPECT_EQ(run(cluster(unevenly), items, threads()), items);
}

TEST_P(streams, cluster_with_a_split_and_a_join_that_may_see_the_item) {
  const auto letters = [](const std::string& word) {
    std::vector<std::string_view> parts;
    for (const char& letter : word) parts.emplace_back(&letter, 1);
    return parts;
  };
  const auto code = [](std::string_view letter) { return letter[0] - 'a'; };
  const auto count = [](const std::vector<int>& codes) { return codes.size(); };
  const auto label = [](std::string word, const std::vector<int>& codes) {
    for (const int each : codes) word += std::to_string(each);
    return word;
  };
  const std::vector<std::string> words{"cab", "", "d"};
  EXPECT_THAT(run(cluster(code, letters, count), words, threads()), ElementsAre(3, 0, 1));
  EXPECT_THAT(run(cluster(code, letters, label), words, threads()), ElementsAre("cab201", "", "d3"));
}

TEST_P(streams, feed_each_item_back_as_often_as_it_needs_and_at_least_once) {
  using walk = std::pair<int, int>;  // Collatz's: where it is, and its steps so far
  const auto step = [](walk w) {
    return walk(w.first % 2 == 0 ? w.first / 2 : 3 * w.first + 1, w.second + 1);
  };
  const auto again = [](walk w) { return w.first != 1; };
  std::vector<int> expected;
  for (int start = 1; start < 3000; ++start) {
    walk w = step({start, 0});
    while (again(w)) w = step(w);
    expected.push_back(w.second);
  }
  const auto work = pipe([](int x) { return walk(x, 0); }, feedback(farm(step), again), &walk::second);
  EXPECT_EQ(run(work, std::views::iota(1, 3000), threads()), expected);
}

TEST(pipe, runs_its_stages_at_once) {
  meeting all(3);
  const auto at = [&](int item) { return [&all, item](int x) { return x == item ? (all.attend(), x) : x; }; };
  EXPECT_EQ(run(pipe(at(2), at(1), at(0)), count_to(3), {.threads = 4}), count_to(3));
}

TEST(farm, runs_as_many_workers_as_asked_each_with_its_own_copy) {
  meeting all(3);
  overlap_meter meter;
  const auto first_call = [&, calls = 0](int) mutable {
    if (calls == 0) all.attend();
    meter.visit();
    return calls++ == 0;
  };
  EXPECT_EQ(std::ranges::count(run(farm(3, first_call), count_to(60), {.threads = 8}), true), 3);
  EXPECT_LE(meter.most(), 3);
  EXPECT_THROW(static_cast<void>(farm(0, identity)), argument_error);
}

TEST(farm, keeps_the_parallelism_of_what_is_in_it) {
  meeting all(4);
  EXPECT_EQ(run(farm(2, farm(2, [&](int x) { return all.attend(), x; })), count_to(4), {.threads = 6}),
            count_to(4));
}

TEST(cluster, runs_its_parts_at_once) {
  meeting all(3);
  const std::vector<std::vector<int>> items{count_to(3)};
  EXPECT_EQ(run(cluster([&](int x) { return all.attend(), x; }), items, {.threads = 3}), items);
}

TEST(feedback, has_several_items_going_round_at_once) {
  meeting all(2);
  const auto step = [&](int x) { return x >= 10 && x < 20 ? (all.attend(), x + 10) : x + 10; };
  EXPECT_THAT(run(feedback(farm(step), [](int x) { return x < 30; }), count_to(2), {.threads = 3}),
              ElementsAre(30, 31));
}

TEST(run, under_seq_stays_on_the_calling_thread) {
  const on scope("seq");
  const auto where = [](int) { return std::this_thread::get_id(); };
  EXPECT_THAT(run(farm(where), count_to(100), {.threads = 4}), ::testing::Each(std::this_thread::get_id()));
}

TEST(run, inside_a_stage_is_stopped_with_the_run_around_it) {
  std::stop_source stop;
  const auto endless_inside = [&](int) { run(farm([&](int) { stop.request_stop(); }), std::views::iota(0)); };
  EXPECT_THROW(run(farm(endless_inside), count_to(4), {.threads = 3, .stop = stop.get_token()}), cancelled);
}

}  // namespace
}  // namespace yoke
