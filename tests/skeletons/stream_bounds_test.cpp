// What a stream holds by default, also when its items suddenly become large or slow.
#include <filesystem>
#include <fstream>
#include <map>
#include <ranges>
#include <variant>

#include <yoke/yoke.hpp>

#include "stream/admission.hpp"
#include "support/helpers.hpp"

namespace yoke {
namespace {

using namespace std::chrono_literals;
using support::eventually;

// Counts the objects that hold a share of it.
class census {
 public:
  [[nodiscard]] std::shared_ptr<int> share() {
    const std::scoped_lock lock(mutex_);
    most_ = std::max(most_, shares_.use_count());
    return shares_;
  }

  [[nodiscard]] long most() const { return most_; }

 private:
  std::mutex mutex_;
  std::shared_ptr<int> shares_ = std::make_shared<int>();
  long most_ = 0;
};

// It claims its size, so that a failing test does not fill the machine.
struct bulky {
  [[nodiscard]] std::size_t bytes_held() const { return share ? 256 << 10 : 0; }

  std::uint64_t number;
  std::shared_ptr<int> share;
};

constexpr std::uint64_t easy_items = 300'000;

// Calls `check` with the function in each kind of stage. It takes and gives a `bulky`.
template <class F, class Check>
void in_every_kind_of_stage(const F& f, const Check& check) {
  const on scope("cpu");
  const auto same = std::identity();
  check("farm", farm(f));
  check("farm of pipes", farm(2, pipe(f, same)));
  check("keyed farm", farm(f).by_key([](const bulky& each) { return each.number % 64; }));
  check("hyb_farm", hyb_farm(f));
  check("feedback", feedback(farm(f), [](const bulky&) { return false; }));
  check("route", route([](const bulky& each) { return each.number % 2; }, farm(f), farm(f)));
  check("farm of flat_maps", farm(flat_map([f](const bulky& each) { return std::array{f(each)}; })));
}

bulky numbered(std::uint64_t number) { return {number, nullptr}; }

TEST(a_stream, holds_few_large_items_after_many_small_ones) {
  census* alive = nullptr;
  const auto load = [&](const bulky& each) {
    return bulky{each.number, each.number < easy_items ? nullptr : alive->share()};
  };
  const auto check = [&](const char* kind, const auto& work) {
    census own;
    alive = &own;
    std::uint64_t next = 0;
    const auto sink = [&](const bulky& each) {
      next += each.number == next ? 1 : 0;
      if (each.share && next % 64 == 0) std::this_thread::sleep_for(1ms);
    };
    run(work, index_range{0, easy_items + 4000} | std::views::transform(numbered), sink, {.threads = 3});
    EXPECT_EQ(next, easy_items + 4000) << kind;
    EXPECT_LT(own.most(), std::string_view(kind) == "hyb_farm" ? 1500 : 1000) << kind;
  };
  in_every_kind_of_stage(load, check);
  check("serial", func(load));
  check("hyb_cluster",
        hyb_cluster(load).split([](const bulky& each) { return std::vector{each}; }).join([](auto all) {
          return all[0];
        }));
}

TEST(a_stream, holds_more_batches_for_slow_ones_that_recur_and_not_for_one_stall) {
  const auto batches_after = [](int stalls) {
    detail::admission bound(2, 0);
    for (int i = 1000; i != 0; --i) {
      const detail::admission::entry next{bound.room()};
      bound.enter(next);
      const bool is_slow = i % 50 == 0 && i <= 50 * stalls;
      bound.leave(next, is_slow ? 20e-3 : 1e-6 * static_cast<double>(next.items), 0);
    }
    std::size_t batches = 0;
    for (; bound.room() != 0; ++batches) bound.enter({bound.room()});
    return batches;
  };
  EXPECT_EQ(batches_after(1), batches_after(0));
  EXPECT_GT(batches_after(10), 4 * batches_after(0));
}

TEST(a_stream, gives_a_stage_no_time_once_its_batches_hold_too_much_together) {
  detail::overrun needs;
  detail::batch_limits limits = detail::admission(2, 0).limits();
  limits.of_source = &needs;
  needs.bytes = 32 << 20;
  EXPECT_GT(limits.last_tick_for(100), 1);
  needs.bytes = 48 << 20;
  EXPECT_TRUE(detail::quota(limits, 100).is_overdue());
}

TEST(a_stream, holds_few_large_items_that_its_input_makes) {
  census alive;
  const auto make = [&](std::uint64_t i) { return bulky{i, i < easy_items ? nullptr : alive.share()}; };
  run(farm(std::identity()), index_range{0, easy_items + 4000} | std::views::transform(make),
      [](const bulky& each) { std::this_thread::sleep_for(each.share && each.number % 64 == 0 ? 1ms : 0ms); },
      {.threads = 3});
  EXPECT_LT(alive.most(), 1000);
}

TEST(a_stream, keeps_results_coming_on_several_threads_when_items_turn_slow) {
  struct enough {};
  constexpr std::uint64_t watched = 100;
  constexpr std::uint64_t largest_batch = 32768;
  std::optional<support::overlap_meter> overlap;
  std::atomic<int> slow_calls = 0;
  std::atomic<bool> has_waited = false;
  const auto slow = [&](const bulky& each) {
    if (each.number >= easy_items) slow_calls += has_waited ? 0 : 1, overlap->visit(has_waited ? 50us : 2ms);
    return each;
  };
  in_every_kind_of_stage(slow, [&](const char* kind, const auto& work) {
    overlap.emplace();
    slow_calls = 0;
    has_waited = false;

    // In these one worker may keep the rest of its batch, so the others may join in only after it.
    const std::uint64_t patience = std::string_view(kind).starts_with("farm of") ? 2 * largest_batch : 0;
    const auto sink = [&](const bulky& each) {
      if (each.number < easy_items + watched) return;
      has_waited = true;
      if (overlap->most() >= 2 || each.number >= easy_items + watched + patience) throw enough();
    };
    EXPECT_THROW(
        run(work, index_range{0, 2 * easy_items} | std::views::transform(numbered), sink, {.threads = 4}),
        enough);
    EXPECT_LT(slow_calls, 2000) << kind;
    EXPECT_GE(overlap->most(), 2) << kind;
  });
}

class connection {
 public:
  explicit connection(census& all) : share_(all.share()) {}
  connection(connection&&) = default;

