// Where `auto` puts data-parallel passes. The times are planted in the models, so no test depends on a clock.
#include <numeric>
#include <ranges>
#include <set>

#include "passes/copy_costs.hpp"
#include "passes/records.hpp"
#include "support/auto_gpu.hpp"
#include "support/placements.hpp"

namespace yoke {
namespace {

using detail::pass_advisor;
using detail::pass_facts;

// A pass over 4 MB, whose true times are given. A copy of that much is hoped to take 0.2 ms.
class advice : public support::auto_gpu_test {
 protected:
  static constexpr double bytes = 4e6;

  // Returns the side of the last of many passes, or 2 if that was shared.
  std::size_t settle(std::array<double, 3> seconds, double missing, bool are_results_read, int passes = 30) {
    const pass_facts facts{.size = 1e6,
                           .threads = 4,
                           .seconds_on_one_core = 4 * seconds[0],
                           .memory = "resident",
                           .read_bytes = bytes,
                           .written_bytes = bytes,
                           .sides = {{this_device()}, {gpu(), missing, missing}},
                           .speed_up = speed_up};
    std::size_t way = 0;
    while (passes-- != 0) {
      const detail::pass_advice given = advisor_.advise(facts);
      way = given.is_shared ? 2 : given.side;
      advisor_.record(facts, given, given.is_timed ? seconds.at(way) : given.predicted);
      advisor_.results_were_wanted = are_results_read;
    }
    return way;
  }

  double speed_up = 0;
  pass_advisor advisor_{detail::costs_of({.name = "planted"}), detail::timer_of_copies()};
};

TEST_F(advice, counts_the_copies_both_ways) {
  const std::array seconds{3e-4, 1e-5, 1.0};
  EXPECT_EQ(settle(seconds, 0, false), 1);
  EXPECT_EQ(settle(seconds, bytes, false), 1);
  EXPECT_EQ(settle(seconds, bytes, true), 0);
}

TEST_F(advice, shares_a_pass_only_if_that_turns_out_quickest) {
  EXPECT_EQ(settle({0.02, 0.02, 0.011}, 0, true), 2);
  clear_models();
  EXPECT_EQ(settle({0.02, 0.019, 0.03}, 0, true), 1);
}

TEST_F(advice, does_not_stake_a_long_pass_on_an_unknown_gpu) {
  EXPECT_EQ(settle({5, 50, 4.6}, bytes, true, 1), 2);
}

TEST_F(advice, trusts_a_gpu_for_which_the_other_passes_vouch) {
  speed_up = 20;
  EXPECT_EQ(settle({0.05, 0.001, 0.04}, bytes, false, 1), 1);
}

TEST_F(advice, forgets_the_times_of_a_host_loop_that_has_become_much_quicker) {
  EXPECT_EQ(settle({1e-2, 1e-3, 1}, 0, false), 1);
  pass_advisor next_run(advisor_.costs(), detail::timer_of_copies());
  const pass_facts facts{.size = 1e6,
                         .threads = 4,
                         .seconds_on_one_core = 4e-4,
                         .memory = "resident",
                         .sides = {{this_device()}, {gpu()}}};
  advisor_.costs()->on(this_device(), detail::form_on_the_cores, 4).wholes.at(1e6) = {1e6, 1e-2, 3, 1};
  const detail::pass_advice given = next_run.advise(facts);
  EXPECT_EQ(given.side, 0);
  EXPECT_DOUBLE_EQ(given.on_cores, 1e-4);
}

TEST_F(advice, follows_a_gpu_that_slows_down_and_recovers) {
  EXPECT_EQ(settle({3e-4, 1e-4, 1}, 0, false), 1);
  EXPECT_EQ(settle({3e-4, 1e-3, 1}, 0, false, 400), 0);
  EXPECT_EQ(settle({3e-4, 1e-4, 1}, 0, false, 1500), 1);
}

constexpr auto next_value = YOKE_FN((int x) { return x + 1; });

class automatic_passes : public support::auto_gpu_test {
 protected:
  static constexpr std::size_t size = 1 << 20;

  // As `x = map(next_value, x)`, through a program that the test can reach.
  void step() {
    using namespace detail;
    const auto source = to_node(x);
    plan steps("step", operands_of(source));
    const auto on_core = [&](index_range own) {
      for (const std::uint64_t i : own) ++host_elements<int>(x.as_view())[i];
    };
    steps.execute({.code = &code,
                   .blocks = {x.shape().as_rows()},
                   .operands = steps.inputs_and({{operand_access::written, &x.as_view()}}),
                   .on_core = on_core,
                   .on_device = [](const launch_piece& piece) {
                     return launch_shape{divide_up(piece.blocks.size(), piece.group_size)};
                   }});
  }

  static detail::program& program_from_text() {
    const detail::stored_type type = detail::stored_type_of<int>();
    detail::kernel_writer writer(detail::usual_tuning.kernels, 1, false);
    const std::string value = writer.element(type) + " + 1";
    writer.target(type);
    const std::string_view text = R"(YOKE_KERNEL void step(YOKE_PIECE YOKE_PARAMETERS) {
      if (global_id() < count) YOKE_TARGET(first + global_id()) = yoke_value_at(first + global_id() YOKE_ARGUMENTS);
    })";
    return detail::program::intern("step", writer.build(value, type, text, "step"), nullptr);
  }

