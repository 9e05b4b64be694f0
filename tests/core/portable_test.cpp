// Portable functions mean the same everywhere; so do random numbers, under every instruction set.
#include <array>
#include <cstdint>
#include <limits>
#include <locale>

#include <yoke/core/error.hpp>
#include <yoke/core/kernel.hpp>
#include <yoke/core/placement.hpp>
#include <yoke/core/rng.hpp>
#include <yoke/core/saturate.hpp>
#include <yoke/core/vectorized.hpp>

#include "support/devices.hpp"
#include "support/helpers.hpp"

// The bodies below are in the common part of C++ and OpenCL C, which has no std::array and no range-based
// `for`. NOLINTBEGIN(modernize-avoid-c-arrays, modernize-loop-convert)
namespace {

using ::testing::ElementsAre;
using yoke::support::throws_with;

YOKE_CONST(softening, 1e-6F);
YOKE_CONST(third, 1.0 / 3);
YOKE_CONST(taps, 3);
YOKE_CONST(lowest, std::numeric_limits<std::int64_t>::min());
YOKE_CONST(unbounded, -std::numeric_limits<float>::infinity());
YOKE_STRUCT(vec2, float x; float y;);
YOKE_STRUCT(body, uint8_t tag; double mass; vec2 at; int16_t marks[taps];);
YOKE_DEF(square, (float v) { return v * v; });
YOKE_DEF(dot, (vec2 a, const vec2& b) { return a.x * b.x + a.y * b.y; });
YOKE_DEF(moved_right, (vec2 v) { return v.x += 1; });

namespace physics {
YOKE_DEF(norm, (vec2 v) { return sqrt(dot(v, v)); });
}  // namespace physics

// What `f` gives for `argument` on the placement's device.
template <class F, class Argument>
auto on_device(const F& f, Argument argument) {
  using result = decltype(f(argument));
  const std::string in = yoke::detail::device_type<Argument>();
  const std::string out = yoke::detail::device_type<result>();
  const yoke::kernel apply("YOKE_KERNEL void apply(YOKE_GLOBAL " + out + "* y, " + in + " x) { *y = f(x); }",
                           "apply", {{"f", f}});
  std::array<result, 1> answer{};
  apply({1, 1}, yoke::out(answer), argument);
  return answer[0];
}

template <class F, class Argument, class Result>
void expect_everywhere(const F& f, Argument argument, Result expected) {
  static_assert(std::same_as<decltype(f(argument)), Result>);
  yoke::check_portable(f);  // through NVRTC too, where there is no card
  EXPECT_EQ(f(argument), expected) << "on the host: " << f.definition().text;
  EXPECT_EQ(on_device(f, argument), expected) << "on the device: " << f.definition().text;
}

YOKE_ON_EVERY_DEVICE(portable_functions);

// clang-format off
TEST_P(portable_functions, reach_definitions_by_name_even_where_a_back_end_has_taken_it) {
  const yoke::on scope(gpu());
  expect_everywhere(YOKE_FN((vec2 v) { return physics::norm(v) + square(v.x); }), vec2{3, 4}, 14.F);
  expect_everywhere(YOKE_FN((int global) {
    const int half = global / 2;
    const int local = half + 1;
    const int kernel = local * 2;
    const int constant = kernel + 1;
    return constant;
  }), 8, 11);
}

TEST_P(portable_functions, see_structures_as_the_host_does) {
  const yoke::on scope(gpu());
  constexpr auto total = YOKE_FN((body b) {
    double sum = b.tag + b.mass + b.at.y;
    for (int i = 0; i < taps; ++i) sum += b.marks[i];
    return sum;
  });
  expect_everywhere(total, body{1, 20, {0, 300}, {4000, 0, -5}}, 4316.0);
  EXPECT_EQ(on_device(YOKE_FN((float v) { const vec2 made = {v, -v}; return made; }), 2.F).y, -2);
}

TEST_P(portable_functions, leave_the_callers_structure_alone_when_they_change_their_parameter) {
  const yoke::on scope(gpu());
  constexpr auto both = YOKE_FN((float v) {
    const vec2 mine = {v, 1};
    const float theirs = moved_right(mine) + moved_right(mine);
    return theirs + mine.x;
  });
  expect_everywhere(both, 2.F, 8.F);
}

TEST_P(portable_functions, get_constants_exactly) {
  const yoke::on scope(gpu());
  expect_everywhere(YOKE_FN((int) { return softening; }), 0, 1e-6F);
  expect_everywhere(YOKE_FN((int) { return third; }), 0, 1.0 / 3);
  expect_everywhere(YOKE_FN((int) { return lowest; }), 0, std::numeric_limits<std::int64_t>::min());
  expect_everywhere(YOKE_FN((float v) { return max(unbounded, v); }), -3.F, -3.F);
}

TEST_P(portable_functions, avoid_the_places_where_one_text_has_two_meanings) {
  const yoke::on scope(gpu());
  expect_everywhere(YOKE_FN((int v) { return (int64_t)(abs(v) - 5); }), -2, std::int64_t{-3});
  expect_everywhere(YOKE_FN((float v) { return abs(v) + sqrt(4.F) + sqrtf(9); }), -2.5F, 7.5F);
  expect_everywhere(YOKE_FN((uint64_t x) { return (uint64_t)(x * 0x9E3779B97F4A7C15ULL >> 40); }), std::uint64_t{12345},
                    std::uint64_t{12345 * 0x9E3779B97F4A7C15ULL >> 40});
  expect_everywhere(YOKE_FN((int) { return (int)sizeof(long long) + 1'000; }), 0, 1008);
  expect_everywhere(YOKE_FN((int v) { return (int)(char)v; }), 200, -56);
  expect_everywhere(YOKE_FN((float v) { return std::min(v, INFINITY) + clamp(v, 0.F, 1.F); }), 3.F, 4.F);
  expect_everywhere(YOKE_FN((double v) { return min(v, DBL_MAX) * M_PI; }), 1.0, M_PI);
  expect_everywhere(YOKE_FN((float v) { return (int)isnan(v + NAN) + (int)isinf(FLT_MAX * v); }), 2.F, 2);
  expect_everywhere(YOKE_FN((float v) { return (int)isinf(pow(v, 2)) + 2 * (int)isinf(pow(v, 2.F)); }), 1e20F, 2);
  expect_everywhere(YOKE_FN((float v) { return std::fmax(v, 0) / 3 + fma(v, 2, -2.F); }), 1.F, 1.0 / 3);
  expect_everywhere(YOKE_FN((float v) { return (int64_t)lround(fminf(v, 0)); }), -2.5F, std::int64_t{-3});
  expect_everywhere(YOKE_FN((float v) { return 1 / v; }), 3.F, 1 / 3.F);
}

TEST_P(portable_functions, round_once_in_fma) {
  const yoke::on scope(gpu());
  expect_everywhere(YOKE_FN((float v) { return fma(v, v, -(1 + 0x1p-11F)); }), 1 + 0x1p-12F, 0x1p-24F);
  EXPECT_NEAR(on_device(YOKE_FN((float v) { return rsqrt(v); }), 4.F), 0.5F, 1e-6);
}

TEST_P(portable_functions, saturate_what_an_integer_cannot_hold) {
  const yoke::on scope(gpu());
  const auto expect_limits = [&]<class Real, class T>(const auto& saturate, Real beyond, T /*type*/) {
    expect_everywhere(saturate, beyond, std::numeric_limits<T>::max());
    expect_everywhere(saturate, -std::numeric_limits<Real>::infinity(), std::numeric_limits<T>::min());
    expect_everywhere(saturate, std::numeric_limits<Real>::quiet_NaN(), T{0});
    expect_everywhere(saturate, Real{99.75}, T{99});
  };
  expect_limits(yoke::saturate_uint8, 300.F, std::uint8_t{});
  expect_limits(yoke::saturate_int8, 128.F, std::int8_t{});
  expect_limits(yoke::saturate_uint16, 65536.F, std::uint16_t{});
  expect_limits(yoke::saturate_int16, 1e20F, std::int16_t{});
  expect_limits(yoke::saturate_uint32, 0x1p32, std::uint32_t{});
  expect_limits(yoke::saturate_int32, 0x1p31, std::int32_t{});
}

TEST_P(portable_functions, get_constants_with_a_point_whatever_the_locale) {
  struct commas : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
  };
  const yoke::on scope(gpu());
  const std::locale before = std::locale::global(std::locale(std::locale(), new commas));
  expect_everywhere(YOKE_FN((double v) { return v * third + softening * 0; }), 3.0, 1.0);
  std::locale::global(before);
}

TEST_P(portable_functions, read_whole_arrays) {
  const yoke::on scope(gpu());
  constexpr auto pick = YOKE_FN((yoke::array<float> table, int i) { return table[i]; });
  const std::vector<float> table{10, 20, 30};
  EXPECT_EQ(pick(table, 2), 30);
  const yoke::kernel reverse(
      "YOKE_KERNEL void reverse(YOKE_GLOBAL const float* t, YOKE_GLOBAL float* y) { y[local_id()] = pick(t, 2 - local_id()); }",
      "reverse", {{"pick", pick}});
  std::vector<float> reversed(3);
  reverse({1, 3}, yoke::in(table), yoke::out(reversed));
  EXPECT_THAT(reversed, ElementsAre(30, 20, 10));
}

TEST_P(portable_functions, write_through_spans) {
  const yoke::on scope(gpu());
  constexpr auto twice = YOKE_FN((std::span<const int> from, std::span<int> to, uint32_t i) { to[i] = 2 * from[i]; });
  const yoke::kernel all(
      "YOKE_KERNEL void all_of(YOKE_GLOBAL const int* x, YOKE_GLOBAL int* y) { twice(x + 1, y, local_id()); }",
      "all_of", {{"twice", twice}});
  const std::vector<int> numbers{1, 2, 3};
  std::vector<int> doubled(2);
  all({1, 2}, yoke::in(numbers), yoke::out(doubled));
  EXPECT_THAT(doubled, ElementsAre(4, 6));
}

TEST_P(portable_functions, draw_the_same_random_bits) {
  const yoke::on scope(gpu());
  constexpr auto digest = YOKE_FN((uint64_t stream) {
    yoke::rng state = yoke::rng_start(0xFEDCBA9876543210ULL, stream);
    uint64_t sum = 0;
    for (int i = 0; i < 9; ++i) {
      sum = 31 * sum + yoke::rng_next(&state);
      sum = 31 * sum + yoke::rng_below(&state, 1000);
      sum = 31 * sum + (uint64_t)(yoke::rng_float(&state) * 0x1p24F);
      sum = 31 * sum + (uint64_t)(yoke::rng_double(&state) * 0x1p53);
    }
    return sum;
  });
  const std::uint64_t stream = 0x123456789ABCDEF;
  EXPECT_EQ(on_device(digest, stream), digest(stream));
  EXPECT_NE(digest(stream), digest(stream + (1ULL << 32)));
}

TEST(check_portable, names_the_back_ends_and_shows_the_offending_text) {
  const std::vector<std::string> checked = yoke::check_portable(physics::norm);
  if (checked.empty()) GTEST_SKIP() << "neither NVRTC nor an OpenCL device is at hand";
  EXPECT_THAT(checked, ::testing::Each(::testing::MatchesRegex("cuda|opencl:[0-9]+")));

  static constexpr int plain = 3;
  const std::string line = std::to_string(__LINE__ + 1);
  constexpr auto uses_plain = YOKE_FN((int v) { const int w = v; return w + plain; });
  EXPECT_THAT([&] { yoke::check_portable(uses_plain); }, throws_with<yoke::compile_error>("portable_test.cpp", line, "plain"));
}
// clang-format on

std::array<std::uint32_t, 4> words_of(yoke::rng_block block) { return {block.x, block.y, block.z, block.w}; }

TEST(rng, gives_the_published_answers_of_philox) {
  EXPECT_THAT(words_of(yoke::rng_at(0, 0, 0)), ElementsAre(0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8));
  EXPECT_THAT(words_of(yoke::rng_at(0x299F31D0A4093822, 0x0370734413198A2E, 0x85A308D3243F6A88)),
              ElementsAre(0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1));
}

TEST(rng, draws_the_words_of_its_blocks_in_order) {
  yoke::rng state = yoke::rng_start(5, 6);
  for (std::uint64_t index = 0; index < 3; ++index) {
    for (const std::uint32_t word : words_of(yoke::rng_at(5, 6, index)))
      EXPECT_EQ(yoke::rng_next(&state), word);
  }
}

class instruction_sets : public ::testing::TestWithParam<yoke::detail::instruction_set> {
 protected:
  void SetUp() override {
    if (GetParam() > yoke::detail::best_instruction_set())
      GTEST_SKIP() << "this processor lacks these instructions";
  }
};
INSTANTIATE_TEST_SUITE_P(with, instruction_sets,
                         ::testing::Values(yoke::detail::instruction_set::baseline,
                                           yoke::detail::instruction_set::avx2,
                                           yoke::detail::instruction_set::avx512));

TEST_P(instruction_sets, fill_many_streams_as_one_at_a_time_would) {
  const std::uint64_t seed = 0xABCDEF0123456789;
  const std::uint64_t first = 0xFFFFFFF5;  // the streams cross 32 bits
  const std::uint64_t index = 0x100000007;
  for (const std::size_t streams : {0U, 1U, 8U, 37U}) {
    std::vector<std::uint32_t> words(4 * streams);
    yoke::detail::rng_fill_with(GetParam(), seed, first, index, words);
    for (std::size_t i = 0; i < streams; ++i) {
      EXPECT_THAT(words_of(yoke::rng_at(seed, first + i, index)),
                  ElementsAre(words[i], words[streams + i], words[2 * streams + i], words[3 * streams + i]));
    }
  }
}

TEST_P(instruction_sets, run_the_same_loop) {
  const std::vector<int> numbers = yoke::support::count_to(1001);
  const auto sum = [&] {
    int total = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i) total += numbers[i];
    return total;
  };
  EXPECT_EQ(yoke::detail::call_with(GetParam(), sum), 500500);
}

TEST(vectorized, passes_arguments_results_and_state_through) {
  auto counter = yoke::vectorized([calls = 0](std::unique_ptr<int> add) mutable { return ++calls + *add; });
  EXPECT_EQ(counter(std::make_unique<int>(10)), 11);
  EXPECT_EQ(counter(std::make_unique<int>(10)), 12);
}

}  // namespace
// NOLINTEND(modernize-avoid-c-arrays, modernize-loop-convert)
