// What kernels in the shared dialect have beyond portable functions: axes, atomics, short vectors and
// sub-groups.
#include <numeric>

#include <fmt/format.h>

#include <yoke/core/error.hpp>
#include <yoke/core/kernel.hpp>
#include <yoke/core/placement.hpp>

#include "support/devices.hpp"
#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace yoke {
namespace {

using support::throws_with;
using ::testing::Each;
using ::testing::ElementsAre;

YOKE_ON_EVERY_DEVICE(dialect);

kernel checked_kernel(const std::string& text) {
  kernel made(text, "k");
  check_portable(made);  // through NVRTC too, where there is no card
  return made;
}

TEST_P(dialect, has_grids_of_three_axes) {
  const on scope(gpu());
  const kernel places = checked_kernel(R"(
    #define ADD(a, b) ((a) + (b))
    YOKE_KERNEL void k(YOKE_GLOBAL uint32_t* by_place, YOKE_GLOBAL uint32_t* by_number) {
      YOKE_SHARED uint32_t all[48];
      const uint64_t x = global_id(0), y = global_id(1), z = global_id(2);
      if (x < 7 && y < 5 && z < 3) by_place[(z * 5 + y) * 7 + x] = x + 10 * y + 100 * z;
      all[local_id()] = local_id(1) + 1;
      uint32_t total;
      YOKE_GROUP_REDUCE(total, all, group_size(), ADD)
      by_number[global_id()] = total + 100 * global_size() + 100000 * global_size(1);
    })");
  std::vector<std::uint32_t> by_place(105);
  std::vector<std::uint32_t> by_number(192);
  places(grid::covering({7, 5, 3}, {4, 3, 2}), out(by_place), out(by_number));
  for (std::uint32_t i = 0; i < by_place.size(); ++i)
    ASSERT_EQ(by_place[i], i % 7 + 10 * (i / 7 % 5) + 100 * (i / 35));
  EXPECT_THAT(by_number, Each(48 + 19'200 + 600'000));

  EXPECT_THAT([&] { places({.y = {.groups = 65'536}}, out(by_place), out(by_number)); },
              throws_with<argument_error>("65535 groups"));
  EXPECT_THAT([] { static_cast<void>(grid::covering({7, 5}, {4})); },
              throws_with<argument_error>("one to three axes"));
}

TEST_P(dialect, counts_through_all_axes_in_a_kernel_that_names_none) {
  const on scope(gpu());
  std::vector<int> numbers(24);
  kernel("YOKE_KERNEL void k(YOKE_GLOBAL int* y) { y[global_id()] = global_id(); }", "k")(
      grid::covering({4, 6}, {2, 3}), out(numbers));
  EXPECT_EQ(numbers, support::count_to(24));
}

template <class T>
void expect_atomics(const std::string& type, T unit) {
  const kernel all = checked_kernel(fmt::format(R"(
    YOKE_KERNEL void k(YOKE_GLOBAL {0}* y, {0} unit) {{
      YOKE_SHARED {0} own;
      if (local_id() == 0) own = 0;
      group_barrier();
      atomic_add(&own, unit);
      group_barrier();
      if (local_id() == 0) atomic_add(&y[0], own);
      atomic_min(&y[1], unit * (global_id() + 2));
      atomic_max(&y[2], unit * global_id());
      atomic_add(&y[4], atomic_xchg(&y[3], unit));
    }})",
                                                type));
  std::vector<T> y{0, 1000 * unit, 0, 0, 0};
  all({50, 16}, inout(y), unit);
  EXPECT_THAT(y, ElementsAre(800 * unit, 2 * unit, 799 * unit, unit, 799 * unit)) << type;
}

TEST_P(dialect, has_atomics_on_floats) {
  const on scope(gpu());
  expect_atomics("float", 0.25F);
}

TEST_P(dialect, has_atomics_of_64_bits) {
  const on scope(gpu());
  expect_atomics("int64_t", std::int64_t{1} << 33);
  expect_atomics("double", 0.25);
}

TEST_P(dialect, has_short_vectors) {
  const on scope(gpu());
  const kernel all = checked_kernel(R"(
    YOKE_KERNEL void k(YOKE_GLOBAL float4* y) {
      const int2 both = make_int2(3, 4) * 2 - 1;
      float4 own = 2.f * y[global_id()] + make_float4(both.x, both.y, 0, 1);
      own /= 2.f;
      own.z += own.w;
      y[global_id()] = -own;
    })");
  std::vector<float> y{1, 2, 3, 4};
  all({1, 1}, inout(y));
  EXPECT_THAT(y, ElementsAre(-3.5, -5.5, -7.5, -4.5));
}

TEST_P(dialect, has_all_that_in_a_kernel_of_cpp) {
  const on scope(gpu());
  YOKE_NEEDS_CPP();
  const kernel all = checked_kernel(R"(
    template <class T> T twice(T v) { return v + v; }
    YOKE_KERNEL void k(YOKE_GLOBAL double* y, YOKE_GLOBAL float4* v) {
      YOKE_SHARED uint64_t count;
      if (local_id() == 0) count = 0;
      group_barrier();
      atomic_add(&count, subgroup_shuffle(uint64_t{1} << 32, 0));
      group_barrier();
      if (local_id(0) + local_id(1) == 0) atomic_add(y, static_cast<double>(count >> 32));
      if (global_id() == 0) *v = twice(*v) * 2.f + make_float4(0, 0, 0, 1);
    })");
  std::vector<double> y{0};
  std::vector<float> v{1, 2, 3, 4};
  all(grid::covering({400, 400}, {4, 4}), inout(y), inout(v));
  EXPECT_EQ(y[0], 160'000);
  EXPECT_THAT(v, ElementsAre(4, 8, 12, 17));
}

TEST_P(dialect, has_subgroups_of_whatever_size) {
  const on scope(gpu());
  const kernel all = checked_kernel(R"(
    YOKE_FUNCTION float sum_of(float own) {
      for (uint32_t step = 1; step < subgroup_size(); step *= 2) {
        const float other = subgroup_shuffle_down(own, step);
        if (subgroup_local_id() + step < subgroup_size()) own += other;
      }
      return subgroup_shuffle(own, 0);
    }
    YOKE_KERNEL void k(YOKE_GLOBAL uint32_t* totals) {
      const uint32_t own = local_id();
      const float sum = sum_of(own);
      const uint32_t thirds = std::popcount(subgroup_ballot(own % 3 == 0));
      const uint64_t before = subgroup_shuffle_up((uint64_t)own << 32, 1) >> 32;
      const int partner = subgroup_shuffle_xor((int)own, 1);
      const bool has_votes = subgroup_all(own < 1000) & !subgroup_any(own > 1000);
      if (subgroup_local_id() == 0) {
        atomic_add(&totals[0], (uint32_t)sum);
        atomic_add(&totals[1], thirds);
      }
      const bool has_partner = (subgroup_local_id() ^ 1) < subgroup_size();
      if (has_votes && before == own - (subgroup_local_id() != 0) && partner == (own ^ has_partner) && subgroup_id() < subgroup_count())
        atomic_add(&totals[2], 1);
    })");
  const auto size = static_cast<std::uint32_t>(std::min<std::size_t>(71, all.max_group_size()));
  std::vector<std::uint32_t> totals(3);
  all({1, size}, inout(totals));
  EXPECT_THAT(totals, ElementsAre(size * (size - 1) / 2, (size + 2) / 3, size));
}

}  // namespace
}  // namespace yoke
