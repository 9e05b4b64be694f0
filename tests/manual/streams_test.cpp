// The manual's code for streams, in surroundings that let it run. blocks.cmake makes the included files.
#include <cmath>
#include <iostream>
#include <sstream>

#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace manual {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using yoke::support::count_to;

#include "extending_1.inc"
#include "extending_2.inc"

TEST(manual, has_skeletons_of_its_own) {
  EXPECT_THAT(yoke::run(distinct<int>(), std::array{1, 1, 2, 2, 1}), ElementsAre(1, 2, 1));
  EXPECT_THAT(yoke::run(sample(3), count_to(7)), ElementsAre(0, 3, 6));
}

YOKE_UNDER_EVERY_PLACEMENT(tutorial);

TEST_P(tutorial, gives_one_answer_at_every_step) {
  std::vector<std::vector<float>> recordings;
  for (const std::size_t i : count_to<std::size_t>(40))
    recordings.emplace_back(500 + i, static_cast<float>(i % 4));
  const float limit = 500;
#include "tutorial_1.inc"
#include "tutorial_2.inc"
#include "tutorial_3.inc"
#include "tutorial_4.inc"
#include "tutorial_5.inc"
  EXPECT_EQ(loud.size(), 20);
  EXPECT_THAT((std::array{on_cores, on_all, heard}),
              Each(::testing::Pointwise(::testing::FloatNear(0.1F), loud)));
}

TEST(manual, runs_and_records_streams) {
  const std::vector<std::string> lines{"1", "2", "3"};
  const std::string line = "4";
  const auto parse = [](const std::string& text) { return std::stoi(text); };
  const auto score = [](int number) { return 1.5 * number; };
  const auto is_good = [](double points) { return points > 2; };
  std::vector<double> printed;
  const auto print = [&](double points) { printed.push_back(points); };
#include "streams_1.inc"
  EXPECT_THAT(all, ElementsAre(3, 4.5));
  EXPECT_THAT(printed, ElementsAre(3, 4.5, 6));

  std::vector<std::uint64_t> logged;
  const auto log = [&](const std::exception_ptr& /*failure*/, std::uint64_t position) {
    logged.push_back(position);
  };
  const auto decode = parse;
#include "streams_3.inc"
  EXPECT_THAT(yoke::run(careful, std::array<std::string, 3>{"1", "x", "3"}), ElementsAre(1, 3));
  EXPECT_THAT(logged, ElementsAre(1));

  const yoke::support::scratch_folder folder;
  const std::string page = folder.path() / "report.html";
#include "recording_1.inc"
  EXPECT_THAT(yoke::support::contents_of(page), ::testing::HasSubstr("<svg"));
}

TEST(manual, tells_a_stage_of_the_end) {
#include "streams_2.inc"
  EXPECT_THAT(paired, ElementsAre(12, 3));
}

TEST(manual, has_windows_by_time) {
  std::ostringstream out;
#include "windows_1.inc"
  EXPECT_EQ(out.str(),
            "too late: 99\nshop 1 took 50 from 0 s\nshop 2 took 5 from 0 s\nshop 1 took 7 from 10 s\n"
            "shop 2 took 1 from 10 s\n");
}

TEST(manual, needs_no_kernel_for_a_portable_function) {
#include "skeletons_1.inc"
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
#include "skeletons_2.inc"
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
