// The C interface, as another language would bind it: with functions that are written by hand.
#include <array>
#include <cstdint>
#include <stdexcept>

#include <yoke/c.h>
#include <yoke/core/counters.hpp>

#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace yoke {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr yoke_type c_int{"int32_t", sizeof(int), 1};
constexpr std::array<yoke_parameter, 2> two_elements{{{yoke_by_element, c_int}, {yoke_by_element, c_int}}};

void add_elements(void* results, const void* const* arguments, std::uint64_t count) {
  for (std::uint64_t i = 0; i < count; ++i)
    static_cast<int*>(results)[i] =
        static_cast<const int*>(arguments[0])[i] + static_cast<const int*>(arguments[1])[i];
}

void add_runs(void* totals, const void* values, std::uint64_t count, std::uint64_t length,
              std::uint64_t stride, std::uint64_t step) {
  for (std::uint64_t i = 0; i < count; ++i) {
    int total = 0;
    for (std::uint64_t j = 0; j < length; ++j)
      total += static_cast<const int*>(values)[i * stride + j * step];
    static_cast<int*>(totals)[i] = total;
  }
}

constexpr yoke_function addition{
    .name = "added",
    .text =
        "#ifndef ADDED\n#define ADDED\n"
        "YOKE_FUNCTION int32_t added(int32_t a, int32_t b) { return a + b; }\n#endif",
    .result = c_int,
    .parameter_count = two_elements.size(),
    .parameters = two_elements.data(),
    .map = add_elements,
    .fold = add_runs,
    .cost = 30};

struct held_array : detail::immovable {
  held_array() = default;
  explicit held_array(const std::vector<int>& values) {
    EXPECT_EQ(yoke_from_memory(values.data(), values.size(), sizeof(int), &array), 0);
  }
  ~held_array() { yoke_release(array); }

  int take_sum(const held_array& a, const held_array& b, std::uint64_t length,
               const yoke_function& by = addition) {
    return yoke_map(&by, std::array<const void*, 2>{a.array, b.array}.data(), length, &array);
  }

  [[nodiscard]] std::vector<int> first(std::size_t count) const {
    std::vector<int> values(count);
    EXPECT_EQ(yoke_read(array, 0, count, values.data()), 0) << yoke_last_error();
    return values;
  }

  yoke_array* array = nullptr;
};

YOKE_UNDER_EVERY_PLACEMENT(c_interface);

TEST_P(c_interface, fuses_maps_into_a_reduction_and_computes_a_shared_operand_once) {
  held_array values(std::vector(10'001, 1));
  const yoke_activity before = yoke_counters();
  for (int i = 0; i < 10; ++i) ASSERT_EQ(values.take_sum(values, values, 10'001), 0);
  int total = 0;
  ASSERT_EQ(yoke_reduce(&addition, values.array, &total), 0) << yoke_last_error();
  EXPECT_EQ(total, 10'001 * 1024);
  EXPECT_EQ(yoke_counters().passes - before.passes, 1);
  EXPECT_EQ(yoke_counters().arrays_stored - before.arrays_stored, 0);
}

TEST_P(c_interface, reads_neighbouring_elements_with_no_further_download) {
  held_array values(std::vector(20'001, 1));
  ASSERT_EQ(values.take_sum(values, values, 20'001), 0);
  EXPECT_THAT(values.first(1), ElementsAre(2));
  const activity before = counters();
  int value = 0;
  ASSERT_EQ(yoke_read(values.array, 1000, 1, &value), 0);
  EXPECT_EQ((counters() - before).bytes_downloaded, 0);
  ASSERT_EQ(yoke_read(values.array, 20'000, 1, &value), 0);
  EXPECT_EQ(value, 2);
}

TEST(c_arrays, keep_few_large_arrays_alive_for_a_total_that_is_not_read) {
  const on cores("cpu");
  const std::vector frame(1 << 20, 1);
  held_array total(frame);
  const yoke_activity before = yoke_counters();
  for (int i = 0; i < 15; ++i) ASSERT_EQ(total.take_sum(total, held_array(frame), frame.size()), 0);
  EXPECT_EQ(yoke_counters().arrays_stored - before.arrays_stored, 2);
  EXPECT_THAT(total.first(1), ElementsAre(16));
}

TEST(c_arrays, keep_their_elements_when_another_reference_is_written) {
  const on cores("cpu");
  const held_array written({1, 2, 3});
  held_array shared;
  held_array doubled;
  ASSERT_EQ(yoke_share(written.array, &shared.array), 0);
  ASSERT_EQ(doubled.take_sum(written, written, 3), 0);
  ASSERT_EQ(yoke_write(written.array, 1, 2, std::array{8, 9}.data()), 0);
  EXPECT_THAT(written.first(3), ElementsAre(1, 8, 9));
  EXPECT_THAT(shared.first(3), ElementsAre(1, 2, 3));
  EXPECT_THAT(doubled.first(3), ElementsAre(2, 4, 6));
}

// As in a simulation: forces come from places, and a step updates places and speeds from their old values.
TEST(c_arrays, compute_a_costly_function_once_in_each_turn_of_a_loop) {
  static constinit std::uint64_t calls = 0;
  static constexpr yoke_function costly = [] {
    yoke_function made = addition;
    made.cost = 1000;
    made.map = [](void* results, const void* const* arguments, std::uint64_t count) {
      calls += count;
      add_elements(results, arguments, count);
    };
    return made;
  }();
  const on one_core("seq");
  held_array places({1});
  held_array speeds({0});
  held_array forces;
  for (int step = 0; step < 10; ++step) {
    static_cast<void>(places.first(1));
    ASSERT_EQ(forces.take_sum(places, places, 1, costly), 0);
    ASSERT_EQ(places.take_sum(places, speeds, 1), 0);
    ASSERT_EQ(speeds.take_sum(speeds, forces, 1), 0);
  }
  EXPECT_THAT(speeds.first(1), ElementsAre(4756));
  EXPECT_EQ(calls, 10);
}

TEST(c_arrays, give_a_message_for_each_failure_and_let_no_exception_out) {
  const on cores("cpu");
  const auto expect_failure = [](int status, const std::string& cause) {
    EXPECT_EQ(status, 1) << cause;
    EXPECT_THAT(yoke_last_error(), HasSubstr(cause));
  };
  held_array three({1, 2, 3});
  held_array other;
  int one = 0;
  expect_failure(three.take_sum(three, held_array({1}), 3), "unequal lengths, 3 and 1");
  expect_failure(three.take_sum(three, other, 3), "the array is null");
  expect_failure(yoke_read(three.array, 3, 1, &one), "out of range for 3 elements");
  expect_failure(yoke_write(three.array, 1, UINT64_MAX, &one), "out of range");
  ASSERT_EQ(yoke_from_memory("abc", 3, 1, &other.array), 0);
  expect_failure(yoke_reduce(&addition, other.array, &one), "have 1 bytes, and the function takes 4");

  static constexpr yoke_function thrower = [] {
    yoke_function made = addition;
    made.map = [](void*, const void* const*, std::uint64_t) { throw std::logic_error("from a loop"); };
    return made;
  }();
  ASSERT_EQ(other.take_sum(three, three, 3, thrower), 0);
  expect_failure(yoke_read(other.array, 0, 1, &one), "from a loop");
  EXPECT_THAT(three.first(3), ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace yoke