 private:
  std::shared_ptr<int> share_;
};

TEST(a_stream, holds_few_items_that_own_a_resource) {
  for (const std::size_t threads : {2U, 16U}) {
    census open;
    run(pipe(farm([&](std::uint64_t) { return connection(open); }), [](connection) {}),
        index_range{0, 30'000}, {threads});
    EXPECT_LT(open.most(), 600);
  }
}

TEST(a_live_stream, takes_few_large_items_while_its_sink_waits) {
  const auto taken_of = [](const auto& make) {
    using item = decltype(make());
    std::atomic<bool> goes = false;
    auto live =
        start<item>(farm(std::identity()),
                    [&](const item&) { return eventually([&] { return goes.load(); }); }, {.threads = 2});
    int taken = 0;
    for (int tries = 0; tries < 100; ++tries, std::this_thread::sleep_for(1ms)) {
      const item frame = make();
      taken += live.try_push(frame) ? 1 : 0;
    }
    goes = true;
    return taken;
  };
  const auto few = ::testing::AllOf(::testing::Ge(2), ::testing::Le(16));
  EXPECT_THAT(taken_of([] { return std::string(2 << 20, ' '); }), few);
  EXPECT_THAT(taken_of([] { return std::make_shared<std::string>(2 << 20, ' '); }), few);
  EXPECT_THAT(taken_of([] { return std::function<void()>(); }), few);
}

TEST(a_stream, holds_few_results_of_a_large_type_after_a_filter_has_long_passed_none) {
  using tile = std::array<std::uint64_t, 8192>;
  std::atomic<int> held = 0;
  int most = 0;
  const auto make = [&](std::uint64_t i) { return ++held, tile{i}; };
  run(pipe(filter([](std::uint64_t i) { return i >= easy_items; }),
           farm(make).by_key([](std::uint64_t i) { return i % 8; })),
      index_range{0, easy_items + 3000}, [&](const tile&) { most = std::max(most, held--); }, {.threads = 2});
  EXPECT_LT(most, 1000);
}

TEST(footprints, are_seen_through_containers_structures_and_owners) {
  const detail::scales weigh{1'000'000};
  const std::vector<char> kilobytes(10'000);
  struct message {
    int number;
    std::map<int, std::vector<char>> parts;
  };
  struct descriptor {  // NOLINT(*-special-member-functions)
    ~descriptor() { number = -1; }
    int number;
  };
  struct labelled {
    char label[8];  // NOLINT(*-avoid-c-arrays)
    std::vector<char> data;
  };
  struct derived : message {
    std::string more;
  };
  struct referring {
    std::string name;
    const std::vector<char>& table;  // NOLINT(*-avoid-const-or-ref-data-members)
  };
  const auto about = [](std::size_t bytes) {
    return ::testing::AllOf(::testing::Ge(bytes), ::testing::Lt(bytes + 5000));
  };
  EXPECT_THAT(weigh.of(std::vector(100, kilobytes)), about(1'000'000));
  EXPECT_THAT(weigh.of(message{1, {{1, kilobytes}, {2, kilobytes}}}), about(20'000));
  EXPECT_THAT(weigh.of(std::tuple(std::optional(kilobytes), std::variant<int, std::vector<char>>(kilobytes))),
              about(20'000));
  EXPECT_THAT(weigh.of(std::pair(std::make_unique<std::string>(10'000, ' '),
                                 std::make_shared<std::string>(10'000, ' '))),
              about(20'000));
  EXPECT_THAT(weigh.of(labelled{"a", kilobytes}), about(10'000));
  EXPECT_THAT(weigh.of(derived()), about(detail::scales::opaque_bytes));
  EXPECT_THAT(weigh.of(referring{"a", kilobytes}), about(0));
  EXPECT_THAT(weigh.of(std::shared_ptr<int[]>(new int[9])), about(1'000'000));  // NOLINT(*-avoid-c-arrays)
  EXPECT_THAT(weigh.of(matrix<float>(100, 100)), about(40'000));
  EXPECT_THAT(weigh.of(std::filesystem::path("a/b/c")), about(0));
  EXPECT_THAT(weigh.of(std::optional<std::ifstream>(std::in_place)), about(1'000'000));
  EXPECT_THAT(weigh.of(descriptor{3}), about(1'000'000));
  EXPECT_THAT(weigh.of(std::unique_ptr<std::FILE, int (*)(std::FILE*)>(std::tmpfile(), std::fclose)),
              about(1'000'000));
}

// A key that counts its copies.
struct counted_key {
  friend bool operator==(const counted_key& a, const counted_key& b) { return a.number == b.number; }
  friend auto operator<=>(const counted_key& a, const counted_key& b) { return a.number <=> b.number; }

  std::uint64_t number;
  std::shared_ptr<int> share;
};

TEST(a_keyed_farm, forgets_keys_that_hold_nothing) {
  const auto time_of = [](std::uint64_t i) { return std::chrono::milliseconds(i); };
  const auto sum_of = [](const auto& closed) { return closed.value; };
  const auto same = [](std::uint64_t i) { return i; };
  const auto check = [](const auto& inner) {
    for (const std::size_t threads : {1U, 3U}) {
      census keys;
      std::uint64_t sum = 0;
      run(farm(inner).by_key([&](std::uint64_t i) { return counted_key{i, keys.share()}; }),
          index_range{0, 100'000}, [&](std::uint64_t i) { sum += i; }, {threads, 1000});
      EXPECT_EQ(sum, 99'999ULL * 50'000);
      EXPECT_LT(keys.most(), 25'000);
    }
  };
  check(same);
  check(pipe(same, time_window(time_of, 100ms).fold(0UL, std::plus()), sum_of));
}

TEST(a_keyed_farm, keeps_the_state_of_a_callable_that_only_looks_constant) {
  struct counter {
    int operator()(std::uint64_t /*item*/) const { return ++calls; }
    mutable int calls = 0;
  };
  const auto counts =
      run(farm(counter()).by_key([](std::uint64_t i) { return i % 10'000; }), index_range{0, 20'000});
  EXPECT_EQ(std::ranges::count(counts, 2), 10'000);
}

TEST(containers_in_a_stream, start_as_zeros_in_memory_that_an_earlier_item_had) {
  const auto dirty_after_counting = [](int) {
    vector<std::uint8_t> frame(1 << 20);
    const auto pixels = frame.write();
    const auto zeros = std::ranges::count(pixels, 0);
    std::ranges::fill(pixels, 7);
    return zeros;
  };
  EXPECT_THAT(run(farm(dirty_after_counting), support::count_to(20)), ::testing::Each(1 << 20));
}

}  // namespace
}  // namespace yoke
