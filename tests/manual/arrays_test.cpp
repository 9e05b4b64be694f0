// The manual's code for arrays, in surroundings that let it run.
#include <yoke/dlpack.hpp>

#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace manual {
namespace {

using ::testing::ElementsAre;
using yoke::support::values_of;

YOKE_ON_EVERY_DEVICE(manual_arrays);

TEST_P(manual_arrays, write_through_views) {
  const yoke::on scope(gpu());
#include "arrays_2.inc"
  EXPECT_THAT(values_of(column), ElementsAre(2, 12, 22));
  EXPECT_THAT(values_of(m), ElementsAre(0, -1, -2, -3, 10, 10, 11, 12, -20, -21, -22, -23));
}

TEST_P(manual_arrays, change_their_axes) {
  const yoke::on scope(gpu());
#include "arrays_3.inc"
  EXPECT_THAT(values_of(means), ElementsAre(2, 4, 6));
  EXPECT_THAT(values_of(turned), ElementsAre(-1, 1, -2, 2, -3, 3));
  EXPECT_THAT(values_of(products.view(2, yoke::all)), ElementsAre(12, 24, 36));
}

TEST_P(manual_arrays, divide_by_a_scalar) {
  const yoke::on scope(gpu());
#include "arrays_4.inc"
  EXPECT_EQ(on_host, 25);
  EXPECT_FLOAT_EQ(x.get(1), 0.16F);
}

TEST_P(manual_arrays, reduce_a_stencil_over_two_fields) {
  const yoke::on scope(gpu());
#include "arrays_5.inc"
  EXPECT_EQ(largest, 4);
}

TEST_P(manual_arrays, go_to_other_libraries) {
  const yoke::on scope(gpu());
#include "arrays_6.inc"
  EXPECT_THAT(values_of(m), ElementsAre(1, 1, 1, 1, 1, 8));
}

}  // namespace
}  // namespace manual
