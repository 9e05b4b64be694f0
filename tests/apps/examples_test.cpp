// Each example checks itself against a plain loop, under every placement.
#include "support/helpers.hpp"
#include "support/placements.hpp"
#include "support/process.hpp"

namespace yoke {
namespace {

YOKE_UNDER_EVERY_PLACEMENT(examples);

TEST_P(examples, agree_with_their_plain_loops) {
  for (const std::string name : {"brusselator", "dot_product", "gaussian_blur", "mandelbrot",
                                 "matrix_product", "nbody", "pearson", "prefix_sums", "simpson", "sobel"}) {
    const support::outcome result =
        support::process({"yoke_example_" + name}, {"YOKE_DEVICES=" + GetParam()}).wait();
    EXPECT_EQ(result.exit_code, 0) << name << ": " << result.out << result.err;
    EXPECT_THAT(result.out, ::testing::HasSubstr("agrees with a plain loop")) << name;
  }
}

}  // namespace
}  // namespace yoke
