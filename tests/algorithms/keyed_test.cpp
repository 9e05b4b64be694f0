// Reductions and scans over segments, runs and groups give what plain loops give.
#include <cmath>
#include <map>

#include "support/helpers.hpp"
#include "support/inputs.hpp"

namespace yoke {
namespace {

using support::for_each_input;
using support::holds;
using support::throws_with;
using support::transformed;
using words = std::vector<std::uint32_t>;

// x -> scale * x + shift. Composing two does not commute.
YOKE_STRUCT(linear, uint32_t scale; uint32_t shift;);

// clang-format off
constexpr auto linear_of = YOKE_FN((uint32_t v) { const linear made = {v >> 3 | 1, v}; return made; });
constexpr auto composed = YOKE_FN((linear f, linear g) { const linear made = {g.scale * f.scale, g.scale * f.shift + g.shift}; return made; });
constexpr auto difference = YOKE_FN((int a, int b) { return a - b; });
// clang-format on

constexpr linear first_step{3, 5};

// Lengths from 0 to thousands, with elements left over at both ends.
std::vector<int> offsets_within(const words& all) {
  std::mt19937 random(static_cast<unsigned>(all.size()) + (all.empty() ? 0 : all.back()));
  const unsigned longest_bits = random() % 2 == 0 ? 5 : 15;
  std::vector<int> offsets{static_cast<int>(all.size() / 50)};
  while (offsets.back() < std::ssize(all) - 3)
    offsets.push_back(std::min(offsets.back() + static_cast<int>(random() % (1U << random() % longest_bits)),
                               static_cast<int>(all.size() - 3)));
  offsets.push_back(offsets.back());
  return offsets;
}

words keys_of(const words& all) {
  return transformed(all, [](std::uint32_t each) { return each >> 29; });
}

YOKE_UNDER_EVERY_PLACEMENT(segments);

TEST_P(segments, are_reduced_in_order) {
  const auto check = [](const words& all) {
    const std::vector<int> offsets = offsets_within(all);
    std::vector<linear> expected(offsets.size() - 1, first_step);
    for (std::size_t row = 0; row < expected.size(); ++row) {
      for (int i = offsets[row]; i < offsets[row + 1]; ++i)
        expected[row] = composed(expected[row], linear_of(all[static_cast<std::size_t>(i)]));
    }
    EXPECT_TRUE(
        holds(reduce_segments(map(linear_of, wrap(all)), wrap(offsets), first_step, composed), expected));
  };
  for_each_input(check);
  const support::tuned_scope tiny(support::tiny_tuning());
  for_each_input({4500}, check);
}

TEST_P(segments, of_floats_have_the_same_bits_everywhere_and_stay_accurate) {
  constexpr std::uint32_t size = 9'000'001;  // so that a block has several tiles
  const vector<float> x =
      map(YOKE_FN((uint32_t i) { return 0.1F + (float)(i % 11) * 0.25F; }), indices(size));
  const vector<std::uint64_t> offsets{0, 1, 700, 700, 4096, 8192, 8192, 13'000, size};
  const vector<float> sums = reduce_segments(x, offsets, 0.F, plus);
  EXPECT_NEAR(sums.get(7) / reduce(x.slice(13'000, size), 0.F, plus), 1, 1e-5);
  const on alone("seq");
  EXPECT_TRUE(holds(sums, support::values_of(reduce_segments(x, offsets, 0.F, plus))));
}

TEST_P(segments, make_a_sparse_product) {
  const vector<float> weights{2, 3, 4, 5};
  const vector<int> columns{2, 0, 1, 2};
  const vector<int> offsets{0, 2, 2, 4};
  vector<float> x{1, 10, 100};
  x = reduce_segments(weights * gather(x, columns), offsets, 0, plus);
  EXPECT_TRUE(holds(x, std::vector<float>{203, 0, 540}));
}

TEST_P(segments, with_wrong_offsets_are_refused) {
  const vector<int> x{5, 3, 8, 1};
  const auto with = [&](const vector<int>& offsets) {
    return [&] { return reduce_segments(x, offsets, 0, plus); };
  };
  EXPECT_THAT(with({0, 3, 2, 4}),
              throws_with<argument_error>("reduce_segments: offset 2 at position 2 is less than the 3"));
  EXPECT_THAT(with({0, 5, 6}),
              throws_with<argument_error>("reduce_segments: offset 5 at position 1 is beyond the 4"));
  EXPECT_THAT(with({-2, -1}),
              throws_with<argument_error>("reduce_segments: offset -2 at position 0 is negative"));
  EXPECT_THAT(with(vector<int>()), throws_with<argument_error>("reduce_segments: there are no offsets"));

  vector<int> offsets{0, 2, 4};
  EXPECT_TRUE(holds(with(offsets)(), std::vector{8, 9}));
  offsets.set(0, 3);
  EXPECT_THROW(with(offsets)(), argument_error);
}

TEST(segment_operations, must_be_associative) {
  const vector<int> x{5, 3, 8, 1};
  const vector<int> keys(4);
  EXPECT_THAT([&] { return reduce_by_key(keys, x, difference); },
              throws_with<argument_error>("reduce_by_key: ", "not associative"));
  EXPECT_THAT([&] { return group_by(keys, x, difference); },
              throws_with<argument_error>("group_by: ", "not associative"));
  EXPECT_THAT([&] { return eval(inclusive_scan_by_key(keys, x, difference)); },
              throws_with<argument_error>("not associative"));
}

YOKE_UNDER_EVERY_PLACEMENT(keys);

TEST_P(keys, in_runs_are_reduced_and_scanned_in_order) {
  for_each_input([](const words& all) {
    const words of_each = keys_of(all);
    words firsts;
    std::vector<linear> totals;
    std::vector<linear> through;
    std::vector<linear> before;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const bool begins = i == 0 || of_each[i] != of_each[i - 1];
      before.push_back(begins ? first_step : composed(first_step, totals.back()));
      if (begins) firsts.push_back(of_each[i]), totals.push_back(linear_of(all[i]));
      if (!begins) totals.back() = composed(totals.back(), linear_of(all[i]));
      through.push_back(totals.back());
    }
    const vector<std::uint32_t> k(of_each);
    const auto values = map(linear_of, wrap(all));
    const auto [run_keys, run_totals] = reduce_by_key(k, values, composed);
    EXPECT_TRUE(holds(run_keys, firsts));
    EXPECT_TRUE(holds(run_totals, totals));
    EXPECT_TRUE(holds(inclusive_scan_by_key(k, values, composed), through));
    EXPECT_TRUE(holds(exclusive_scan_by_key(k, values, first_step, composed), before));
  });
}

TEST_P(keys, in_runs_number_their_elements) {
  for_each_input([](const words& all) {
    const words of_each = keys_of(all);
    std::vector<int> expected(all.size());
    for (std::size_t i = 1; i < all.size(); ++i)
      expected[i] = of_each[i] == of_each[i - 1] ? expected[i - 1] + 1 : 0;
    vector<int> x(all.size(), 1);
    x = exclusive_scan_by_key(wrap(of_each), x, 0, plus);
    EXPECT_TRUE(holds(x, expected));
  });
}

TEST_P(keys, in_any_order_are_grouped) {
  const auto check = [](const words& all) {
    for (const std::uint32_t groups : {50U, 5000U, 1'000'000U}) {
      std::map<std::uint32_t, linear> expected;
      for (const std::uint32_t each : all) {
        if (const auto [at, is_new] = expected.emplace(each % groups, linear_of(each)); !is_new)
          at->second = composed(at->second, linear_of(each));
      }
      vector<std::uint32_t> k;
      vector<linear> totals;
      tie(k, totals) = group_by(wrap(all) % groups, map(linear_of, wrap(all)), composed);
      EXPECT_TRUE(holds(k, transformed(expected, [](const auto& each) { return each.first; })));
      EXPECT_TRUE(holds(totals, transformed(expected, [](const auto& each) { return each.second; })));
    }
  };
  for_each_input({0, 1, 2305, 250'001}, check);
}

TEST_P(keys, that_are_nan_or_zero_make_one_group_each) {
  for (const std::size_t copies : {1U, 200U, 2000U}) {
    const vector<float> some{NAN, 0.F, -1.F, -0.F, -NAN, 0.F};
    const auto [k, counts] = group_by(spread(some, axis{0}, copies), vector<int>(6 * copies, 1), plus);
    EXPECT_TRUE(holds(k, std::vector{-1.F, 0.F, NAN}));
    EXPECT_TRUE(holds(
        counts, transformed(std::array{1, 3, 2}, [&](int each) { return each * static_cast<int>(copies); })));
  }
}

TEST(scans_by_key, are_wide_in_a_wide_target_and_take_a_scan) {
  const vector<int> x(3, 2'000'000'000);
  const vector<std::int64_t> sums = inclusive_scan_by_key(exclusive_scan(x * 0, 0, plus), x, plus);
  EXPECT_TRUE(holds(sums, std::vector<std::int64_t>{2'000'000'000, 4'000'000'000, 6'000'000'000}));
}

TEST(grouped_floats, repeat_on_any_number_of_cores) {
  const vector<float> x = map(YOKE_FN((uint32_t i) { return 1 / (float)(i % 977 + 1); }), indices(500'000));
  const auto sums_on = [&](const char* placement) {
    const on there(placement);
    return group_by(indices(x.size()) % 7, x, plus).second;
  };
  EXPECT_TRUE(holds(sums_on("cpu"), support::values_of(sums_on("seq"))));
}

}  // namespace
}  // namespace yoke
