// Under every placement, a reduction has the bits of the order that the manual gives.
#include <bit>
#include <cstring>
#include <numeric>

#include "support/helpers.hpp"
#include "support/placements.hpp"
#include "support/tuned.hpp"

namespace yoke {
namespace {

using shape = std::pair<std::size_t, std::size_t>;

YOKE_STRUCT(weighed_sum, float sum; float weight;);
YOKE_STRUCT(complex_pair, float re; float im;);
YOKE_STRUCT(many_sums, float of[512];);  // NOLINT(*-avoid-c-arrays)

// clang-format off
constexpr auto add_doubles = YOKE_FN((double a, double b) { return a + b; });
constexpr auto as_weighed = YOKE_FN((float v) { const weighed_sum made = {v, 1 / (1 + v * v)}; return made; });
constexpr auto add_weighed = YOKE_FN((weighed_sum a, weighed_sum b) { const weighed_sum both = {a.sum + b.sum, a.weight + b.weight}; return both; });
constexpr auto as_many = YOKE_FN((float v, uint64_t i) { many_sums made = {{0}}; made.of[i % 5 * 127] = v; return made; });
constexpr auto add_many = YOKE_FN((many_sums a, many_sums b) { for (int i = 0; i < 512; ++i) a.of[i] += b.of[i]; return a; });
constexpr auto complex_product = YOKE_FN((complex_pair a, complex_pair b) { const complex_pair z = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; return z; });
// clang-format on

// Of many magnitudes, so that any other order gives other bits.
template <class T>
std::vector<T> ragged_numbers(std::size_t size) {
  std::mt19937 random(static_cast<unsigned>(size));
  std::vector<T> all(size);
  for (T& each : all)
    each = std::ldexp(std::uniform_real_distribution<T>(-1, 1)(random), static_cast<int>(random() % 12));
  return all;
}

template <class T>
T in_the_manuals_order(std::vector<T> values, std::size_t leaf, const T& start, const auto& op) {
  for (std::size_t run = leaf; values.size() > 1; run = 2) {
    std::vector<T> totals;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i % run == 0) {
        totals.push_back(values[i]);
      } else {
        totals.back() = op(totals.back(), values[i]);
      }
    }
    values = totals;
  }
  return op(start, values.at(0));
}

template <class T>
bool have_equal_bits(const std::vector<T>& one, const std::vector<T>& other) {
  return std::ranges::equal(std::as_bytes(std::span(one)), std::as_bytes(std::span(other)));
}

// `values` are those of `source`.
template <class T>
void expect_order(const auto& source, const std::vector<T>& values, std::size_t leaf, const T& start,
                  const auto& op) {
  const auto [rows, columns] = source.shape().as_rows();
  std::vector<std::vector<T>> by_row(rows);
  std::vector<std::vector<T>> by_column(columns);
  for (std::size_t i = 0; i < values.size(); ++i) {
    by_row[i / columns].push_back(values[i]);
    by_column[i % columns].push_back(values[i]);
  }
  const auto totals = [&](const std::vector<std::vector<T>>& lines, std::size_t own_leaf) {
    std::vector<T> all;
    all.reserve(lines.size());
    for (const std::vector<T>& line : lines) all.push_back(in_the_manuals_order(line, own_leaf, start, op));
    return all;
  };
  SCOPED_TRACE(std::to_string(rows) + "x" + std::to_string(columns));
  EXPECT_TRUE(have_equal_bits({reduce(source, start, op)}, totals({values}, leaf)));
  EXPECT_TRUE(have_equal_bits(support::values_of(reduce_rows(source, start, op)), totals(by_row, leaf)));
  EXPECT_TRUE(have_equal_bits(support::values_of(reduce_columns(source, start, op)), totals(by_column, 32)));
}

void expect_orders(std::span<const shape> shapes) {
  for (const auto& [rows, columns] : shapes) {
    const std::vector floats = ragged_numbers<float>(rows * columns);
    const matrix<float> m(rows, columns, floats);
    expect_order(m, floats, 1, 0.1F, plus);
    expect_order(wrap(floats, rows, columns), floats, 1, 0.1F, plus);

    const std::vector doubles = ragged_numbers<double>((rows + 1) * columns);
    const matrix<double> longer(rows + 1, columns, doubles);
    expect_order(longer.slice(1, rows + 1),
                 std::vector(doubles.begin() + static_cast<std::ptrdiff_t>(columns), doubles.end()), 1, 0.1,
                 add_doubles);

    const auto weighed = map(as_weighed, m);
    expect_order(weighed, support::values_of(eval(weighed)),
                 std::bit_floor(std::clamp<std::size_t>(m.size() / 256, 1, 16)), weighed_sum{1, 2},
                 add_weighed);
  }
}