  // Returns what the next step asks of the GPU, with these as the known times.
  activity step_with(double on_cores, double on_gpu) {
    clear_models();
    auto& costs = *detail::advisor_of(code).costs();
    costs.on(this_device(), "on the cores", detail::core_count()).wholes.at(size) = {size, on_cores, 3, 1};
    costs.on(gpu(), "resident").wholes.at(size) = {size, on_gpu, 3, 1};
    return support::activity_of([&] { step(); });
  }

  void SetUp() override {
    auto_gpu_test::SetUp();
    if (IsSkipped()) return;
    step();
    warm_up([&] { step(); });
    x = vector<int>(std::vector(size, 0));
  }

  detail::program& code = program_from_text();
  vector<int> x = vector<int>(size, 0);
};

TEST_F(automatic_passes, have_one_program_for_one_text) { EXPECT_EQ(&program_from_text(), &code); }

TEST_F(automatic_passes, have_a_model_for_each_skeleton_and_each_radius) {
  const matrix<int> m(300, 300, 1);
  const auto centre = YOKE_FN((neighbours<int> p) { return p(0, 0); });
  for (int turn = 0; turn < 3; ++turn) {
    static_cast<void>(reduce(m, std::int64_t{0}, plus));
    static_cast<void>(reduce_rows(m, std::int64_t{0}, plus));
    static_cast<void>(eval(exclusive_scan(m, std::int64_t{0}, plus)));
    for (const std::size_t reach : {1U, 2U})
      static_cast<void>(eval(map_overlap(centre, m, reach, edge::cyclic)));
  }
  save_models();
  std::multiset<std::string> names;
  for (const saved_model& each : saved_models()) {
    if (each.form == "on the cores") names.insert(each.job.substr(0, each.job.find(' ')));
  }
  EXPECT_THAT(names,
              ::testing::IsSupersetOf({"reduce", "reduce_rows", "scan", "map_overlap", "map_overlap"}));
}

// Its move is hoped to take 218 µs, and each step on the cores loses 50.
TEST_F(automatic_passes, move_a_loops_data_to_the_gpu_and_leave_it_there) {
  int steps = 1;
  while (steps < 100 && step_with(1e-4, 5e-5).bytes_uploaded == 0) ++steps;
  EXPECT_GT(steps, 3);
  ASSERT_LT(steps, 30);
  for (int i = 0; i < 20; ++i, ++steps) EXPECT_EQ(step_with(1e-4, 5e-5), activity{.kernels_launched = 1});
  EXPECT_EQ(x.get(size - 1), steps);
}

TEST_F(automatic_passes, say_where_they_ran_and_why_and_what_else_was_predicted) {
  const recording whole;
  step_with(1e-4, 5e-5);
  const report figures = whole.figures();
  const choice_report made = std::ranges::find(figures.jobs, "step", &job_report::name)->choices.at(0);
  EXPECT_EQ(made.placement, "cpu");
  EXPECT_EQ(made.reason, "moving its data would not have paid yet");
  EXPECT_EQ(made.count, 1);
  EXPECT_EQ(made.other, gpu().name());
  EXPECT_NEAR(made.other_seconds, 5e-5 + 218e-6, 1e-6) << "with the upload";
}

TEST_F(automatic_passes, leave_data_that_the_host_keeps_writing) {
  for (int i = 0; i < 40; ++i) {
    x.set(0, i);
    EXPECT_EQ(step_with(1e-4, 5e-5), activity{});
  }
}

TEST_F(automatic_passes, bring_data_back_from_a_gpu_that_is_slower) {
  warm_up([&] { step(); });
  EXPECT_EQ(step_with(5e-5, 1e-4).kernels_launched, 1);
  std::uint64_t downloaded = 0;
  for (int i = 0; i < 20; ++i) downloaded += step_with(5e-5, 1e-4).bytes_downloaded;
  EXPECT_EQ(downloaded, size * sizeof(int));
  EXPECT_EQ(step_with(5e-5, 1e-4), activity{});
}

YOKE_ON_EVERY_DEVICE(pinned_memory);

TEST_P(pinned_memory, gives_the_same_results_and_is_pinned_for_cuda) {
  for (const std::string& words : {gpu(), cpu_and_gpu()}) {
    const on scope(words);
    for (const std::size_t skipped : {0U, 1U}) {
      pinned_vector<int> from(300'001, 7);
      pinned_vector<int> to(from.size(), 0);
      const auto pass = [&] {
        wrap(std::span(to).subspan(skipped)) = map(next_value, wrap(std::span(from).subspan(skipped)));
      };
      const activity seen = support::activity_of(pass);
      EXPECT_EQ(std::ranges::count(to, 8), to.size() - skipped);
      if (words != gpu()) continue;
      EXPECT_EQ(seen.bytes_downloaded, (to.size() - skipped) * sizeof(int));
      EXPECT_EQ(detail::is_pinned_for(this_device(), std::as_bytes(std::span(to))),
                gpu().starts_with("cuda"));
    }
  }
}

TEST_P(pinned_memory, that_is_large_crosses_the_bus_once_each_way) {
  const on scope(gpu());
  pinned_vector<int> values((std::size_t{1} << 24) + 3);
  std::iota(values.begin(), values.end(), 0);
  const activity seen = support::activity_of([&] { wrap(values) = map(next_value, wrap(values)); });
  EXPECT_TRUE(std::ranges::equal(values, std::views::iota(1, static_cast<int>(values.size()) + 1)));
  EXPECT_EQ(seen.bytes_uploaded, values.size() * sizeof(int));
  EXPECT_EQ(seen.bytes_downloaded, seen.bytes_uploaded);
}

}  // namespace
}  // namespace yoke
