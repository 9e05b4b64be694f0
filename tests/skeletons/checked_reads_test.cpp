// Reads through `array` and `neighbours` that go out of bounds, and the checks that a pass is spared.
#include "support/helpers.hpp"
#include "support/placements.hpp"
#include "support/tuned.hpp"

namespace yoke {
namespace {

using support::throws_with;
using support::values_of;
using ::testing::ElementsAre;

// clang-format off
YOKE_DEF(entry_at, (array<int> table, int64_t i) { return table[i]; });
constexpr auto look_up = YOKE_FN((array<int> table, int i) { return table[i]; });
constexpr auto sum_up_to = YOKE_FN((int own, array<int> table, int count) {
  for (int i = 0; i < count; ++i) own += table[i];
  return own;
});
constexpr auto follow = YOKE_FN((neighbours<int> p) { return p(p(0, 0) / 10, p(0, 0) % 10); });
constexpr auto reach_if_large = YOKE_FN((neighbours<int> p) { return p(0) > p(1) + 5 ? p(-3) : p(-1); });
// clang-format on

YOKE_UNDER_EVERY_PLACEMENT(checked_reads);

TEST_P(checked_reads, name_an_index_that_one_element_gives) {
  const vector<int> table(70'000, 1);
  for (const int wrong : {70'000, -1, INT_MIN}) {
    vector<int> at = indices(50'001);
    at.set(31'000, wrong);
    const auto refusal =
        throws_with<argument_error>("whole: index " + std::to_string(wrong), "array of 70000");
    EXPECT_THAT([&] { at = map(look_up, whole(table), at); }, refusal);
    EXPECT_EQ(at.get(17), 17) << "an input is never left half overwritten";
    EXPECT_THAT([&] { static_cast<void>(reduce(map(look_up, whole(table), at), 0, plus)); }, refusal);
    EXPECT_THAT([&] { static_cast<void>(eval(inclusive_scan(map(look_up, whole(table), at), plus))); },
                refusal);
  }
  EXPECT_THAT([] { static_cast<void>(eval(map(look_up, whole(vector<int>()), indices(3)))); },
              throws_with<argument_error>("array of 0"));
}

TEST_P(checked_reads, follow_an_array_into_helpers_and_past_a_name_that_hides_it) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
  const auto tangled = YOKE_FN((array<int> one, array<int> other, uint8_t i) {
    int sum = entry_at(i % 2 == 0 ? one : other, one[i] - 1);
    for (int turn = 0; turn < 1; ++turn) {
      const int other[2] = {100, 200};  // NOLINT(*-avoid-c-arrays)
      sum += other[1];
    }
    return sum + other.unchecked(0) + (i != 9 ? one : other)[0] - (one)[0];
  });
#pragma GCC diagnostic pop
  const vector<int> one{1, 2, 4};
  const vector<int> other{10, 20};
  EXPECT_THAT(values_of(eval(map(tangled, whole(one), whole(other), indices(2)))), ElementsAre(211, 230));
  EXPECT_THAT([&] { static_cast<void>(eval(map(tangled, whole(one), whole(other), indices(3)))); },
              throws_with<argument_error>("index 3", "array of 3"));
}

TEST_P(checked_reads, name_an_offset_that_one_element_gives) {
  matrix<int> m(90, 130, 1);
  EXPECT_EQ(reduce(eval(map_overlap(follow, m, 2, edge::nearest)), 0, plus), 90 * 130);
  m.set(45, 77, -32);
  EXPECT_THAT([&] { m = map_overlap(follow, m, 2, edge::nearest); },
              throws_with<argument_error>("(-3, -2)", "2 rows and 2 columns"));

  vector<int> x(5000, 1);
  x = map_overlap(reach_if_large, x, 1, edge::cyclic);
  x.set(4000, 9);
  EXPECT_THAT([&] { x = map_overlap(reach_if_large, x, 1, edge::cyclic); },
              throws_with<argument_error>("-3 is beyond the radius of 1"));
  EXPECT_EQ(reduce(x, 0, plus), 5008);
}

TEST_P(checked_reads, refuse_what_every_element_would_read_and_cover_any_callable) {
  const vector<int> table(100, 1);
  vector<int> y(1000, 5);
  EXPECT_THAT([&] { y = map(sum_up_to, y, whole(table), 101); }, throws_with<argument_error>("index 100"));
  EXPECT_THAT([&] { y = map_overlap(YOKE_FN((neighbours<int> p) { return p(2); }), y, 1, edge::mirror); },
              throws_with<argument_error>("offset 2"));
  EXPECT_THAT([&] { y = map([](array<int> all, int i) { return all[20 * i]; }, whole(table), y); },
              throws_with<argument_error>("index 100"));
  EXPECT_THAT([&] { y = map_overlap([](neighbours<int> p) { return p(p(0)); }, y, 4, edge::mirror); },
              throws_with<argument_error>("offset 5"));
  EXPECT_THAT(values_of(y), ::testing::Each(5));
}

TEST_P(checked_reads, go_in_tiles_for_a_gather_by_row_and_column) {
  const auto transposed = YOKE_FN(
      (uint64_t row, uint64_t column, array<int> all, uint64_t pitch) { return all[column * pitch + row]; });
  const matrix<int> m(77, 101, support::count_to(7777));
  for (const detail::tuning& numbers : {detail::usual_tuning, support::tiny_tuning()}) {
    const support::tuned_scope tuned(numbers);
    const matrix<int> turned = map(transposed, indices(101, 77), whole(m), 101);
    EXPECT_EQ(turned.get(100, 3), 403);
    EXPECT_EQ(values_of(eval(map(transposed, indices(77, 101), whole(turned), 77))), values_of(m));
    EXPECT_THAT([&] { static_cast<void>(eval(map(transposed, indices(102, 77), whole(m), 101))); },
                throws_with<argument_error>("index 7777"));
  }
}

TEST(read_probe, spares_the_checks_only_where_no_element_decides_a_read) {
  if (!support::is_optimised) GTEST_SKIP() << "an unoptimised or instrumented build may keep every check";
  const vector<int> x(100, 1);
  const auto is_checked = [](const auto& source) { return detail::needs_checks(source); };
  EXPECT_FALSE(is_checked(map(sum_up_to, x, whole(x), 100)));
  EXPECT_FALSE(is_checked(map(YOKE_FN((array<int> all, int i) { return all.unchecked(i); }), whole(x), x)));
  EXPECT_TRUE(is_checked(map(look_up, whole(x), x)));
  EXPECT_TRUE(is_checked(map(look_up, whole(x), indices(100))));
  EXPECT_TRUE(is_checked(
      map(YOKE_FN((int a, int b, array<int> all) { return a == b ? 0 : all[200]; }), x, x + 0, whole(x))));
  EXPECT_TRUE(is_checked(
      map(YOKE_FN((int own, array<int> all) { return own + all[all[0] - all[1]]; }), x, whole(x))));
}

}  // namespace
}  // namespace yoke
