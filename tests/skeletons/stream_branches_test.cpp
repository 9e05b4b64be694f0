// `route`, `broadcast`, `tap`, `orbit`, and stages that are told of the end.
#include <yoke/yoke.hpp>

#include "support/helpers.hpp"

namespace yoke {
namespace {

using support::count_to;
using support::throws_with;
using ::testing::ElementsAre;
using ::testing::FieldsAre;

int doubled(int x) { return 2 * x; }
int negated(int x) { return -x; }

TEST(route, keeps_the_parallelism_of_its_skeletons) {
  support::meeting all(3);
  const auto meet = [&](int x) { return all.attend(), x; };
  const auto work = route([](int x) { return x != 0; }, pipe(meet, doubled), farm(2, pipe(meet, negated)));
  EXPECT_THAT(run(work, std::array{1, 2, 0}), ElementsAre(-1, -2, 0));
}

TEST(route, names_an_item_that_has_no_skeleton) {
  for (const std::size_t threads : {1U, 3U}) {
    for (const int number : {2, -1}) {
      std::vector<int> got;
      const auto work = route(std::identity(), doubled, negated).named("sorter");
      const auto attempt = [&] {
        got.clear(), run(work, std::array{1, number, 0}, [&](int x) { got.push_back(x); }, {threads});
      };
      EXPECT_THAT(attempt,
                  throws_with<argument_error>("sorter: route: item 1", "skeleton " + std::to_string(number)));
      EXPECT_THAT(got, ElementsAre(-1));
    }
  }
}

TEST(route, moves_items_and_takes_enumerators) {
  enum class size : std::uint8_t { small, large };
  using box = std::unique_ptr<int>;
  const auto open = [](box own) { return *own; };
  const auto work = pipe(
      [](int x) { return std::make_unique<int>(x); },
      route([](const box& own) { return *own < 2 ? size::small : size::large; }, open, pipe(open, negated)));
  EXPECT_THAT(run(work, count_to(4)), ElementsAre(0, 1, -2, -3));
}

TEST(broadcast, gives_a_tuple_for_each_item_or_one_for_folds) {
  const auto upto = flat_map([](int x) { return count_to(static_cast<std::size_t>(x)); });
  const auto greatest = fold(0, [](int a, int b) { return std::max(a, b); });
  for (const std::size_t threads : {1U, 3U}) {
    EXPECT_THAT(run(broadcast(
                        farm(doubled), [](int x) { return std::to_string(x); }, upto),
                    std::array{0, 2}, {threads}),
                ElementsAre(FieldsAre(0, "0", ElementsAre()), FieldsAre(4, "2", ElementsAre(0, 1))));
    EXPECT_THAT(run(broadcast(pipe(doubled, fold(0, std::plus())), greatest), count_to(5), {threads}),
                ElementsAre(FieldsAre(20, 4)));
    int first = 0;
    int second = 0;
    run(broadcast([&](int x) { first += x; }, [&](int x) { second -= x; }), count_to(5), {threads});
    EXPECT_THAT((std::array{first, second}), ElementsAre(10, -10));
  }
}

TEST(tap, sees_each_item_in_order) {
  std::vector<int> seen;
  const auto work =
      pipe(farm(doubled), tap([&](int x) { seen.push_back(x); }), farm([](int x) { return x / 2; }));
  EXPECT_EQ(run(work, count_to(5000)), count_to(5000));
  EXPECT_EQ(seen, run(doubled, count_to(5000)));
}

TEST(orbit, finds_every_permutation_once_and_in_one_order) {
  const auto moves = [](const std::vector<int>& order) {
    std::array next{order, order};
    std::swap(next[0][0], next[0][1]);
    std::ranges::rotate(next[1], next[1].begin() + 1);
    return next;
  };
  auto all = run(orbit(moves), std::array{count_to(7)}, {.threads = 4}).at(0);
  EXPECT_EQ(all, run(orbit(moves), std::array{count_to(7)}, {.threads = 1}).at(0));
  EXPECT_EQ(all.front(), count_to(7));
  std::ranges::sort(all);
  EXPECT_EQ(all.size(), 5040);
  EXPECT_EQ(std::ranges::adjacent_find(all), all.end());
}

TEST(orbit, follows_members_at_once_and_can_be_stopped) {
  support::meeting both(2);
  const auto next = [&](int x) { return x == 0 ? std::vector{1, 2} : (both.attend(), std::vector{0}); };
  EXPECT_THAT(run(orbit(next), std::array{0}, {.threads = 3}), ElementsAre(ElementsAre(0, 1, 2)));

  std::stop_source stop;
  const auto endless = [&](long x) { return x == 1000 && stop.request_stop(), std::array{x + 1}; };
  EXPECT_THROW(run(orbit(endless), std::array{0L}, {.stop = stop.get_token()}), cancelled);
}

template <class Last>
struct summing {
  int operator()(int x) { return sum += x, x; }
  Last at_end() { return Last{sum}; }

  int sum = 0;
};

TEST(a_stage_with_at_end, gives_what_it_still_holds) {
  for (const std::size_t threads : {1U, 3U}) {
    const auto work = pipe(summing<int>(), summing<std::optional<int>>(),
                           per_worker([] { return summing<std::vector<int>>(); }));
    EXPECT_THAT(run(work, std::array{1, 2}, {threads}), ElementsAre(1, 2, 3, 6, 12));
    EXPECT_THAT(run(work, std::vector<int>(), {threads}), ElementsAre(0, 0, 0));
    EXPECT_THAT(run(farm(summing<int>()).by_key([](int x) { return x % 2; }), std::array{1, 2, 3}, {threads}),
                ElementsAre(1, 2, 3, 4, 2));
  }
}

TEST(new_stages, show_in_a_recording_by_their_kinds) {
  using namespace std::chrono_literals;
  const auto time_of = [](int x) { return std::chrono::seconds(x); };
  const auto first = [](const auto& all) { return *std::ranges::begin(all); };
  const auto first_in = [](const auto& closed) { return closed.value.front(); };
  const recording whole;
  run(pipe(
          tap([](int) {}), route([](int) { return 0; }, doubled), broadcast(doubled),
          [](std::tuple<int> x) { return std::get<0>(x); }, orbit([](int) { return std::vector<int>(); }),
          first, batch(1, 1s), first, time_window(time_of, 1s), first_in,
          session_window(time_of, 1s).by_key(negated)),
      count_to(10), {.threads = 2});
  std::string names;
  const report figures = whole.figures();
  for (const stage_report& each : figures.pipes.at(0).stages) names += each.name;
  for (const char* kind :
       {"(tap)", "(route)", "(broadcast)", "(orbit)", "(batch)", "(time_window)", "(session_window)"})
    EXPECT_THAT(names, ::testing::HasSubstr(kind));
}

}  // namespace
}  // namespace yoke
