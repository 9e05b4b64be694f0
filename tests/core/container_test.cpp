// Containers: values, guards, views, and copies of exactly what is missing.
#include <bitset>
#include <optional>

#include <yoke/core/testing.hpp>

#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace yoke {
namespace {

using support::activity_of;
using support::count_to;
using support::throws_with;
using support::values_of;
using ::testing::ElementsAre;

TEST(range_set, agrees_with_a_set_of_bits) {
  std::mt19937 random(3);
  const auto any_range = [&] {
    const std::uint64_t first = random() % 40;
    return index_range{first, first + random() % 12};
  };
  detail::range_set ranges;
  std::bitset<64> bits;
  for (int step = 0; step < 3000; ++step) {
    const index_range changed = any_range();
    const bool adds = random() % 2 == 0;
    adds ? ranges.add(changed) : ranges.remove(changed);
    for (const std::uint64_t i : changed) bits[i] = adds;

    const index_range asked = any_range();
    std::uint64_t covered = 0;
    for (const bool inside : {true, false}) {
      for (const index_range piece : inside ? ranges.within(asked) : ranges.missing(asked)) {
        covered += piece.size();
        ASSERT_TRUE(!piece.empty() &&
                    std::ranges::all_of(piece, [&](std::uint64_t i) { return bits[i] == inside; }));
      }
    }
    ASSERT_EQ(covered, asked.size());
    ASSERT_EQ(ranges.contains(asked), ranges.missing(asked).empty());
  }
}

TEST(vector, is_a_value) {
  vector<int> a{1, 2, 3};
  vector<int> b = a;
  b.set(0, 9);
  EXPECT_THAT(values_of(a), ElementsAre(1, 2, 3));
  b.resize(5);
  a = b;
  b.resize(1);
  EXPECT_THAT(values_of(a), ElementsAre(9, 2, 3, 0, 0));
  swap(a, b);
  EXPECT_THAT(values_of(a), ElementsAre(9));
  EXPECT_THAT(values_of(vector<double>(2, 0.5)), ElementsAre(0.5, 0.5));
  EXPECT_TRUE(vector<int>().empty());
}

TEST(matrix, is_row_major_and_keeps_its_corner_when_resized) {
  matrix<int> m(2, 3, count_to(6));
  EXPECT_EQ(m.get(1, 0), 3);
  EXPECT_THAT(values_of(m.slice(1, 2)), ElementsAre(3, 4, 5));
  m.resize(3, 2);
  EXPECT_THAT(values_of(m), ElementsAre(0, 1, 3, 4, 0, 0));
}

TEST(containers, refuse_what_is_out_of_range) {
  vector<int> v(3);
  const matrix<int> m(2, 3);
  EXPECT_THAT([&] { static_cast<void>(v.get(3)); }, throws_with<argument_error>("index 3", "size of 3"));
  EXPECT_THAT([&] { static_cast<void>(m.get(0, 3)); }, throws_with<argument_error>("(0, 3)", "2x3"));
  EXPECT_THAT([&] { static_cast<void>(v.slice(2, 4)); }, throws_with<argument_error>("slice"));
  EXPECT_THAT([&] { v.slice(0, 2) = v; }, throws_with<argument_error>("sizes 2 and 3"));
  EXPECT_THAT([] { matrix<int>(2, 2, count_to(5)); }, throws_with<argument_error>("5 elements"));
  EXPECT_THAT([] { matrix<int>(SIZE_MAX / 2, 4); }, throws_with<argument_error>("too large"));
}

TEST(guards, keep_out_what_conflicts_with_their_own_elements) {
  vector<int> v(4);
  {
    const auto reading = v.read();
    EXPECT_EQ(v.get(0), 0);
    EXPECT_THAT([&] { v.set(0, 1); }, throws_with<argument_error>("read()"));
    EXPECT_THAT([&] { v.resize(9); }, throws_with<argument_error>("read()"));
  }
  const auto writing = v.slice(0, 2).write();
  writing[1] = 7;
  EXPECT_THAT([&] { v.flush(); }, throws_with<argument_error>("write()"));
  v.set(2, 8);
  EXPECT_EQ(v.get(2), 8);
}

TEST(views, write_through_even_where_they_overlap) {
  vector<int> v(count_to(5));
  v.slice(1, 5) = v.slice(0, 4);
  EXPECT_THAT(values_of(v), ElementsAre(0, 0, 1, 2, 3));
  std::vector own = count_to(4);
  wrap(std::span(own).first(3)) = wrap(std::span(own).last(3));
  EXPECT_THAT(own, ElementsAre(1, 2, 3, 3));
}

TEST(views, are_exchanged_by_swap_with_no_element_lost) {
  matrix<int> m(2, 2, std::array{1, 1, 2, 2});
  auto top = m.slice(0, 1);
  auto bottom = m.slice(1, 2);
  std::swap(top, bottom);
  EXPECT_THAT(values_of(top), ElementsAre(2, 2));
  EXPECT_THAT(values_of(m), ElementsAre(1, 1, 2, 2));
  top = m.slice(0, 1);
  EXPECT_THAT(values_of(m), ElementsAre(1, 1, 1, 1));
}

TEST(views, in_a_standard_container_lose_no_element_when_they_are_moved) {
  matrix<int> m(3, 1, std::array{3, 1, 2});
  std::vector rows{m.slice(0, 1), m.slice(1, 2)};
  rows.insert(rows.begin(), m.slice(2, 3));
  std::ranges::sort(rows, {}, [](const auto& row) { return row.get(0, 0); });
  EXPECT_THAT(values_of(rows.back()), ElementsAre(3));
  EXPECT_THAT([&] { rows.erase(rows.begin()); }, throws_with<argument_error>("overwrite its elements"));
  std::optional held(m.slice(0, 1));
  EXPECT_THAT([&] { held = m.slice(1, 2); }, throws_with<argument_error>("overwrite its elements"));
  EXPECT_THAT(values_of(m), ElementsAre(3, 1, 2));

  rows.front() = rows.back();
  m.slice(2, 3) = rows.back();
  EXPECT_THAT(values_of(m), ElementsAre(3, 3, 3));
}

TEST(views, follow_their_container_or_say_that_they_are_stale) {
  vector<int> x(10, 1);
  auto inner = x.slice(1, 9);
  x = map_overlap([](neighbours<int> p) { return p(-1) + p(1); }, x, 1, edge::nearest);
  inner += 10;
  EXPECT_EQ(x.get(1), 12);
  vector<int> moved = std::move(x);
  inner.set(0, 5);
  EXPECT_EQ(moved.get(1), 5);

  const auto expect_stale_after = [&](const auto& change) {
    auto own = moved.slice(0, 2);
    change();
    EXPECT_THAT([&] { own += 1; }, throws_with<argument_error>("slice it again"));
    EXPECT_THAT([&] { static_cast<void>(own.get(0)); }, throws_with<argument_error>("slice it again"));
  };
  expect_stale_after([&] { moved = vector<int>(10); });
  expect_stale_after([&] { moved.resize(9); });
  expect_stale_after([&] { moved = indices(4); });
}

TEST(vector, grows_by_doubling_and_zeroes_what_it_gains) {
  vector<int> x(1, 7);
  int moves = 0;
  for (std::size_t size = 2; size <= 4096; ++size) {
    const int* const before = x.read().data();
    x.resize(size);
    moves += x.read().data() != before ? 1 : 0;
    x.set(size - 1, 1);
  }
  EXPECT_EQ(moves, 12);
  x.resize(4000);
  x.resize(4001);
  EXPECT_EQ(reduce(x, 0, plus), 7 + 3999);
}

kernel increment() {
  return {"YOKE_KERNEL void increment(YOKE_GLOBAL int* v) { v[global_id()] += 1; }", "increment"};
}

YOKE_ON_EVERY_DEVICE(resident_containers);

TEST_P(resident_containers, copy_only_the_ranges_that_are_missing) {
  const on scope(gpu());
  const kernel add_one = increment();
  vector<int> v(count_to(1000));
  const auto launch = [&] { add_one({40, 25}, inout(v)); };
  EXPECT_EQ(activity_of(launch).bytes_uploaded, 4000);
  EXPECT_EQ(activity_of(launch), activity{.kernels_launched = 1});
  EXPECT_EQ(activity_of([&] { EXPECT_EQ(v.get(500), 502); }), activity{.bytes_downloaded = 4});
  EXPECT_EQ(activity_of([&] { v.set(7, -1); }), activity());
  EXPECT_EQ(activity_of(launch), (activity{.bytes_uploaded = 4, .kernels_launched = 1}));

  vector<int> duplicate;
  EXPECT_EQ(activity_of([&] { duplicate = v; }), activity{.buffers_taken = 1});
  EXPECT_EQ(activity_of([&] { v.flush(); }).bytes_downloaded, 4000);
  EXPECT_EQ(activity_of([&] { static_cast<void>(v.read(this_device())); }), activity());
  EXPECT_THAT(values_of(duplicate.slice(6, 9)), ElementsAre(9, 0, 11));
}

YOKE_STRUCT(three_words, int a; int b; int c;);

TEST_P(resident_containers, are_filled_where_they_are_needed) {
  const on scope(gpu());
  vector<float> ones(100'003, 1.F);
  ones.set(50, 3);
  EXPECT_LE(activity_of([&] { EXPECT_EQ(reduce(ones, 0, plus), 100'005); }).bytes_uploaded, 16 << 10);
  EXPECT_EQ(activity_of([&] { EXPECT_EQ(ones.get(100'002), 1); }), activity());

  const vector<three_words> odd(1001, {1, 2, 3});
  const auto as_number = YOKE_FN((three_words v) { return 100 * v.a + 10 * v.b + v.c; });
  EXPECT_EQ(activity_of([&] { EXPECT_EQ(reduce(map(as_number, odd), 0, plus), 123'123); }).bytes_uploaded,
            12);
  EXPECT_EQ(as_number(odd.read()[1000]), 123);
}

TEST_P(resident_containers, take_room_only_for_the_part_that_is_needed_and_keep_it_when_more_is) {
  const on scope(gpu());
  constexpr std::size_t size = 1 << 24;
  vector<int> x(size, 1);
  this_device().release_idle_memory();
  const activity before = counters();
  x.slice(size / 2 - 5, size / 2 + 5) += 1;
  EXPECT_LE((counters() - before).bytes_reserved, sizeof(int) * size / 16);
  x.slice(size / 2, size) += 1;
  const activity all = activity_of([&] { x += 1; });
  EXPECT_EQ(all.bytes_uploaded + all.bytes_downloaded, 0);
  EXPECT_THAT(values_of(x.slice(size / 2 - 6, size / 2 + 6)),
              ElementsAre(2, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 3));
}

TEST_P(resident_containers, hold_no_element_twice_under_a_sliding_slice) {
  const on scope(gpu());
  constexpr std::size_t size = 1 << 22;
  vector<int> x(size, 1);
  const activity slid = activity_of([&] {
    for (std::size_t first = 0; first <= size / 2; first += size / 32) x.slice(first, first + size / 2) += 1;
  });
  EXPECT_EQ(slid.buffers_taken - slid.buffers_returned, 1);
  EXPECT_LE(slid.buffers_taken, 5);
  EXPECT_EQ(x.get(size / 2 - 1), 17);
}

TEST_P(resident_containers, move_scattered_elements_in_few_copies) {
  const on scope(gpu());
  std::vector<int> expected = count_to(100'000);
  vector<int> x = indices(expected.size());
  for (std::size_t i = 0; i < expected.size(); i += 7) x.set(i, expected[i] = -1);
  const testing::fault twentieth_copy({.at = testing::call::copy, .number = 20});
  x = x * 1;
  EXPECT_TRUE(values_of(x) == expected);
  EXPECT_FALSE(twentieth_copy.has_struck());
}

TEST_P(resident_containers, give_kernels_slices_and_wrapped_memory_too) {
  const on scope(gpu());
  vector<int> v(4);
  increment()({1, 4}, inout(v));
  increment()({1, 2}, inout(v.slice(1, 3)));
  EXPECT_THAT(values_of(v), ElementsAre(1, 2, 2, 1));
  std::vector own{5};
  increment()({1, 1}, inout(wrap(own)));
  EXPECT_EQ(own.front(), 6);
}

TEST_P(resident_containers, survive_a_copy_that_many_threads_share) {
  const on scope(gpu());
  const std::vector<int> sent = count_to(9'000'001);
  vector<int> v(sent);
  static_cast<void>(v.write(this_device()));
  std::vector<int> back;
  EXPECT_EQ(activity_of([&] { back = values_of(v); }).bytes_downloaded, 4 * sent.size());
  EXPECT_TRUE(back == sent);
}

}  // namespace
}  // namespace yoke