YOKE_UNDER_EVERY_PLACEMENT(reduction_order);

TEST_P(reduction_order, holds_for_short_and_long_rows_and_columns) {
  expect_orders(std::array<shape, 12>{{{1, 1},
                                       {1, 1000},
                                       {3, 7},
                                       {9001, 1},
                                       {5003, 3},
                                       {4096, 16},
                                       {777, 17},
                                       {300, 100},
                                       {16, 20'004},
                                       {2, 70'001},
                                       {33, 4099},
                                       {700, 1024}}});
}

TEST_P(reduction_order, holds_under_other_tuning) {
  const support::tuned_scope tiny(support::tiny_tuning());
  expect_orders(std::array<shape, 8>{
      {{1, 2}, {1, 3001}, {1500, 2}, {301, 5}, {64, 64}, {3, 1028}, {70, 33}, {9, 200}}});
}

TEST_P(reduction_order, holds_for_elements_that_come_from_no_array) {
  const support::tuned_scope tiny(support::tiny_tuning());
  const auto fraction = YOKE_FN((int row, int column) { return (float)(row + 1) / (float)(column + 3); });
  for (const auto& [rows, columns] : {shape{5, 31}, {41, 103}}) {
    const auto computed = map(fraction, indices(rows, columns));
    expect_order(computed, support::values_of(eval(computed)), 1, 0.F, plus);
  }
}

TEST_P(reduction_order, holds_for_large_structures) {
  const std::vector floats = ragged_numbers<float>(5000);
  const auto many = map(as_many, wrap(floats), indices(floats.size()));
  const std::vector values = support::values_of(eval(many));
  EXPECT_TRUE(have_equal_bits({reduce(many, values[1], add_many)},
                              std::vector{in_the_manuals_order(values, 16, values[1], add_many)}));

  const support::tuned_scope tiny(support::tiny_tuning());
  const std::vector some(values.begin(), values.begin() + 1200);
  expect_order(matrix<many_sums>(400, 3, some), some, 4, values[1], add_many);
  const vector<many_sums> running = inclusive_scan(wrap(some), add_many);
  EXPECT_NEAR(running.get(1199).of[127],
              std::accumulate(some.begin(), some.end(), many_sums{}, add_many).of[127], 0.05);
}

// g++ 12.2 would fuse them in spite of fp-contract=off.
TEST_P(reduction_order, contracts_no_products_whose_sums_and_differences_alternate) {
  const std::vector floats = ragged_numbers<float>(4004);
  const auto rounded = [](float v) { return +static_cast<const volatile float&>(v); };
  std::vector<complex_pair> left;
  std::vector<complex_pair> right;
  std::vector<float> expected;
  for (std::size_t i = 0; i < floats.size(); i += 4) {
    const complex_pair a = left.emplace_back(complex_pair{floats[i], floats[i + 1]});
    const complex_pair b = right.emplace_back(complex_pair{floats[i + 2], floats[i + 3]});
    expected.push_back(rounded(a.re * b.re) - rounded(a.im * b.im));
    expected.push_back(rounded(a.re * b.im) + rounded(a.im * b.re));
  }
  std::vector<float> parts;
  for (const complex_pair each : support::values_of(eval(map(complex_product, wrap(left), wrap(right)))))
    parts.insert(parts.end(), {each.re, each.im});
  EXPECT_EQ(parts, expected);
}

TEST_P(reduction_order, contracts_no_product_into_a_sum) {
  const std::vector floats = ragged_numbers<float>(10'007);
  const vector<float> x(floats);
  std::vector<float> squares;
  std::vector<float> residues;
  for (const float each : floats) {
    const volatile float square = each * each;
    squares.push_back(+square);
    residues.push_back(std::fma(each, each, -square));
  }
  EXPECT_EQ(reduce(x * x, 0, plus), in_the_manuals_order(squares, 1, 0.F, plus));
  EXPECT_THAT(support::values_of(
                  eval(map(YOKE_FN((float v, float square) { return v * v - square; }), x, wrap(squares)))),
              ::testing::Each(0));
  EXPECT_EQ(support::values_of(
                eval(map(YOKE_FN((float v, float square) { return fma(v, v, -square); }), x, wrap(squares)))),
            residues);
}

}  // namespace
}  // namespace yoke
