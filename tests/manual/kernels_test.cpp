// The manual's code for portable functions, containers and flow-models, in surroundings that let it run.
#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace manual {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using yoke::support::values_of;

#include "portable_3.inc"

YOKE_STRUCT(both_prices, float call; float put;);
constexpr auto pick = YOKE_FN((yoke::array<float> all, int i) { return all[i]; });
constexpr auto price = YOKE_FN((float spot, float strike) {
  const both_prices both = {spot - strike, strike - spot};
  return both;
});
constexpr auto sobel = YOKE_FN((yoke::neighbours<float> p) { return p(0, 1) - p(0, -1); });

YOKE_ON_EVERY_DEVICE(manual_on_devices);

TEST_P(manual_on_devices, runs_passes) {
  const yoke::on scope(gpu());
  const yoke::vector<float> x{1, 2, 4};
  const yoke::vector<int> order{2, 0, 1};
  const yoke::vector<float> spot{5};
  const yoke::vector<float> strike{3};
  const yoke::matrix<float> image(1, 3, std::array{1.0F, 2.0F, 4.0F});
  yoke::vector<float> y;
  yoke::vector<float> sums;
  yoke::vector<float> call;
  yoke::vector<float> put;
  yoke::matrix<float> out;
#include "data_2.inc"
  EXPECT_THAT(values_of(y), ElementsAre(4, 1, 2));
  EXPECT_THAT(values_of(sums), ElementsAre(1, 3, 7));
  EXPECT_EQ(call.get(0) - put.get(0), 4);
  EXPECT_THAT(values_of(out), ElementsAre(1, 3, 2));
  EXPECT_NEAR(yoke::eval(yoke::map(pull, yoke::vector<body>{{2, 0, 1}}, body{0, 0, 8})).get(0), 2 * gravity,
              1e-5);
}

TEST_P(manual_on_devices, runs_portable_cpp) {
  const yoke::on scope(gpu());
  YOKE_NEEDS_CPP();
#include "portable_2.inc"
  EXPECT_THAT(values_of(order), ElementsAre(2, 0, 1));
  EXPECT_EQ(product, 50);
}

TEST_P(manual_on_devices, runs_flow_models) {
  const yoke::on scope(gpu());
  const yoke::support::scratch_folder folder;
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  yoke::flow_model::from_xml(
#include "recursive_filter.xml.inc"
      )
      .save("recursive_filter.xml");
  const std::vector<float> x(1024, 4);
  const std::vector<float> y0(1024);
  const std::vector items(3, x);
  const std::string text =
      "YOKE_KERNEL void twice(YOKE_GLOBAL const float* x, YOKE_GLOBAL float* y) { y[global_id()] = 2 * "
      "x[global_id()]; }";
  const auto on_a_core = [](std::vector<float> item) {
    for (float& each : item) each *= 2;
    return item;
  };
#include "flow_models_1.inc"
  EXPECT_NEAR(y.back(), 4, 1e-4);
  EXPECT_THAT(results, ::testing::AllOf(::testing::SizeIs(3), Each(Each(8))));
  EXPECT_EQ(yoke::flow_model::load("twice.xml"), twice);
  std::filesystem::current_path(before);
}

}  // namespace
}  // namespace manual
