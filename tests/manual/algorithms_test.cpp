// The manual's code for algorithms, in surroundings that let it run.
#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace manual {
namespace {

YOKE_ON_EVERY_DEVICE(manual_algorithms);

TEST_P(manual_algorithms, multiply_by_a_sparse_matrix) {
  const yoke::on scope(gpu());
  const yoke::vector<float> x{1, 10};
  yoke::vector<float> y;
#include "algorithms_2.inc"
  EXPECT_THAT(yoke::support::values_of(y), ::testing::ElementsAre(20, 43));
}

}  // namespace
}  // namespace manual
