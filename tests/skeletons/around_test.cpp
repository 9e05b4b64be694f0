// Stencils as maps: in every rank, over several fields, into reductions and ties, and many steps at a time.
#include "support/helpers.hpp"
#include "support/placements.hpp"
#include "support/plain_array.hpp"
#include "support/tuned.hpp"

namespace yoke {
namespace {

using support::index_list;
using support::throws_with;
using field = support::plain_array<std::uint32_t>;

// The neighbour at those offsets, under a cyclic edge or else a constant one of 7.
std::uint32_t neighbour(const field& u, index_list at, const std::vector<int>& offsets, bool is_cyclic) {
  for (std::size_t axis = 0; axis < at.size(); ++axis) {
    const auto size = static_cast<int>(u.extents[axis]);
    const int index = static_cast<int>(at[axis]) + offsets[axis];
    if (!is_cyclic && (index < 0 || index >= size)) return 7;
    at[axis] = static_cast<std::size_t>((index % size + size) % size);
  }
  return u[at];
}

YOKE_STRUCT(flux, uint32_t in; uint32_t out;);

// clang-format off
constexpr auto two_fields = YOKE_FN((neighbours<uint32_t> u, neighbours<uint32_t> c, uint32_t own) {
  return u(-1, 0, 1) + 3 * u(1, -1, 0) + 5 * u(0, 1, -1) + c(0, 0, 0) * c(1, 1, 1) + 11 * c(-1, -1) + own;
});
constexpr auto far_corners = YOKE_FN((neighbours<uint32_t> p, int far) { return p(-1, far, 0, 1) + 3 * p(1, 0, -1, -far); });
constexpr auto chosen = YOKE_FN((neighbours<uint32_t> p, int i, int j, int k) { return p(i % 3 - 1, j % 2, k % 3 - 1); });
constexpr auto spread_out = YOKE_FN((neighbours<uint32_t> p, uint32_t source, uint64_t row, uint64_t column) {
  return p(-1, 0) + 3 * p(1, 1) + 5 * p(0, -1) + source + (uint32_t)(7 * row + column);
});
constexpr auto drift = YOKE_FN((neighbours<uint32_t> p) { return p(-2) + 3 * p(1); });
// clang-format on

YOKE_UNDER_EVERY_PLACEMENT(fields);

TEST_P(fields, are_read_two_at_a_time_into_a_map_and_a_reduction) {
  const auto check = [](const index_list& extents) {
    field u = field::random(extents);
    field c = field::random(extents, 2);
    const field expected = field::of(extents, [&](const index_list& at) {
      const auto in_u = [&](const std::vector<int>& offsets) { return neighbour(u, at, offsets, true); };
      const auto in_c = [&](const std::vector<int>& offsets) { return neighbour(c, at, offsets, false); };
      return in_u({-1, 0, 1}) + 3 * in_u({1, -1, 0}) + 5 * in_u({0, 1, -1}) + c[at] * in_c({1, 1, 1}) +
             11 * in_c({0, -1, -1}) + u[at];
    });
    tensor<std::uint32_t, 3> v = u.wrapped<3>();
    const auto step = [&] {
      return map(two_fields, around(v, 1, edge::cyclic), around(c.wrapped<3>(), 1, edge::constant(7)), v);
    };
    EXPECT_EQ(reduce(step(), 0U, plus), std::reduce(expected.values.begin(), expected.values.end()));
    v = step();
    EXPECT_TRUE(expected.equals(v)) << ::testing::PrintToString(extents);
  };
  for (const index_list& extents : {index_list{2, 2, 1}, {3, 5, 70}, {19, 12, 14}}) check(extents);
  const support::tuned_scope tiny(support::tiny_tuning());
  for (const index_list& extents : {index_list{2, 2, 1500}, {19, 12, 14}}) check(extents);
}

TEST_P(fields, have_four_axes_and_radii_of_their_own) {
  field u = field::random({3, 4, 5, 37});
  const field expected = field::of(u.extents, [&](const index_list& at) {
    return neighbour(u, at, {-1, 3, 0, 1}, true) + 3 * neighbour(u, at, {1, 0, -1, -3}, true);
  });
  const auto corners = map_overlap(far_corners, u.wrapped<4>(), {1, 3, 1, 3}, edge::cyclic, 3);
  EXPECT_TRUE(expected.equals(eval(corners)));
  EXPECT_EQ(reduce(corners, 0U, max), std::ranges::max(expected.values));
  const auto too_far = [&] {
    return eval(map_overlap(far_corners, u.wrapped<4>(), {1, 3, 1, 2}, edge::cyclic, 3));
  };
  EXPECT_THAT(too_far, throws_with<argument_error>("(1, 0, -1, -3)", "(1, 3, 1, 2)"));
}

TEST_P(fields, check_offsets_that_depend_on_the_position) {
  field u = field::random({4, 3, 9});
  const field expected = field::of(u.extents, [&](const index_list& at) {
    const auto own = [&](std::size_t axis, std::size_t period) {
      return static_cast<int>(at[axis] % period);
    };
    return neighbour(u, at, {own(0, 3) - 1, own(1, 2), own(2, 3) - 1}, false);
  });
  const auto within = [&](std::size_t rows) {
    return map(chosen, around(u.wrapped<3>(), {1, rows, 1}, edge::constant(7)), indices(4, 3, 9));
  };
  EXPECT_TRUE(expected.equals(eval(within(1))));
  EXPECT_THAT([&] { return reduce(within(0), 0U, plus); },
              throws_with<argument_error>("the radius of (1, 0, 1)"));
}

TEST_P(fields, are_views_and_fill_the_views_of_a_tie) {
  const auto across = YOKE_FN((neighbours<uint32_t> p) {
    const flux both = {p(0, -1), p(1, 0)};
    return both;
  });
  field u = field::random({21, 40, 2});
  tensor<std::uint32_t, 3> v = u.wrapped<3>();
  tie(v.view(all, all, 0), v.view(all, all, 1)) = map(across, around(v.view(all, all, 1), 1, edge::cyclic));
  const auto moved = [&](const index_list& at) {
    return neighbour(u, {at[0], at[1], 1}, at[2] == 0 ? std::vector{0, -1, 0} : std::vector{1, 0, 0}, true);
  };
  EXPECT_TRUE(field::of(u.extents, moved).equals(v));
}

template <class Edge>
void expect_steps(std::size_t rows, std::size_t columns, const Edge& beyond, std::size_t count) {
  field start = field::random({rows, columns});
  const matrix<std::uint32_t> source = field::random({rows, columns}, 2).wrapped<2>();
  const auto step = [&](const auto& u) {
    return map_overlap(spread_out, u, 1, beyond, source, indices(rows, columns));
  };
  matrix<std::uint32_t> expected = start.wrapped<2>();
  for (const on alone("seq"); [[maybe_unused]] const std::size_t i : index_range{0, count})
    expected = step(expected);
  start.wrapped<2>() = step(start.wrapped<2>()).times(count);
  EXPECT_TRUE(start.equals(expected))
      << rows << "x" << columns << ", edge " << beyond.mode << ", " << count << " steps";
}

TEST_P(fields, take_many_steps_with_the_bits_of_single_ones) {
  const auto check_sizes = [](const auto& beyond) {
    expect_steps(2, 3, beyond, 9);
    expect_steps(140, 170, beyond, 14);
  };
  check_sizes(edge::mirror);
  check_sizes(edge::cyclic);
  check_sizes(edge::constant(7));
  expect_steps(5, 5, edge::mirror, 0);
  const support::tuned_scope tiny(support::tiny_tuning());
  expect_steps(45, 38, edge::nearest, 5);
  expect_steps(45, 38, edge::cyclic, 4);
}

// A work-item's block then has two rows, and the radius reaches past the next.
TEST_P(fields, take_many_steps_on_wide_elements_with_a_long_radius) {
  const auto stir =
      YOKE_FN((neighbours<uint64_t> p) { return 3 * p(-3, 1) + 5 * p(2, -3) + p(3, 3) + p(0, 0); });
  const matrix<std::uint64_t> m = field::random({97, 113}).wrapped<2>() * std::uint64_t{1};
  matrix<std::uint64_t> expected = m;
  for (const on alone("seq"); [[maybe_unused]] const std::size_t i : index_range{0, 4})
    expected = map_overlap(stir, expected, 3, edge::mirror);
  const matrix<std::uint64_t> stepped = map_overlap(stir, m, 3, edge::mirror).times(4);
  EXPECT_TRUE(std::ranges::equal(stepped.read(), expected.read()));
}

// With any other neighbour than its own, the loop would take some 2^64 turns.
TEST_P(fields, take_many_steps_on_no_neighbours_but_the_true_ones) {
  const auto add_the_rise = YOKE_FN((neighbours<uint64_t> p) {
    uint64_t hash = 0;
    for (uint64_t i = p(-1); i != p(0); ++i) hash = 31 * hash + i * i;
    return p(0) + (hash == 12345 ? 2 : 1);
  });
  const vector<std::uint64_t> x = indices(20'000);
  const vector<std::uint64_t> stepped = map_overlap(add_the_rise, x, 1, edge::nearest).times(4);
  EXPECT_EQ(count_if(stepped - x, YOKE_FN((uint64_t rise) { return rise == 4; })), x.size());
}

TEST_P(fields, take_many_steps_along_a_vector_from_an_expression_into_another_type) {
  const vector<std::uint32_t> x = field::random({9001}).wrapped<1>();
  vector<std::uint32_t> expected = x + 1U;
  for (const on alone("seq"); [[maybe_unused]] const std::size_t i : index_range{0, 6})
    expected = map_overlap(drift, expected, 2, edge::nearest);
  const vector<std::uint64_t> wide = map_overlap(drift, x + 1U, 2, edge::nearest).times(6);
  EXPECT_TRUE(std::ranges::equal(wide.read(), expected.read()));
}

TEST(times, refuses_a_target_that_is_also_a_further_operand) {
  matrix<std::uint32_t> u(3, 3);
  const auto both = [&] { u = map_overlap(spread_out, u, 1, edge::mirror, u, indices(3, 3)).times(2); };
  EXPECT_THAT(both, throws_with<argument_error>("times", "further operand"));
}

YOKE_ON_EVERY_DEVICE(fields_on_a_device);

TEST_P(fields_on_a_device, take_one_pass_into_a_reduction_and_one_for_several_steps) {
  const on scope(GetParam());
  const tensor<std::uint32_t, 3> u(20, 20, 20, 1);
  const auto sum = [&] {
    return reduce(map(two_fields, around(u, 1, edge::cyclic), around(u, 1, edge::constant(7)), u), 0U, plus);
  };
  EXPECT_EQ(support::activity_of(sum).kernels_launched, 1);
  if (!support::is_optimised) GTEST_SKIP() << "steps that keep their checks take a pass each";
  vector<std::uint32_t> x(9001);
  EXPECT_EQ(
      support::activity_of([&] { x = map_overlap(drift, x, 2, edge::nearest).times(6); }).kernels_launched,
      2);
}

}  // namespace
}  // namespace yoke
