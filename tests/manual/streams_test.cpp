// The manual's code for streams, in surroundings that let it run. blocks.cmake makes the included files.
#include <cmath>

#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace manual {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using yoke::support::count_to;

#include "extending_2.inc"

TEST(manual, has_a_skeleton_of_its_own) {
  EXPECT_THAT(yoke::run(sample(3), count_to(7)), ElementsAre(0, 3, 6));
}

YOKE_UNDER_EVERY_PLACEMENT(tutorial);

TEST_P(tutorial, gives_one_answer_at_every_step) {
  std::vector<std::vector<float>> recordings;
  for (const std::size_t i : count_to<std::size_t>(40))
    recordings.emplace_back(500 + i, static_cast<float>(i % 4));
  const float limit = 500;
  std::vector<float> loud;
  for (const std::vector<float>& each : recordings) {
    const float level = static_cast<float>(each.size()) * std::log(1 + each.front() * each.front());
    if (level > limit) loud.push_back(level);
  }
  const auto is_loud = yoke::filter([&](float level) { return level > limit; });
#include "tutorial_2.inc"
#include "tutorial_3.inc"
#include "tutorial_4.inc"
  EXPECT_EQ(loud.size(), 20);
  EXPECT_THAT((std::array{on_all, heard}), Each(::testing::Pointwise(::testing::FloatNear(0.1F), loud)));
}

TEST(manual, drops_an_item_that_fails) {
  std::vector<std::uint64_t> logged;
  const auto log = [&](const std::exception_ptr& /*failure*/, std::uint64_t position) {
    logged.push_back(position);
  };
  const auto decode = [](const std::string& text) { return std::stoi(text); };
#include "streams_2.inc"
  EXPECT_THAT(yoke::run(careful, std::array<std::string, 3>{"1", "x", "3"}), ElementsAre(1, 3));
  EXPECT_THAT(logged, ElementsAre(1));
}

TEST(manual, tells_a_stage_of_the_end) {
#include "streams_3.inc"
  EXPECT_THAT(paired, ElementsAre(12, 3));
}

TEST(manual, needs_no_kernel_for_a_portable_function) {
#include "skeletons_2.inc"
  const std::vector<float> squares{4, 16};
  EXPECT_THAT(yoke::run(each_item, squares), ElementsAre(2, 4));
  EXPECT_THAT(yoke::run(fused, squares), ElementsAre(1, 2));
  EXPECT_THAT(yoke::run(each_element, std::array{squares}), ElementsAre(ElementsAre(2, 4)));
}

TEST(manual, runs_hybrid_skeletons) {
  using numbers = std::vector<int>;
  const auto cpu = [](std::span<const int> part) { return numbers(part.begin(), part.end()); };
  const auto gpu = cpu;
  const numbers sample = count_to(100);
#include "skeletons_4.inc"
  const auto results = [&](const auto&... work) {
    return std::array{yoke::run(work, std::array{sample}).at(0)...};
  };
  EXPECT_THAT(results(dealt, in_turn, learnt, told, measured), Each(sample));

  if (std::ranges::count(yoke::devices(), "opencl:0", &yoke::device::name) == 0)
    GTEST_SKIP() << "no OpenCL device";
#include "skeletons_3.inc"
  EXPECT_THAT(results(learnt), Each(sample));
}

}  // namespace
}  // namespace manual
