// Closures and functions made at run time, in each kind of place where a skeleton or an algorithm calls one.
#include <numeric>

#include "portable/support.hpp"

// clang-format off
namespace callables {

YOKE_CODE(
  struct line {
    float slope = 1;
    float offset = 0;
    [[nodiscard]] float at(float x) const { return slope * x + offset; }
  };
)

namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using yoke::support::activity_of;
using yoke::support::random_numbers;
using yoke::support::throws_with;
using yoke::support::values_of;

YOKE_UNDER_EVERY_PLACEMENT(closures);

TEST_P(closures, copy_numbers_and_hold_containers) {
  const yoke::vector<float> table{10, 20, 30};
  const yoke::scalar<float> more = 0.5F;
  const auto looked_up = [&](float scale) {
    const auto look_up = YOKE_CLOSURE((scale, table, more), (int i) { return scale * table[i] + more; });
    EXPECT_EQ(look_up(1), scale * 20 + 0.5F);
    return values_of(yoke::eval(yoke::map(look_up, yoke::vector<int>{2, 0})));
  };
  EXPECT_THAT(looked_up(2), ElementsAre(60.5, 20.5));
  EXPECT_EQ(activity_of([&] { EXPECT_THAT(looked_up(3), ElementsAre(90.5, 30.5)); }).kernels_compiled, 0);
}

TEST_P(closures, may_be_generic_and_capture_classes) {
  YOKE_NEEDS_CPP();
  const line rule{2, 1};
  const auto smooth = YOKE_CLOSURE((rule), (auto p) { return rule.at(p(-1) + p(1)); });
  const yoke::vector<float> twice = yoke::map_overlap(smooth, yoke::vector<float>(50, 1), 1, yoke::edge::cyclic).times(2);
  EXPECT_THAT(values_of(twice), Each(21));
  const std::pair<int, double> both{3, 0.5};
  const auto scaled = YOKE_CLOSURE((both), (int i) { return both.first * i + both.second; });
  EXPECT_THAT(values_of(yoke::eval(yoke::map(scaled, yoke::indices(2)))), ElementsAre(0.5, 3.5));
}

TEST_P(closures, refuse_a_read_out_of_bounds_and_a_container_that_has_changed) {
  yoke::vector<int> table{1, 2, 3};
  const auto look_up = YOKE_CLOSURE((table), (int i) { return table[i]; });
  const auto by_table = YOKE_CLOSURE((table), (int a, int b) { return table[a] < table[b]; });
  yoke::vector<int> places{0, 7, 1};
  EXPECT_THROW(static_cast<void>(yoke::eval(yoke::map(look_up, places))), yoke::argument_error);
  EXPECT_THROW(places = yoke::sort(places, by_table), yoke::argument_error);
  EXPECT_THAT(values_of(places), ElementsAre(0, 7, 1));
  table.set(0, 5);
  EXPECT_THAT([&] { static_cast<void>(look_up(0)); }, throws_with<yoke::argument_error>("was written"));
  EXPECT_THAT([&] { places = yoke::sort(yoke::vector<int>{0, 1}, by_table); }, throws_with<yoke::argument_error>("was written"));
}

TEST_P(closures, combine_in_reductions_scans_and_segments) {
  const std::vector<int> keys = random_numbers(9000);
  const yoke::vector<int> table(keys);
  const yoke::vector<int> places = yoke::indices(keys.size());
  const auto better = YOKE_CLOSURE((table), (int a, int b) { return table[b] > table[a] ? b : a; });
  std::vector<int> best = values_of(places);
  std::inclusive_scan(best.begin(), best.end(), best.begin(), better);
  EXPECT_EQ(yoke::reduce(places, 0, better, yoke::all_axes).get(), best.back());
  EXPECT_EQ(values_of(yoke::vector<int>(yoke::inclusive_scan(places, better))), best);
  const yoke::vector<int> firsts = yoke::reduce_segments(places, yoke::vector<int>{0, 100}, 0, better);
  EXPECT_THAT(values_of(firsts), ElementsAre(best[99]));
}

TEST_P(closures, compare_in_sorts_searches_and_runs) {
  const std::vector<int> keys = random_numbers(9000);
  const yoke::vector<int> table(keys);
  const int coarse = 10;
  const auto is_less = YOKE_CLOSURE((table, coarse), (int a, int b) { return table[a] / coarse < table[b] / coarse; });
  std::vector<int> expected = yoke::support::count_to(keys.size());
  std::ranges::sort(expected, [&](int a, int b) { return is_less(a, b) || (!is_less(b, a) && a < b); });
  const yoke::vector<int> sorted = yoke::sort(yoke::vector<int>(yoke::indices(keys.size())), is_less);
  EXPECT_EQ(values_of(sorted), expected);
  EXPECT_EQ(yoke::eval(yoke::upper_bound(sorted, yoke::vector<int>{5}, is_less)).get(0),
            std::ranges::upper_bound(expected, 5, is_less) - expected.begin());
  const auto are_alike = YOKE_CLOSURE((table, coarse), (int a, int b) { return table[a] / coarse == table[b] / coarse; });
  EXPECT_EQ(yoke::unique(sorted, are_alike).size(), 21);
}

TEST_P(closures, combine_in_scatters_and_groups) {
  const int most = 25;
  const auto capped = YOKE_CLOSURE((most), (int a, int b) { return min(a + b, most); });
  yoke::vector<int> target(2);
  yoke::scatter(target, yoke::vector<int>{0, 1, 0, 0}, 10, capped);
  EXPECT_THAT(values_of(target), ElementsAre(25, 10));
  const auto [keys, totals] = yoke::group_by(yoke::indices(40'000) / 39'990, yoke::vector<int>(40'000, 1), capped);
  EXPECT_THAT(values_of(totals), ElementsAre(25, 10));
}

YOKE_UNDER_EVERY_PLACEMENT(functions_from_text);

TEST_P(functions_from_text, are_told_apart_by_their_texts) {
  using binary = yoke::function<float(float, float)>;
  const binary product("float f(float a, float b) { return a * b; }");
  const binary sum("// Any C.\nfloat same(float v) { return v; }\nfloat f(float a, float b) { return same(a) + b; }");
  const yoke::vector<float> x{2, 3, 4};
  for (const auto& [f, expected] : {std::pair(product, 24), std::pair(sum, 10)}) EXPECT_EQ(yoke::reduce(x, 1.F, f), expected);
  EXPECT_THAT(values_of(yoke::eval(yoke::map(sum, yoke::map(product, x, x), 1.F))), ElementsAre(5, 10, 17));
}

TEST_P(functions_from_text, use_cpp_the_files_definitions_and_the_maths_library) {
  YOKE_NEEDS_CPP();
  const yoke::function<float(yoke::array<float>, int, line)> typed(R"(
    template <class T> T wave(T x) { return std::sin(x) * exp(-x); }
    float f(yoke::array<float> all, int i, const callables::line& rule) { return wave(rule.at(all[i])); })");
  const auto written = YOKE_FN((float x) { return std::sin(2 * x + 1) * exp(-(2 * x + 1)); });
  const yoke::vector<float> x{0.25F, 3};
  EXPECT_THAT(values_of(yoke::eval(yoke::map(typed, yoke::whole(x), yoke::indices(2), line{2, 1}))), ElementsAre(written(0.25F), written(3)));
  EXPECT_THROW(static_cast<void>(yoke::eval(yoke::map(typed, yoke::whole(x), yoke::indices(3), line{}))), yoke::argument_error);
}

TEST(function_from_text, throws_when_it_is_made_of_a_text_that_does_not_compile) {
  const auto making = [](const char* text) { return [text] { yoke::function<int(int)>{text}; }; };
  EXPECT_THAT(making("int f(int a) {\n  return a + missing;\n}"), throws_with<yoke::compile_error>("yoke::function:2", "missing"));
  EXPECT_THAT(making("int f(int a, int b) { return a + b; }"), throws_with<yoke::compile_error>("does not compile"));
  EXPECT_THAT(making("int f(int a) { return system(\"true\"); }"), throws_with<yoke::compile_error>("system"));
  EXPECT_THAT(making("int f = 3;"), throws_with<yoke::compile_error>("defines no function"));
  EXPECT_THAT(making("#include <cmath>\nint f(int a) { return a; }"), throws_with<yoke::compile_error>("no #include"));
  EXPECT_EQ(yoke::function<int(int)>("int f(int a) { return a + 1; } const int k(3);")(2), 3);
}

}  // namespace
}  // namespace callables
// clang-format on
