// Selections, searches for one element, histograms, gathers and scatters give what plain loops give.
#include <atomic>
#include <cmath>

#include "support/helpers.hpp"
#include "support/inputs.hpp"

namespace yoke {
namespace {

using support::for_each_input;
using support::holds;
using support::throws_with;
using support::transformed;
using words = std::vector<std::uint32_t>;

YOKE_STRUCT(crate, uint32_t kind; uint32_t contents[8];);  // NOLINT(*-avoid-c-arrays)

// clang-format off
constexpr auto is_marked = YOKE_FN((uint32_t v) { return (v & 0x102) != 0; });
constexpr auto is_rare = YOKE_FN((uint32_t v) { return v % 20011 == 7; });
constexpr auto same_kind = YOKE_FN((crate a, crate b) { return a.kind == b.kind; });
constexpr auto then = YOKE_FN((uint32_t before, uint32_t v) { return 31 * before + v; });
// clang-format on

template <class T, class Keep>
std::vector<T> kept(std::vector<T> values, const Keep& keep) {
  std::size_t position = 0;
  std::erase_if(values, [&](const T&) { return !keep(position++); });
  return values;
}

YOKE_UNDER_EVERY_PLACEMENT(selections);

TEST_P(selections, keep_the_order) {
  for_each_input([](const words& all) {
    const vector<std::uint32_t> x(all);
    EXPECT_TRUE(holds(select(x, is_rare), kept(all, [&](std::size_t i) { return is_rare(all[i]); })));
    vector<std::uint32_t> yes;
    vector<std::uint32_t> no{1, 2};
    tie(yes, no) = partition(wrap(all), is_marked);
    EXPECT_TRUE(holds(yes, kept(all, [&](std::size_t i) { return is_marked(all[i]); })));
    EXPECT_TRUE(holds(no, kept(all, [&](std::size_t i) { return !is_marked(all[i]); })));
  });
}

// A CUDA device looks back over 256 tiles of 8,192.
TEST_P(selections, of_millions_leave_nothing_beyond_their_end) {
  const vector<std::uint32_t> x = indices(5'000'001) * 2654435761U;
  const words all = support::values_of(x);
  words expected = kept(all, [&](std::size_t i) { return is_marked(all[i]); });
  vector<std::uint32_t> some = select(x, is_marked);
  some.resize(all.size());
  expected.resize(all.size());
  EXPECT_TRUE(holds(some, expected));
}

TEST_P(selections, take_structures_and_flags_from_an_expression) {
  for_each_input([](const words& all) {
    const auto crates = transformed(
        all, [](std::uint32_t each) { return crate{each >> 30, {each, 1, 2, 3, 4, 5, 6, ~each}}; });
    const vector<crate> x(crates);
    EXPECT_TRUE(
        holds(select(x, wrap(all) % 3U), kept(crates, [&](std::size_t i) { return all[i] % 3 != 0; })));
    EXPECT_TRUE(holds(unique(x, same_kind), kept(crates, [&](std::size_t i) {
                        return i == 0 || crates[i].kind != crates[i - 1].kind;
                      })));
  });
}

TEST_P(selections, drop_repeats_from_an_unaligned_expression) {
  for_each_input([](const words& all) {
    const std::size_t skipped = std::min<std::size_t>(all.size(), 1);
    words expected =
        transformed(std::span(all).subspan(skipped), [](std::uint32_t each) { return each / 0x10000000; });
    expected.erase(std::ranges::unique(expected).begin(), expected.end());
    EXPECT_TRUE(holds(unique(wrap(all).slice(skipped, all.size()) / 0x10000000U), expected));
  });
}

TEST_P(selections, go_through_any_rank_in_row_major_order) {
  const matrix<std::uint32_t> m(2, 3, words{4, 4, 2, 4, 9, 2});
  EXPECT_TRUE(holds(unique(transpose(m)), words{4, 9, 2}));
  const matrix<std::uint32_t> flags(2, 3, words{0, 1, 256, 0, 1, 0});
  EXPECT_TRUE(holds(select(transpose(m), transpose(flags)), words{4, 9, 2}));
  EXPECT_TRUE(holds(select(transpose(m), indices(6) % 2), words{4, 9, 2}));
  EXPECT_TRUE(holds(sort(m), words{2, 2, 4, 4, 4, 9}));
  EXPECT_EQ(arg_max(transpose(m)), 3);
  EXPECT_EQ(find_if(transpose(m), is_marked), 4);
  EXPECT_THAT([&] { return select(m, indices(5)); },
              throws_with<argument_error>("select: the sizes 6 and 5 differ"));
}

TEST_P(selections, take_comparisons_of_expressions) {
  const vector<float> x{-1, 0, 2, NAN, 5, 7};
  const auto at = indices(6);
  EXPECT_TRUE(holds(select(at, (x > 0 && x <= 5) || x < -0.5F), std::vector<std::uint64_t>{0, 2, 4}));
  EXPECT_TRUE(holds(eval((x != x) + 2 * (x >= at) + 4 * !(2 == x)),
                    std::vector{4, 4, 2, 5, 6, 6}));  // NOLINT(misc-redundant-expression)
}

TEST_P(selections, find_and_count) {
  for_each_input([](const words& all) {
    const vector<std::uint32_t> x(all);
    const auto position_of = [&](auto found) { return static_cast<std::uint64_t>(found - all.begin()); };
    EXPECT_EQ(find_if(x, is_rare), position_of(std::ranges::find_if(all, is_rare)));
    EXPECT_EQ(count_if(x, is_marked), std::ranges::count_if(all, is_marked));
    EXPECT_EQ(any_of(x, is_rare), std::ranges::any_of(all, is_rare));
    EXPECT_EQ(all_of(x, is_marked), std::ranges::all_of(all, is_marked));
    EXPECT_EQ(arg_min(x), position_of(std::ranges::min_element(all)));
    EXPECT_EQ(arg_max(x), position_of(std::ranges::max_element(all)));
  });
}

TEST_P(selections, take_nan_as_the_greatest) {
  const vector<float> x{NAN, 0.F, -0.F, 5, NAN};
  EXPECT_EQ(arg_min(x), 1);
  EXPECT_EQ(arg_max(x.slice(1, 5)), 3);
}

TEST(plain_predicates, are_called_once_for_each_element) {
  std::atomic<int> calls = 0;
  const auto next = [&](std::uint64_t) { return calls++; };
  const vector<int> even = select(map(next, indices(10'000)), [](int each) { return each % 2 == 0; });
  EXPECT_EQ(calls, 10'000);
  EXPECT_EQ(even.size(), 5000);
  EXPECT_TRUE(all_of(even, [](int each) { return each % 2 == 0; }));
}

TEST(plain_predicates, are_not_called_far_beyond_what_is_found) {
  std::atomic<int> calls = 0;
  EXPECT_EQ(find_if(indices(100'000'000), [&](std::uint64_t each) { return ++calls, each >= 70'000; }),
            70'000);
  EXPECT_LT(calls, 2'000'000);
}

YOKE_UNDER_EVERY_PLACEMENT(positions);

TEST_P(positions, are_counted_in_bins) {
  for_each_input([](const words& all) {
    const vector<std::uint32_t> x(all);
    for (const std::uint32_t bins : {1U, 200U, 3000U, 10'000U}) {
      if (bins > 10 * all.size() + 200) continue;
      std::vector<std::uint64_t> expected(bins);
      for (const std::uint32_t each : all) ++expected[each % bins];
      EXPECT_TRUE(holds(histogram(x % bins, bins), expected)) << bins;
    }
  });
}

TEST_P(positions, of_bytes_may_be_negative_or_fill_every_bin) {
  const vector<std::int8_t> bytes{3, 127, -128, 3};
  EXPECT_EQ(histogram(bytes.slice(0, 2), 300).get(127), 1);
  EXPECT_THAT([&] { return histogram(bytes, 300); },
              throws_with<argument_error>("histogram: bin -128 at position 2", "300"));
  EXPECT_THAT([&] { return histogram(bytes, 0); },
              throws_with<argument_error>("histogram: bin 3 at position 0"));
}

TEST_P(positions, gather_and_scatter) {
  for_each_input([](const words& all) {
    const auto size = static_cast<std::uint32_t>(all.size() / 2 + 1);
    const words at = transformed(all, [&](std::uint32_t each) { return each % size; });
    const words values = support::count_to<std::uint32_t>(all.size());
    words last(size, 7);
    words combined(size, 7);
    for (std::size_t i = 0; i < at.size(); ++i)
      last[at[i]] = values[i], combined[at[i]] = then(combined[at[i]], values[i]);

    vector<std::uint32_t> target(size, 7);
    scatter(target, wrap(all) % size, indices(all.size()));
    EXPECT_TRUE(holds(target, last));
    EXPECT_TRUE(holds(eval(gather(target, vector<std::uint32_t>(at))),
                      transformed(at, [&](std::uint32_t each) { return last[each]; })));
    words own(size, 7);
    scatter(wrap(own), wrap(at), wrap(values), then);
    EXPECT_EQ(own, combined);
  });
}

TEST_P(positions, may_lie_in_the_target) {
  vector<std::uint32_t> x{2, 0, 3, 1};
  x = gather(x, x);
  EXPECT_TRUE(holds(x, words{3, 2, 1, 0}));
  scatter(x, x, x.view(all));
  EXPECT_TRUE(holds(x, words{0, 1, 2, 3}));
  scatter(x.view(part{1, 4, 2}), x.slice(1, 2), 9);
  EXPECT_TRUE(holds(x, words{0, 1, 2, 9}));
}

TEST_P(positions, out_of_range_are_named_and_change_nothing) {
  vector<std::uint32_t> target{1, 2, 3};
  vector<int> at{0, 2, 1};
  target = gather(target, at);
  at.set(1, -1);
  EXPECT_THAT([&] { target = gather(target, at); },
              throws_with<argument_error>("gather: index -1 at position 1", "3"));
  at.write()[1] = 3;
  EXPECT_THAT([&] { scatter(target, at, 5); }, throws_with<argument_error>("scatter: index 3 at position 1"));
  EXPECT_THAT([&] { scatter(target, at, indices(2)); },
              throws_with<argument_error>("scatter: the sizes 3 and 2 differ"));
  EXPECT_TRUE(holds(target, words{1, 3, 2}));

  std::vector<int> own{0};
  const auto later = gather(target, wrap(own));
  own[0] = 1'000'000'000;
  EXPECT_THROW(static_cast<void>(eval(later)), argument_error);
}

YOKE_ON_EVERY_DEVICE(positions_on_a_device);

TEST_P(positions_on_a_device, are_checked_once_and_then_read_unchecked) {
  const on there(gpu());
  const vector<std::uint32_t> at = indices(1000) * 7 % 1000;
  vector<std::uint32_t> y = gather(at, at);
  const activity again = support::activity_of([&] { y = gather(at, at); });
  EXPECT_EQ(again.kernels_launched, 1);
  if (!support::is_optimised) GTEST_SKIP() << "an unoptimised or instrumented build may keep the checks";
  EXPECT_EQ(again.bytes_downloaded, 0);
}

TEST_P(positions_on_a_device, are_selected_from_an_expression_in_one_launch_or_two) {
  const on there(gpu());
  const vector<std::uint32_t> x = indices(1 << 16);
  EXPECT_EQ(support::activity_of([&] { static_cast<void>(select(x * 3U + 1U, is_marked)); }).kernels_launched,
            gpu().starts_with("cuda") ? 1 : 2);
}

TEST_P(positions_on_a_device, move_structures_that_no_function_names) {
  const on there(gpu());
  const matrix<crate> m(1, 2, std::vector<crate>{{1, {}}, {2, {}}});
  EXPECT_EQ(eval(transpose(m)).get(1, 0).kind, 2);
}

}  // namespace
}  // namespace yoke
