// The examples that open the manual's pages print what the pages show. blocks.cmake makes the included files.
#include <filesystem>
#include <string>

#include "README_1.inc"
#include "aco_command.inc"
#include "algorithms_1.inc"
#include "arrays_1.inc"
#include "data_1.inc"
#include "extending_1.inc"
#include "football_command.inc"
#include "images_command.inc"
#include "kernels_1.inc"
#include "manual/output.hpp"
#include "portable_1.inc"
#include "recording_1.inc"
#include "scheduling_1.inc"
#include "skeletons_1.inc"
#include "streams_1.inc"
#include "support/helpers.hpp"
#include "support/placements.hpp"
#include "support/process.hpp"
#include "tutorial_1.inc"
#include "windows_1.inc"

namespace manual {
namespace {

YOKE_UNDER_EVERY_PLACEMENT(opening_program);

TEST_P(opening_program, of_tutorial) {
  EXPECT_EQ(output_of(pages::tutorial_1::run), pages::tutorial_1::shown);
}

TEST_P(opening_program, of_streams) { EXPECT_EQ(output_of(pages::streams_1::run), pages::streams_1::shown); }

TEST_P(opening_program, of_windows) { EXPECT_EQ(output_of(pages::windows_1::run), pages::windows_1::shown); }

TEST_P(opening_program, of_skeletons) {
  EXPECT_EQ(output_of(pages::skeletons_1::run), pages::skeletons_1::shown);
}

TEST_P(opening_program, of_data) { EXPECT_EQ(output_of(pages::data_1::run), pages::data_1::shown); }

TEST_P(opening_program, of_arrays) { EXPECT_EQ(output_of(pages::arrays_1::run), pages::arrays_1::shown); }

TEST_P(opening_program, of_algorithms) {
  EXPECT_EQ(output_of(pages::algorithms_1::run), pages::algorithms_1::shown);
}

TEST_P(opening_program, of_portable) {
  YOKE_NEEDS_CPP();
  EXPECT_EQ(output_of(pages::portable_1::run), pages::portable_1::shown);
}

TEST_P(opening_program, of_kernels) {
  if (GetParam().find(':') == std::string::npos) {  // the placement may have no device
    YOKE_NEEDS_POCL();
  }
  EXPECT_EQ(output_of(pages::kernels_1::run), pages::kernels_1::shown);
}

TEST_P(opening_program, of_recording) {
  EXPECT_EQ(output_of(pages::recording_1::run), pages::recording_1::shown);
}

TEST_P(opening_program, of_scheduling) {
  EXPECT_EQ(output_of(pages::scheduling_1::run), pages::scheduling_1::shown);
}

TEST_P(opening_program, of_extending) {
  EXPECT_EQ(output_of(pages::extending_1::run), pages::extending_1::shown);
}

TEST(opening_example, of_the_readme) {
  EXPECT_EQ(yoke::support::process({"yoke_example_pi"}).wait().out, pages::README_1::shown);
}

/// Without what the pages say varies: the table of devices at the end, and a time such as `in 0.01 s`.
std::string without_timings(std::string text) {
  text = text.substr(0, text.find("\nDevice "));
  const std::size_t unit = text.find(" s\n");
  if (unit == std::string::npos) return text;
  const std::size_t number = text.find_last_not_of("0123456789.", unit - 1) + 1;
  return text.erase(number, unit - number);
}

/// Runs a shell script in the folder, with this build's `yoke` first on the path.
void expect_script(const std::string& script, const std::string& shown,
                   const yoke::support::scratch_folder& folder = {}) {
  const yoke::support::outcome result =
      yoke::support::process({"/bin/sh", "-ec", R"(cd "$1"; PATH=$2:$PATH; )" + script, "sh", folder.path(),
                              yoke::support::beside_this_program("")})
          .wait();
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_EQ(without_timings(result.out), without_timings(shown)) << result.err;
}

TEST(opening_example, of_football) {
  expect_script(pages::football_command::script, pages::football_command::shown);
}

TEST(opening_example, of_aco) { expect_script(pages::aco_command::script, pages::aco_command::shown); }

TEST(opening_example, of_images) {
  const std::filesystem::path docs =
#include "docs_folder.inc"
      ;
  if (!std::filesystem::exists(docs)) GTEST_SKIP() << "the manual's pictures are not at " << docs;
  const yoke::support::scratch_folder folder;
  std::filesystem::create_directory_symlink(docs, folder.path() / "docs");
  expect_script(pages::images_command::script, pages::images_command::shown, folder);
  EXPECT_THAT(yoke::support::contents_of(folder.path() / "soft.png"), ::testing::StartsWith("\x89PNG"));
}

}  // namespace
}  // namespace manual
