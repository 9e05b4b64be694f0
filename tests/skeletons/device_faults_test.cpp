// A device that fails at each of its calls in turn. Under `auto`, PoCL poses as the GPU where there is none.
#include <algorithm>
#include <atomic>
#include <memory>

#include <yoke/core/testing.hpp>

#include "support/auto_gpu.hpp"
#include "support/devices.hpp"
#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace yoke {
namespace {

using support::values_of;
using testing::call;

constexpr auto churn = YOKE_FN((uint32_t x) {
  for (int i = 0; i < 200; ++i) x = (x ^ x >> 7) * 2654435761U + 1;
  return x;
});

const kernel& churn_all() {
  static const kernel made(R"(
    YOKE_KERNEL void churn_all(YOKE_GLOBAL const uint32_t* in, YOKE_GLOBAL uint32_t* out, uint64_t count, uint64_t first) {
      if (global_id() < count) out[global_id()] = churn(in[global_id()]);
    })",
                           "churn_all", {{"churn", churn}});
  return made;
}

using numbers = std::vector<std::uint32_t>;

numbers churned(std::span<const std::uint32_t> part) {
  numbers results(part.size());
  std::ranges::transform(part, results.begin(), churn);
  return results;
}

struct fault_tally {
  int recovered = 0;
  int thrown = 0;
};

// `is_right` runs the work and checks it. Only a device's own errors may leave it. No buffer may be left out.
template <class Work>
fault_tally fail_each_call(call kind, bool loses_device, const Work& is_right) {
  fault_tally seen;
  for (std::uint64_t number = 1; number <= 40; ++number) {
    SCOPED_TRACE("at call " + std::to_string(number) + (loses_device ? ", losing the device" : ""));
    clear_models();
    const std::uint64_t held_before = counters().buffers_taken - counters().buffers_returned;
    const testing::fault planned({kind, number, loses_device});
    ::testing::internal::CaptureStderr();
    bool has_thrown = true;
    try {
      EXPECT_TRUE(is_right());
      has_thrown = false;
    } catch (const device_error&) {   // NOLINT(bugprone-empty-catch): counted below
    } catch (const compile_error&) {  // NOLINT(bugprone-empty-catch)
    }
    const std::string log = ::testing::internal::GetCapturedStderr();
    EXPECT_EQ(counters().buffers_taken - counters().buffers_returned, held_before);
    if (!planned.has_struck()) {
      EXPECT_FALSE(has_thrown);
      break;
    }
    ++(has_thrown ? seen.thrown : seen.recovered);
    if (!has_thrown && detail::current_context().automatic) {
      EXPECT_EQ(std::ranges::count(log, '\n'), 1) << log;
      EXPECT_THAT(log, ::testing::HasSubstr("warning: auto: going on without"));
    }
  }
  return seen;
}

template <class Work>
void expect_recovery(const Work& is_right) {
  EXPECT_TRUE(is_right());
  for (const bool loses_device : {false, true}) {
    const fault_tally seen = fail_each_call(call::any, loses_device, is_right);
    EXPECT_GT(seen.recovered, 0);
    EXPECT_EQ(seen.thrown, 0);
  }
}

