// map_overlap, under every placement, against a plain loop; and distributions.
#include "support/helpers.hpp"
#include "support/placements.hpp"
#include "support/tuned.hpp"

namespace yoke {
namespace {

using support::activity_of;
using support::random_numbers;
using support::throws_with;
using support::values_of;
using ::testing::ElementsAre;

// Every neighbour counts differently, so any that is misplaced shows.
// clang-format off
constexpr auto weigh = YOKE_FN((neighbours<int> p, int above, int aside) {
  int sum = 0;
  for (int r = -above; r <= above; ++r) {
    for (int c = -aside; c <= aside; ++c) sum += p(r, c) * (31 * r + c + 3);
  }
  return sum;
});
constexpr auto ends = YOKE_FN((neighbours<int> p) { return 10 * p(-2) + p(max(1, 2)); });
// clang-format on

enum class beyond : std::uint8_t { constant, nearest, cyclic, mirror };

// Steps back inside one move at a time. -1 stands for the constant.
int inside(int index, int size, beyond rule) {
  while (index < 0 || index >= size) {
    if (rule == beyond::constant) return -1;
    if (rule == beyond::nearest || size == 1) return std::clamp(index, 0, size - 1);
    if (rule == beyond::cyclic) index += index < 0 ? size : -size;
    if (rule == beyond::mirror) index = index < 0 ? -index : 2 * (size - 1) - index;
  }
  return index;
}

std::vector<int> weigh_plainly(const std::vector<int>& data, int rows, int columns, int above, int aside,
                               beyond rule) {
  std::vector<int> sums(data.size());
  for (int at = 0; at < rows * columns; ++at) {
    for (int r = -above; r <= above; ++r) {
      for (int c = -aside; c <= aside; ++c) {
        const int row = inside(at / columns + r, rows, rule);
        const int column = inside(at % columns + c, columns, rule);
        const int index = row * columns + column;
        sums[static_cast<std::size_t>(at)] +=
            (row < 0 || column < 0 ? 7 : data[static_cast<std::size_t>(index)]) * (31 * r + c + 3);
      }
    }
  }
  return sums;
}

template <class Edge>
void expect_stencil(radius reach, const Edge& edge, beyond rule) {
  const int above = static_cast<int>(reach.rows);
  const int aside = static_cast<int>(reach.columns);
  for (const auto& [rows, columns] : {std::pair{0, 3}, {2, 1}, {3, 2}, {37, 64}, {19, 1031}}) {
    std::vector<int> data =
        random_numbers(static_cast<std::size_t>(rows) * static_cast<std::size_t>(columns));
    const std::vector<int> expected = weigh_plainly(data, rows, columns, above, aside, rule);
    auto wrapped = wrap(data, static_cast<std::size_t>(rows), static_cast<std::size_t>(columns));
    matrix<int> m = wrapped;
    m = map_overlap(weigh, m, reach, edge, above, aside);
    EXPECT_TRUE(values_of(m) == expected) << rows << "x" << columns << ", rule " << static_cast<int>(rule);
    wrapped = map_overlap(weigh, wrapped, reach, edge, above, aside);
    EXPECT_TRUE(data == expected) << "wrapped, " << rows << "x" << columns << ", rule "
                                  << static_cast<int>(rule);
  }
}

YOKE_UNDER_EVERY_PLACEMENT(stencils);

TEST_P(stencils, honour_each_edge_and_radii_that_differ_or_exceed_the_data) {
  expect_stencil({1, 1}, edge::nearest, beyond::nearest);
  expect_stencil({0, 3}, edge::constant(7), beyond::constant);
  expect_stencil({2, 1}, edge::cyclic, beyond::cyclic);
  expect_stencil({5, 6}, edge::mirror, beyond::mirror);
}

TEST_P(stencils, keep_a_wide_window_in_a_tile_or_in_scratch_and_stream_in_pieces) {
  expect_stencil({15, 0}, edge::constant(7), beyond::constant);
  const support::tuned_scope tiny(support::tiny_tuning());
  expect_stencil({0, 12}, edge::cyclic, beyond::cyclic);
  expect_stencil({4, 4}, edge::nearest, beyond::nearest);
}

TEST_P(stencils, run_along_a_vector_fused_with_its_source) {
  const vector<int> x{0, 1, 2, 3};
  EXPECT_THAT(values_of(eval(map_overlap(ends, x + 1, 2, edge::mirror))), ElementsAre(33, 24, 13, 22));
  const std::vector<int> numbers = random_numbers(100'003);
  const vector<int> smooth = map_overlap(weigh, wrap(numbers), 2, edge::cyclic, 0, 2);
  EXPECT_TRUE(values_of(smooth) == weigh_plainly(numbers, 1, 100'003, 0, 2, beyond::cyclic));
}

TEST_P(stencils, take_further_operands_by_element_and_whole) {
  const matrix<int> m(2, 2, std::array{1, 2, 3, 4});
  const vector<int> table{100, 200};
  const auto mix = YOKE_FN((neighbours<int> p, int own, array<int> by_row, int row, int column) {
    return by_row[row] + 10 * p(0, column == 0 ? 1 : -1) + own;
  });
  EXPECT_THAT(values_of(eval(map_overlap(mix, m, 1, edge::nearest, m, whole(table), indices(2, 2)))),
              ElementsAre(121, 112, 243, 234));
}

YOKE_STRUCT(bulky, double a; double b; double c; double d;);

TEST_P(stencils, take_the_largest_window_and_refuse_a_larger_one) {
  const matrix<bulky> m(70, 70, bulky{1, 2, 3, 4});
  const auto corners = YOKE_FN((neighbours<bulky> p, int far) { return p(-far, -far).a + p(far, far).d; });
  EXPECT_EQ(reduce(eval(map_overlap(corners, m.slice(0, 2), 31, edge::nearest, 31)), 0, plus), 5 * 140);
  EXPECT_THAT([&] { static_cast<void>(map_overlap(corners, m, 32, edge::nearest, 32)); },
              throws_with<argument_error>("4096 elements"));
}

TEST(map_overlap, under_seq_names_an_offset_beyond_its_radius) {
  const on scope("seq");
  vector<int> x{1, 2, 3};
  EXPECT_THAT([&] { x = map_overlap(ends, x, 1, edge::nearest); },
              throws_with<argument_error>("2 is beyond the radius of 1"));
  EXPECT_THAT([&] { x = map_overlap(ends, x, 9000, edge::nearest); }, throws_with<argument_error>("16384"));
  EXPECT_THAT(values_of(x), ElementsAre(1, 2, 3));
}

class two_devices : public ::testing::Test {
 protected:
  void SetUp() override {
    const device_list all = devices();
    if (all.size() < 3) GTEST_SKIP() << "fewer than two CUDA or OpenCL devices";
    both = all[1].name() + "," + all[2].name();
  }

  std::string both;
};

TEST_F(two_devices, exchange_only_halos_in_an_iterated_stencil) {
  const on scope(both);
  std::vector<int> expected = random_numbers(std::size_t{40} * 100);
  matrix<int> m(40, 100, expected);
  const auto step = [&] { m = map_overlap(weigh, m % 10, 1, edge::nearest, 1, 1); };
  step();
  const activity later = activity_of(step);
  constexpr std::size_t halos = sizeof(int) * 2 * 100;
  constexpr std::size_t reports_of_checks = support::is_optimised ? 0 : 2 * 72;
  EXPECT_THAT(later.bytes_uploaded, ::testing::AnyOf(halos, halos + reports_of_checks));
  EXPECT_EQ(later.bytes_downloaded, later.bytes_uploaded);
  for (int round = 0; round < 2; ++round) {
    for (int& each : expected) each %= 10;
    expected = weigh_plainly(expected, 40, 100, 1, 1, beyond::nearest);
  }
  EXPECT_TRUE(values_of(m) == expected);
}

TEST_F(two_devices, hold_what_a_distribution_gives_them_and_work_there) {
  const on scope("cpu");
  vector<int> x(std::vector(1000, 1));
  const auto uploaded_by = [&](const distribution& layout) {
    return activity_of([&] { x.distribute(layout); }).bytes_uploaded / sizeof(int);
  };
  EXPECT_EQ(uploaded_by(distribution::block(both)), 1000);
  EXPECT_EQ(activity_of([&] { x = x + x; }).kernels_launched, 2);
  EXPECT_EQ(uploaded_by(distribution::overlap(3, both)), 6);
  EXPECT_EQ(uploaded_by(distribution::single(both)), 497);
  EXPECT_EQ(activity_of([&] { EXPECT_EQ(reduce(x, 0, plus), 2000); }).kernels_launched, 1);
  EXPECT_EQ(uploaded_by(distribution::copy(both)), 497);
  x = inclusive_scan(x, plus);
  x.distribute({});
  EXPECT_EQ(activity_of([&] { EXPECT_EQ(reduce(x, 0, max), 2000); }).kernels_launched, 0);
}

TEST_P(stencils, take_offsets_that_were_worked_out_unsigned) {
  const vector<int> x{1, 2, 3};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
  // NOLINTBEGIN(*-narrowing-conversions)
  const auto sum = YOKE_FN((neighbours<int> p) {
    int total = 0;
    for (uint32_t i = 0; i < 3; ++i) total += p(i - 1);
    return total;
  });
  // NOLINTEND(*-narrowing-conversions)
#pragma GCC diagnostic pop
  EXPECT_THAT(values_of(eval(map_overlap(sum, x, 1, edge::constant(0)))), ElementsAre(3, 6, 5));
}

}  // namespace
}  // namespace yoke
