// Windows by time, sessions and batches.
#include <ranges>

#include <yoke/yoke.hpp>

#include "support/helpers.hpp"
#include "support/plain_windows.hpp"
#include "support/properties.hpp"

namespace yoke {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;
using std::chrono::seconds;
using support::any_from;
using support::throws_with;
using ::testing::ElementsAre;
using ::testing::FieldsAre;

struct event {
  int key;
  long time;
  int number;
};

milliseconds time_of(const event& each) { return milliseconds(each.time); }
seconds in_seconds(int time) { return seconds(time); }

using numbers = std::vector<int>;
using row = std::tuple<int, long, long, numbers>;

// Times mostly rise, from below zero, with some far out of order and some long pauses.
std::vector<event> any_events(int keys) {
  std::vector<event> all(any_from<std::size_t>(0, 400));
  long now = any_from(-200, 50);
  int number = 0;
  const long disorder = any_from(0L, 1L) * any_from(0L, 30L);
  for (event& each : all) {
    now += any_from(0, 30) == 0 ? any_from(0, 100) : any_from(0, 2);
    each = {any_from(0, keys - 1), now - any_from(0L, disorder), number++};
  }
  return all;
}

struct window_trial {
  window_trial() {
    support::meaning::windows<int> plain(size, step, lateness);
    const auto take = [&](bool at_end) {
      for (const auto& each : plain.take_closed(at_end))
        expected.emplace_back(each.key, each.begin, each.end, each.items());
    };
    for (const event& each : events) {
      if (!plain.add(each.key, each.time, each.number)) expected_late.push_back(each.number);
      take(false);
    }
    take(true);
  }

  template <class Windows>
  void check(const Windows& plain, const auto& numbers_in) {
    numbers late;
    const auto windows = plain.lateness(milliseconds(lateness)).on_late([&](const event& each) {
      late.push_back(each.number);
    });
    std::vector<row> rows;
    const auto note = [&](int key, const auto& closed) {
      rows.emplace_back(key, closed.begin.count(), closed.end.count(), numbers_in(closed.value));
    };
    const options settings{any_from<std::size_t>(1, 5),
                           std::array<std::size_t, 3>{0, 0, 7}.at(any_from(0U, 2U))};
    if (keys == 1) {
      run(windows, events, [&](const auto& closed) { note(0, closed); }, settings);
    } else {
      run(
          windows.by_key(&event::key), events, [&](const auto& closed) { note(closed.key, closed); },
          settings);
    }
    RC_ASSERT(rows == expected);
    RC_ASSERT(late == expected_late);
  }

  template <class Windows>
  void check_both_forms(const Windows& windows) {
    check(windows, [](const std::vector<event>& all) {
      const auto own = all | std::views::transform(&event::number);
      return numbers(own.begin(), own.end());
    });
    check(windows.fold(numbers(), append), std::identity());
  }

  static constexpr auto append = [](numbers& all, const event& each) { all.push_back(each.number); };