class faults_under_auto : public support::auto_gpu_test {
 protected:
  numbers input = support::count_to<std::uint32_t>(20'000);
  numbers expected = churned(input);
  std::vector<numbers> items = std::vector(12, numbers(input.begin(), input.begin() + 500));
  std::vector<numbers> results = std::vector(12, churned(items[0]));
};

TEST_F(faults_under_auto, an_offload_hands_its_parts_back) {
  churn_all().compile(gpu());
  const auto parts = hyb_cluster(churned, offload<std::uint32_t>(churn_all()));
  expect_recovery([&] { return run(parts, std::array{input}).front() == expected; });
  expect_recovery([&] { return run(parts.workers(0, 1), std::array{input}).front() == expected; });
  expect_recovery(
      [&] { return run(parts.workers(2, 2).ratio(10, 5), std::array{input, input}).back() == expected; });
}

TEST_F(faults_under_auto, a_farm_does_each_item_once_and_tells_no_handler) {
  std::atomic<int> dropped = 0;
  const auto work =
      hyb_farm(churned, offload<std::uint32_t>(churn_all())).on_error([&](auto, auto) { ++dropped; });
  expect_recovery([&] { return run(work.workers(1, 1).round_robin(), items) == results; });
  expect_recovery([&] { return run(work, items, {.threads = 1}) == results; });
  EXPECT_EQ(dropped, 0);
}

TEST_F(faults_under_auto, the_items_of_a_part_before_the_fault_are_not_done_again) {
  constexpr int count = 5000;
  std::atomic<int> done = 0;
  const auto on_core = [&](int x) { return ++done, x; };
  const auto on_gpu = [&](int x) {
    if (x == count - 7) throw device_error("it is on fire");  // by when parts have many items
    return on_core(x);
  };
  const auto work = hyb_farm(on_core, on_gpu).workers(0, 1).retryable();
  EXPECT_EQ(run(work, support::count_to(count)), support::count_to(count));
  EXPECT_EQ(done, count);
}

TEST_F(faults_under_auto, users_own_code_is_retried_only_if_it_says_so) {
  auto own = [side = offload<std::uint32_t>(churn_all())](numbers item) mutable {
    return side(std::exchange(item, {}));
  };
  const auto work = hyb_farm(churned, own).workers(0, 1);
  expect_recovery([&] { return run(work.retryable(), items) == results; });
  const fault_tally unmarked =
      fail_each_call(call::launch, false, [&] { return run(work, items) == results; });
  EXPECT_EQ(unmarked.recovered, 0);
  EXPECT_EQ(unmarked.thrown, 12);
}

TEST_F(faults_under_auto, an_item_that_cannot_be_copied_is_lent) {
  const auto on_core = [](std::unique_ptr<int> x) { return *x; };
  const auto on_gpu = [](const std::unique_ptr<int>&) -> int { throw device_error("it is on fire"); };
  const auto boxes =
      std::views::iota(0, 50) | std::views::transform([](int x) { return std::make_unique<int>(x); });
  EXPECT_EQ(run(hyb_farm(on_core, on_gpu).workers(0, 1).retryable(), boxes), support::count_to(50));
}

TEST_F(faults_under_auto, any_other_exception_is_not_retried) {
  const auto failing = [](int) -> int { throw std::out_of_range("bad item"); };
  const auto work = hyb_farm([](int x) { return x; }, failing).workers(0, 1).retryable();
  EXPECT_THROW(run(work, support::count_to(5)), std::out_of_range);
}

TEST_F(faults_under_auto, a_pass_that_keeps_its_input_goes_to_the_cores) {
  const auto wrapped = [&] {
    numbers out(input.size());
    wrap(out) = map(churn, wrap(input));
    return out == expected;
  };
  const auto summed = [&] {
    return reduce(map(churn, vector<std::uint32_t>(wrap(input))), 0U, plus) ==
           std::reduce(expected.begin(), expected.end());
  };
  warm_up(wrapped);
  expect_recovery(wrapped);
  warm_up(summed);
  expect_recovery(summed);
}

TEST_F(faults_under_auto, a_pass_in_place_is_done_again_only_before_it_has_written) {
  const auto in_place = [&] {
    numbers both = input;
    wrap(both) = map(churn, wrap(both));
    return both == expected;
  };
  warm_up(in_place);
  for (const call before : {call::allocation, call::compilation, call::launch}) {
    const fault_tally seen = fail_each_call(before, false, in_place);
    EXPECT_GT(seen.recovered, 0);
    EXPECT_EQ(seen.thrown, 0);
  }
  const fault_tally copies = fail_each_call(call::copy, false, in_place);
  EXPECT_EQ(copies.recovered, 1) << "the upload";
  EXPECT_EQ(copies.thrown, 1) << "the download";
}

TEST_F(faults_under_auto, data_that_only_a_lost_device_held_is_never_made_up) {
  vector<std::uint32_t> kept(wrap(input));
  vector<std::uint32_t> gone;
  {
    const on there(gpu());
    gone = map(churn, kept);
  }
  const testing::fault loss({.loses_device = true});
  EXPECT_THROW(gone.flush(), device_lost);
  EXPECT_THROW(static_cast<void>(reduce(gone, 0U, plus)), device_lost);
  EXPECT_EQ(values_of(eval(map(churn, kept))), expected);
  gone = kept;
  EXPECT_EQ(values_of(gone), input);
}

TEST_F(faults_under_auto, a_launch_that_fails_late_leaves_nothing_to_read) {
  vector<std::uint32_t> made;
  warm_up([&] { made = map(churn, vector<std::uint32_t>(wrap(input))); });
  const testing::fault late({.at = call::wait});
  EXPECT_THROW(static_cast<void>(reduce(made, 0U, plus)), device_lost);
}

TEST_F(faults_under_auto, a_download_for_the_cores_is_tried_again) {
  vector<std::uint32_t> made;
  warm_up([&] { made = map(churn, vector<std::uint32_t>(wrap(input))); });
  const testing::fault once({.at = call::copy});
  EXPECT_EQ(values_of(eval(map([](std::uint32_t x) { return x; }, made))), expected);
  EXPECT_TRUE(once.has_struck());
}

TEST_F(faults_under_auto, a_gpu_that_has_failed_is_left_out_of_the_next_run) {
  std::atomic<int> calls = 0;
  const auto failing = [&](int) -> int { throw device_error("fault " + std::to_string(++calls)); };
  const auto work = hyb_farm([](int x) { return x; }, failing).retryable();
  for (int i = 0; i < 3; ++i) EXPECT_EQ(run(work, support::count_to(20)), support::count_to(20));
  EXPECT_EQ(calls, 1);
}

YOKE_ON_EVERY_DEVICE(faults_on_a_named_device);

TEST_P(faults_on_a_named_device, are_typed_errors_after_which_all_is_well) {
  const numbers input = support::count_to<std::uint32_t>(3000);
  const numbers expected = churned(input);
  const auto passes = [&] {
    vector<std::uint32_t> x(wrap(input));
    x = map(churn, x);
    x = inclusive_scan(x, max);
    return reduce(x, 0U, max) == std::ranges::max(expected) && x.get(0) == expected[0];
  };
  const auto parts = [&] {
    return run(hyb_cluster(churned, offload<std::uint32_t>(churn_all())), std::array{input}).front() ==
           expected;
  };
  for (const std::string& words : {gpu(), cpu_and_gpu()}) {
    const on scope(words);
    for (const bool loses_device : {false, true}) {
      ASSERT_TRUE(passes() && parts());
      EXPECT_GT(fail_each_call(call::any, loses_device, passes).thrown, 0);
      const fault_tally seen = fail_each_call(call::any, loses_device, parts);
      EXPECT_GT(seen.thrown, 0);
      EXPECT_EQ(seen.recovered, 0);
    }
  }
}

YOKE_ON_EVERY_DEVICE(one_fault);

TEST_P(one_fault, in_a_download_leaves_a_written_container_with_one_value) {
  const on scope(gpu());
  const kernel bump("YOKE_KERNEL void bump(YOKE_GLOBAL int* seen, YOKE_GLOBAL int* x) { seen[0] = x[0]++; }",
                    "bump");
  vector<int> x{10};
  std::vector<int> seen(1);
  static_cast<void>(x.read(this_device()));
  {
    const testing::fault planned({.at = call::copy});
    EXPECT_THROW(bump({1, 1}, out(seen), inout(x)), device_error);
  }
  const int on_host = x.get(0);
  bump({1, 1}, out(seen), inout(x));
  EXPECT_EQ(seen[0], on_host);
}

TEST_P(one_fault, in_finding_room_for_a_copy_of_a_container_leaves_that_on_the_host) {
  const on scope(gpu());
  const vector<int> x = indices(100);
  const testing::fault planned({.at = call::allocation});
  EXPECT_EQ(values_of(vector<int>(x)), support::count_to(100));
  EXPECT_TRUE(planned.has_struck());
}

TEST_P(one_fault, that_loses_the_device_stops_a_stream_in_spite_of_its_handler) {
  const on scope(gpu());
  const testing::fault planned({.at = call::launch, .loses_device = true});
  const auto work = hyb_farm([](int) { return reduce(indices(100), 0, plus); }).on_error([](auto, auto) {});
  EXPECT_THROW(static_cast<void>(run(work, support::count_to(10))), device_lost);
}

}  // namespace
}  // namespace yoke
