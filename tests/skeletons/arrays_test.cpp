// Tensors, views, other axes and scalars: their values, their errors, and what they cost by the counters.
#include <thread>

#include "support/helpers.hpp"
#include "support/placements.hpp"
#include "support/plain_array.hpp"
#include "support/tuned.hpp"

namespace yoke {
namespace {

using support::activity_of;
using support::throws_with;
using support::values_of;
using ::testing::ElementsAre;

constexpr auto digits = YOKE_FN((int i, int j, int k) { return 100 * i + 10 * j + k; });

TEST(tensors, hold_zeros_or_a_value_along_up_to_four_axes) {
  tensor<int, 4> u(2, 3, 4, 5, 9);
  u.set(1, 2, 3, 4, 7);
  EXPECT_EQ(std::tuple(u.extent(0), u.extent(3), u.size()), std::tuple(2, 5, 120));
  EXPECT_EQ(std::tuple(u.get(1, 2, 3, 4), u.get(1, 2, 3, 3), u.read()[119]), std::tuple(7, 9, 7));
  EXPECT_EQ((tensor<int, 3>(1, 2, 3).get(0, 1, 2)), 0);
  EXPECT_EQ(scalar<float>().get(), 0);
  EXPECT_EQ(scalar<float>(2.5F).get(), 2.5F);
  static_assert(std::same_as<tensor<int, 2>, matrix<int>> && std::same_as<tensor<int, 0>, scalar<int>>);
}

TEST(tensors, keep_their_elements_at_their_indices_when_resized) {
  tensor<int, 3> u(2, 1, 2, std::array{1, 2, 3, 4});
  u.resize(3, 2, 1);
  EXPECT_THAT(values_of(u), ElementsAre(1, 0, 3, 0, 0, 0));
}

TEST(tensors, name_the_operation_and_the_shapes_of_a_mistake_and_change_nothing) {
  tensor<int, 3> u(2, 3, 4, 1);
  const tensor<int, 3> other(2, 4, 3);
  const auto refuses = [](const auto& mistake, const auto&... words) {
    EXPECT_THAT(mistake, throws_with<argument_error>(words...));
  };
  refuses([&] { u = u + other; }, "map", "2x3x4", "2x4x3");
  refuses([&] { u.view(all, 1, all) = other.view(0, all, all); }, "assignment", "2x4", "4x3");
  refuses([&] { u.view(all, part{1, 4}, 0) = 5; }, "view", "1 to 4", "2x3x4");
  refuses([&] { u.view(-1, all, all) = 5; }, "view", "-1");
  refuses([&] { u.view(all, all, part{0, 4, 0}) = 5; }, "steps of 0");
  refuses([&] { static_cast<void>(u.get(0, 3, 0)); }, "(0, 3, 0)", "2x3x4");
  refuses([&] { static_cast<void>(u.get(-1, 0, 0)); }, "(-1, 0, 0)");
  refuses([&] { u.resize(-1, 0, 1); }, "-1x0x1");
  refuses([&] { static_cast<void>(u.extent(3)); }, "no axis 3");
  refuses([&] { u = transpose(u, {0, 2, 2}); }, "transpose", "(0, 2, 2)");
  refuses([&] { static_cast<void>(spread(u, axis{4}, 2)); }, "spread", "2x3x4");
  refuses([&] { static_cast<void>(spread(u, axis{0}, SIZE_MAX / 8)); }, "spread", "too large");
  refuses([&] { static_cast<void>(reduce(u, 0, plus, axis{3})); }, "reduce", "2x3x4");
  refuses([&] { u = tensor<int, 3>(1 << 22, 1 << 22, 1 << 22); }, "4194304x4194304x4194304");
  refuses([&] { u = map(digits, indices(1 << 22, 1 << 22, 1 << 22)); }, "indices");
  EXPECT_THAT(values_of(u), ::testing::Each(1));
}

TEST(tensors, notice_a_write_to_an_operand_but_not_one_between_its_elements) {
  matrix<int> m(3, 2, 1);
  const auto twice = m.view(all, 0) * 2;
  const auto thrice = (m * 3).view(all, 0);
  const auto all_twice = m * 2;
  m.view(all, 1) = 5;
  m.set(1, 1, 6);
  EXPECT_THAT(values_of(eval(twice + thrice)), ElementsAre(5, 5, 5));
  EXPECT_THAT([&] { static_cast<void>(eval(transpose(all_twice))); },
              throws_with<argument_error>("was written"));
  m.view(2, all) = 7;
  EXPECT_THAT([&] { static_cast<void>(eval(twice)); }, throws_with<argument_error>("was written"));
}

static_assert(!std::convertible_to<decltype(all), std::size_t>);
using transposed = decltype(transpose(matrix<int>()));
static_assert(!std::is_assignable_v<transposed, transposed> && std::is_assignable_v<transposed&, transposed>);

YOKE_UNDER_EVERY_PLACEMENT(arrays);

TEST_P(arrays, are_filled_in_place_from_a_number_or_a_scalar) {
  matrix<int> m(2, 3);
  const auto column = m.view(all, 1);
  m = 2;
  m.view(1, all) = reduce(m, 0, plus, all_axes);
  m.view(all, 0) = m.view(1, 1);
  EXPECT_THAT(values_of(m), ElementsAre(12, 2, 2, 12, 12, 12));
  EXPECT_THAT(values_of(column), ElementsAre(2, 12));
}

TEST_P(arrays, move_only_halos_when_their_borders_are_set_between_steps) {
  if (GetParam() == "auto" || GetParam().starts_with("cpu,"))
    GTEST_SKIP() << "its split changes from step to step";
  matrix<int> m(600, 500, 1);
  const auto step = [&] {
    m.view(0, all) = 3;
    m.view(all, 0) = 4;
    m.view(all, 499) = m.view(all, 1);
    m = map_overlap(YOKE_FN((neighbours<int> p) { return p(-1, 0) + p(0, -1); }), m, 1, edge::nearest);
  };
  step();
  const activity used = activity_of(step);
  const auto borders =
      static_cast<std::size_t>(std::max<std::ptrdiff_t>(std::ranges::count(GetParam(), ','), 1));
  EXPECT_LE(used.bytes_uploaded + used.bytes_downloaded, borders * sizeof(int) * 8 * 500);
  EXPECT_EQ(std::tuple(m.get(1, 1), m.get(400, 2), m.get(599, 499)), std::tuple(7, 7, 7));
}

TEST_P(arrays, are_made_from_indices_and_seen_through_other_axes) {
  const tensor<int, 3> u = map(digits, indices(2, 3, 4));
  EXPECT_THAT(values_of(u.view(all, part{1, 3}, 2)), ElementsAre(12, 22, 112, 122));
  const tensor<int, 3> turned = transpose(u, {2, 0, 1});
  EXPECT_EQ(std::tuple(turned.extent(0), turned.get(3, 1, 2)), std::tuple(4, 123));
  EXPECT_THAT(values_of(eval(transpose(map(digits, indices(2, 3, 4))).view(part{1, 4, 2}, 2, all))),
              ElementsAre(21, 121, 23, 123));
  const vector<int> a{1, 2};
  EXPECT_THAT(values_of(eval(map_pairs(digits, a, indices(3), 7))),
              ElementsAre(107, 117, 127, 207, 217, 227));
}

TEST_P(arrays, are_transposed_in_place_at_any_size) {
  auto plain = support::plain_array<std::int64_t>::random({131, 70});
  matrix<std::int64_t> m = plain.wrapped<2>();
  m = transpose(m);
  m.view(all, part{0, 70}) = transpose(m.view(all, part{0, 70}));
  EXPECT_TRUE(decltype(plain)::of({70, 131}, [&](const auto& at) {
                return at[1] < 70 ? plain[at] : plain[{at[1], at[0]}];
              }).equals(m));
}

TEST_P(arrays, are_transposed_in_tiles_when_they_are_large) {
  detail::tuning numbers;
  numbers.large_gather = 1000;
  const support::tuned_scope scope(numbers);
  auto plain = support::plain_array<int>::random({131, 70});
  const matrix<int> m = transpose(plain.wrapped<2>()) + 1;
  EXPECT_TRUE(
      decltype(plain)::of({70, 131}, [&](const auto& at) { return plain[{at[1], at[0]}] + 1; }).equals(m));
}

YOKE_STRUCT(low_and_high, int low; int high;);

TEST_P(arrays, take_a_structures_fields_and_a_scan_in_views_that_interleave) {
  const auto split = YOKE_FN((int x) {
    const low_and_high both = {x % 10, x / 10};
    return both;
  });
  const vector<int> x{12, 34, 56};
  vector<int> y(7, 9);
  std::vector<int> mine(7, 9);
  tie(y.view(part{0, 6, 2}), y.view(part{1, 6, 2})) = map(split, x);
  tie(wrap(mine).view(part{0, 6, 2}), wrap(mine).view(part{1, 6, 2})) = map(split, x);
  EXPECT_THAT(values_of(y), ElementsAre(2, 1, 4, 3, 6, 5, 9));
  EXPECT_EQ(mine, values_of(y));
  const auto overlapping = [&] { tie(y.view(part{0, 6, 2}), y.slice(2, 5)) = map(split, x); };
  EXPECT_THAT(overlapping, throws_with<argument_error>("tie", "share an element"));
  y.view(part{0, 7, 3}) = inclusive_scan(y.view(part{1, 7, 2}), plus);
  EXPECT_THAT(values_of(y), ElementsAre(1, 1, 4, 4, 6, 5, 9));
}

TEST_P(arrays, give_a_product_the_bits_of_any_reduction_by_column) {
  detail::tuning numbers;
  numbers.many_lines = 100;
  const matrix<float> a = support::plain_array<float>::random({70, 229}).wrapped<2>() / 7.F;
  const matrix<float> b = support::plain_array<float>::random({229, 19}, 2).wrapped<2>() / 3.F;
  const auto product = [&] {
    return values_of(reduce(spread(a, axis{2}, 19) * spread(b, axis{0}, 70), 1.F, plus, axis{1}));
  };
  const std::vector<float> expected = [&] {
    const on alone("seq");
    return product();
  }();
  double first = 1;
  for (std::size_t k = 0; k < 229; ++k) first += static_cast<double>(a.get(0, k) * b.get(k, 0));
  EXPECT_NEAR(expected[0], first, first * 1e-6);
  const support::tuned_scope tuned(numbers);
  EXPECT_EQ(product(), expected);
}

// Returns the squared length of the residual, after some steps towards the solution of 2x = 1.
scalar<float> descend(vector<float>& x) {
  scalar<float> rr;
  for (int step = 0; step < 3; ++step) {
    const vector<float> r = 1.F - 2.F * x;
    rr = reduce(r * r, 0.F, plus, all_axes);
    const scalar<float> length = rr / reduce(r * r * 4.F, 0.F, plus, all_axes);
    x += length * r;
  }
  return rr;
}

TEST_P(arrays, use_scalars_as_numbers) {
  vector<float> x(1 << 16);
  EXPECT_EQ(descend(x).get(), 1 << 12);
  EXPECT_EQ(x.get(99), 0.4375F);
  x = x / x.view(99);
  EXPECT_EQ(reduce(x, 0, plus), 1 << 16);
}

YOKE_ON_EVERY_DEVICE(arrays_on_a_device);

TEST_P(arrays_on_a_device, download_nothing_in_a_solvers_loop_until_a_scalar_is_read) {
  const on scope(GetParam());
  vector<float> x(1 << 16);
  scalar<float> rr;
  const activity loop = activity_of([&] { rr = descend(x); });
  EXPECT_EQ(loop.bytes_downloaded + loop.bytes_uploaded, 0);
  EXPECT_EQ(activity_of([&] { EXPECT_EQ(rr.get(), 1 << 12); }).bytes_downloaded, sizeof(float));
}

TEST_P(arrays_on_a_device, copy_nothing_for_a_view) {
  const on scope(GetParam());
  tensor<int, 3> u = map(digits, indices(6, 7, 8));
  const activity used = activity_of([&] { u.view(part{0, 6, 2}, 1, all) += u.view(part{1, 6, 2}, 5, all); });
  EXPECT_EQ(
      std::tuple(used.kernels_launched, used.buffers_taken, used.bytes_uploaded + used.bytes_downloaded),
      std::tuple(1, 0, 0));
  EXPECT_EQ(u.get(2, 1, 3), 213 + 353);
}

TEST_P(arrays_on_a_device, lose_no_column_that_a_thread_writes_on_another_processor) {
  matrix<int> m(500, 4);
  const auto count_up = [&](std::size_t column, const std::string& where) {
    const on scope(where);
    for (int turn = 0; turn < 50; ++turn) m.view(all, column) += 1;
  };
  {
    const std::jthread first(count_up, 0, "seq");
    const std::jthread second(count_up, 1, GetParam());
    const std::jthread third(count_up, 2, GetParam());
    count_up(3, "seq");
  }
  EXPECT_THAT(values_of(m), ::testing::Each(50));
}

TEST_P(arrays_on_a_device, lose_no_row_that_is_written_in_the_gaps_of_a_view_on_another_processor) {
  for (const auto& [around_it, inside] :
       {std::pair<std::string, std::string>{GetParam(), "seq"}, {"seq", GetParam()}}) {
    matrix<int> m(5, 2000);
    {
      const std::jthread others([&, where = around_it](const std::stop_token& stop) {
        const on scope(where);
        while (!stop.stop_requested()) m.view(part{0, 5, 2}, all) += 1;
      });
      const on scope(inside);
      for (int turn = 0; turn < 200; ++turn) {
        m.view(1, all) += 1;
        m.set(3, 7, m.get(3, 7) + 1);
      }
    }
    EXPECT_THAT(values_of(m.view(1, all)), ::testing::Each(200));
    EXPECT_EQ(m.get(3, 7), 200);
    EXPECT_THAT(values_of(m.view(part{0, 5, 2}, all)), ::testing::Each(m.get(0, 0)));
  }
}

TEST_P(arrays_on_a_device, fetch_nothing_over_a_row_that_is_being_written_in_the_gaps_of_a_view) {
  matrix<int> m(3, 4);
  {
    const on scope(GetParam());
    m += 1;
  }
  const on scope("seq");
  const auto read_the_others = [&](std::size_t column) {
    return column == 3 ? reduce(m.view(part{0, 3, 2}, all), 0, plus) : 5;
  };
  m.view(1, all) = map(read_the_others, indices(4));
  EXPECT_THAT(values_of(m.view(1, all)), ElementsAre(5, 5, 5, 8));
}

}  // namespace
}  // namespace yoke
