// The manual's code for remote farms. Every rank runs it.
#include "manual/output.hpp"
#include "remote_1.inc"
#include "support/helpers.hpp"

namespace manual {
namespace {

TEST(manual, runs_a_remote_farm) {
  const std::string printed = output_of(pages::remote_1::run);
  EXPECT_EQ(printed, yoke::mpi::rank() == 0 ? pages::remote_1::shown : "");
}

}  // namespace
}  // namespace manual