  int keys = any_from(1, 6);
  long size = any_from(1, 24);
  long step = any_from(0, 3) == 0 ? 0 : any_from(0, 2) == 0 ? size : any_from(1L, size);
  long lateness = any_from(0L, 1L) * any_from(0L, 40L);
  std::vector<event> events = any_events(keys);
  std::vector<row> expected;
  numbers expected_late;
};

TEST(windows_by_time, are_what_brute_force_gives_on_any_number_of_threads) {
  support::expect_property(500, [] {
    window_trial one;
    const milliseconds size(one.size);
    if (one.step == 0) {
      one.check_both_forms(session_window(time_of, size));
      return;
    }
    if (one.step == one.size) one.check_both_forms(time_window(time_of, size));
    const auto sliding = time_window(time_of, size, milliseconds(one.step));
    one.check_both_forms(sliding);
    const auto merge = [](numbers& all, const numbers& later) {
      all.insert(all.end(), later.begin(), later.end());
    };
    one.check(sliding.fold(numbers(), window_trial::append, merge),
              [](numbers all) { return std::ranges::sort(all), all; });
  });
}

TEST(time_window, merges_folds_in_the_order_of_time_and_folds_each_item_once) {
  int folded = 0;
  const auto append = [&](const std::string& all, int time) { return ++folded, all + std::to_string(time); };
  const auto windows = time_window(in_seconds, 3s, 1s).lateness(5s).fold(std::string(), append, std::plus());
  const auto value_of = [](const auto& closed) { return closed.value; };
  EXPECT_THAT(run(pipe(windows, value_of), numbers{2, 1, 3}), ElementsAre("1", "12", "123", "23", "3"));
  EXPECT_EQ(folded, 3);
}

TEST(time_window, takes_time_points_and_any_units) {
  using std::chrono::sys_seconds;
  const auto at = [](int time) { return sys_seconds(seconds(time)); };
  EXPECT_THAT(run(time_window(at, 1min), numbers{-1, 0, 59, 60}),
              ElementsAre(FieldsAre(at(-60), at(0), numbers{-1}), FieldsAre(at(0), at(60), numbers{0, 59}),
                          FieldsAre(at(60), at(120), numbers{60})));
  EXPECT_THAT(run(time_window(in_seconds, 1500ms), numbers{1, 2}),
              ElementsAre(FieldsAre(0ms, 1500ms, numbers{1}), FieldsAre(1500ms, 3s, numbers{2})));
  const auto tenths = [](int time) { return std::chrono::duration<double>(time / 10.0); };
  EXPECT_THAT(run(time_window(tenths, 100ms), numbers{3}), ElementsAre(FieldsAre(300ms, 400ms, numbers{3})));
  EXPECT_THAT(run(time_window(in_seconds, 2s).lateness(500ms), numbers{2, 1}).front().value, ElementsAre(1));
}

TEST(time_window, moves_items_that_cannot_be_copied) {
  const auto time = [](const std::unique_ptr<int>& each) { return seconds(*each); };
  const auto boxed = [](int each) { return std::make_unique<int>(each); };
  const auto count = [](const auto& closed) { return closed.value.size(); };
  EXPECT_THAT(run(pipe(boxed, time_window(time, 2s), count), numbers{0, 1, 2}), ElementsAre(2, 1));
  EXPECT_THAT(run(pipe(boxed, session_window(time, 2s), count), numbers{0, 1, 3}), ElementsAre(2, 1));
  EXPECT_THAT([&] { run(pipe(boxed, time_window(time, 2s, 1s), count), numbers{0}); },
              throws_with<argument_error>("items that can be copied"));
}

TEST(windows_by_time, refuse_lengths_that_make_no_sense) {
  EXPECT_THAT([] { static_cast<void>(time_window(in_seconds, 0s)); },
              throws_with<argument_error>("time_window", "size"));
  EXPECT_THAT([] { static_cast<void>(time_window(in_seconds, 1s, 0s)); },
              throws_with<argument_error>("step"));
  EXPECT_THAT([] { static_cast<void>(time_window(in_seconds, 1s, 1001ms)); },
              throws_with<argument_error>("above the size"));
  EXPECT_THAT([] { static_cast<void>(session_window(in_seconds, -1s)); },
              throws_with<argument_error>("session_window", "gap"));
  EXPECT_THAT([] { static_cast<void>(time_window(in_seconds, 1s).lateness(-1s)); },
              throws_with<argument_error>("lateness"));
  const auto no_time = [](int) { return std::chrono::duration<double>(NAN); };
  EXPECT_THAT([&] { run(time_window(no_time, 1s), numbers{1}); },
              throws_with<argument_error>("item 0", "not a number"));
  EXPECT_THAT([] { static_cast<void>(batch(0, 1s)); }, throws_with<argument_error>("batch", "size"));
}

TEST(windows_by_time, end_the_run_at_a_late_item_with_the_windows_before_it) {
  for (const std::size_t threads : {1U, 4U}) {
    numbers ends;
    const auto work =
        farm(time_window(in_seconds, 10s)).by_key([](int time) { return time % 2; }).named("visits");
    const auto note = [&](const auto& closed) { ends.push_back(static_cast<int>(closed.end.count())); };
    const auto attempt = [&] { ends.clear(), run(work, numbers{1, 2, 12, 3, 25}, note, {threads}); };
    EXPECT_THAT(attempt, throws_with<argument_error>("visits: time_window: item 3 is late", "3 s", "12 s"));
    EXPECT_THAT(ends, ElementsAre(10, 10));

    std::vector<std::uint64_t> dropped;
    const auto careful = work.on_error(
        [&](const std::exception_ptr&, std::uint64_t position) { dropped.push_back(position); });
    EXPECT_EQ(run(careful, numbers{1, 2, 12, 3, 25}, {threads}).size(), 4);
    EXPECT_THAT(dropped, ElementsAre(3));
  }
}

TEST(windows_by_time, close_for_a_key_that_has_fallen_silent) {
  for (const std::size_t threads : {1U, 3U}) {
    std::atomic<int> closed_key = -1;
    auto live = start<event>(session_window(time_of, 5ms).by_key(&event::key),
                             [&](const auto& closed) { closed_key = closed.key; }, {threads});
    live.push({7, 0, 0});
    live.push({8, 5, 0});
    EXPECT_TRUE(support::eventually([&] { return closed_key == 7; }));
  }
}

TEST(windows_by_time, have_one_watermark_for_keys_within_keys_and_behind_a_route) {
  const auto count = [](int all, const event&) { return all + 1; };
  const auto windows = time_window(time_of, 10ms).on_late([](const event&) {}).fold(0, count);
  const auto by_both = farm(farm(windows).by_key(&event::number)).by_key(&event::key);
  const auto routed =
      farm(route([](const event& each) { return each.number; }, windows, windows)).by_key(&event::key);
  const std::vector<event> events{{0, 1, 0}, {0, 2, 1}, {0, 3, 1}, {1, 11, 0}, {2, 12, 1}, {0, 4, 1}};
  const auto value_of = [](const auto& closed) { return closed.value; };
  for (const std::size_t threads : {1U, 3U}) {
    EXPECT_THAT(run(pipe(by_both, value_of), events, {threads}), ElementsAre(1, 2, 1, 1));
    EXPECT_THAT(run(pipe(routed, value_of), events, {threads}), ElementsAre(1, 2, 1, 1));
  }
}

TEST(batch, fills_whatever_the_bound_on_items_in_flight) {
  for (const std::size_t threads : {1U, 3U}) {
    const auto sizes = run(pipe(batch(100, 1h), [](const numbers& some) { return some.size(); }),
                           support::count_to(250), {threads, 2});
    EXPECT_THAT(sizes, ElementsAre(100, 100, 50));
  }
}

TEST(batch, goes_when_its_time_runs_out_though_nothing_more_comes) {
  for (const std::size_t threads : {1U, 3U}) {
    std::atomic<std::size_t> received = 0;
    const auto by_parity = farm(batch(100, 2ms)).by_key([](int each) { return each % 2; });
    auto live = start<int>(pipe(by_parity, flat_map(std::identity()), batch(100, 2ms)),
                           [&](const numbers& some) { received += some.size(); }, {threads});
    for (const std::size_t pushed : {3U, 6U}) {
      for (const int each : {1, 2, 3}) live.push(each);
      EXPECT_TRUE(support::eventually([&] { return received == pushed; }));
    }
  }
}

TEST(batch, does_not_wait_for_a_stage_before_it) {
  std::atomic<bool> has_first = false;
  const auto hold_second = [&](int each) {
    return each == 0 || support::eventually([&] { return has_first.load(); });
  };
  run(pipe(hold_second, batch(100, 1ms)), numbers{0, 1},
      [&](const std::vector<bool>& some) {
        EXPECT_THAT(some, ElementsAre(true));
        has_first = true;
      },
      {.threads = 3});
}

TEST(batch, keeps_keys_apart) {
  const auto by_parity = farm(batch(2, 1h)).by_key([](int each) { return each % 2; });
  EXPECT_THAT(run(by_parity, support::count_to(5)), ElementsAre(numbers{0, 2}, numbers{1, 3}, numbers{4}));
}

}  // namespace
}  // namespace yoke
