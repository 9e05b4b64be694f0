// Shaders in whole programs: the manual's example, `yoke doctor`, missing libraries, and a host's own state.
#include "support/command.hpp"

#include <sstream>

#include <yoke/core/detail/environment.hpp>

#include "shaders/fixture.hpp"

namespace yoke {
namespace {

using shader_programs = support::shader_test;

constexpr std::string_view shaders_page =
#include "shaders.md.inc"
    ;
constexpr std::string_view example_shader =
#include "shader.xml.inc"
    ;

TEST_F(shader_programs, give_the_output_in_the_manual) {
  EXPECT_NE(shaders_page.find(example_shader), std::string::npos);
  const support::scratch_folder folder;
  static_cast<void>(folder.write("shader.xml", example_shader));
  std::string script = "set -e; cd \"$1\"; PATH=$(dirname \"$2\"):$PATH\n";
  std::string shown;
  std::istringstream lines(std::string(shaders_page.substr(shaders_page.find("```console\n") + 11)));
  for (std::string line; std::getline(lines, line) && line != "```";)
    (line.starts_with("$ ") ? script : shown) += line.substr(line.starts_with("$ ") ? 2 : 0) + '\n';
  const support::outcome result =
      support::process({"/bin/sh", "-c", script, "sh", folder.path(), support::beside_this_program("yoke")})
          .wait();
  EXPECT_EQ(result.out, shown);
  EXPECT_THAT(result.err, ::testing::MatchesRegex("[^\n]*3 iterations on [^\n]*16 elements\n"));
}

TEST_F(shader_programs, say_what_to_install) {
  const support::scratch_folder folder;
  std::string xml(example_shader);
  const support::words check{"flow", "check", folder.write("glsl.xml", xml)};
  EXPECT_THAT(support::command(check).out, ::testing::HasSubstr("main (SHADERLANG_GLSL): compiles for "));
  support::expect_refusal(
      support::command(check, {"__EGL_VENDOR_LIBRARY_FILENAMES=" + folder.write("none.json", "")}), 2,
      "install libegl-mesa0");

  const std::string libraries = "LD_LIBRARY_PATH=" + folder.path().string() + ':' +
                                detail::environment("LD_LIBRARY_PATH").value_or(folder.path());
  const support::words check_hlsl{"flow", "check",
                                  folder.write("hlsl.xml", xml.replace(xml.find("_GLSL"), 5, "_HLSL"))};
  support::expect_refusal(support::command(check_hlsl, {"PATH=" + folder.path().string()}), 2,
                          "install glslang-tools");
  static_cast<void>(folder.write("libspirv-cross-c-shared.so.0", ""));
  support::expect_refusal(support::command(check_hlsl, {libraries}), 2, "install libspirv-cross-c-shared0");
  static_cast<void>(folder.write("libEGL.so.1", ""));
  support::expect_refusal(support::command(check, {libraries}), 2, "install libegl1");

  const support::words no_kernels{"OCL_ICD_VENDORS=" + folder.path().string(),
                                  "OCL_ICD_FILENAMES=", "CUDA_VISIBLE_DEVICES="};
  EXPECT_THAT(support::command({"doctor"}, no_kernels).out, ::testing::ContainsRegex("glsl +ok.*\nhlsl +ok"));
  const support::outcome bare = support::command({"doctor"}, support::operator+(no_kernels, {libraries}));
  EXPECT_EQ(bare.exit_code, 0);
  EXPECT_THAT(bare.out, ::testing::ContainsRegex("glsl +absent [^\n]*install libegl1"));
}

TEST_F(shader_programs, leave_their_host_as_it_was) {
  for (const std::string way : {"load", "context", "exit", "fork"}) {
    const support::outcome result =
        support::process({"yoke_shader_host", way}, {"MALLOC_PERTURB_=165"}).wait();
    EXPECT_EQ(result.out, "ok\n") << way << ": " << result.err;
    EXPECT_EQ(result.exit_code, 0) << way << ": " << result.err;
  }
}

TEST(programs_without_shaders, load_none_of_their_libraries) {
  const support::outcome result =
      support::process({"yoke_example_pi"}, {"LD_DEBUG=files", "YOKE_DEVICES=cpu"}).wait();
  EXPECT_THAT(result.err, ::testing::HasSubstr("libstdc++"));
  EXPECT_THAT(result.err, ::testing::Not(::testing::ContainsRegex("libEGL|libGL|libOpenGL|libspirv")));
}

}  // namespace
}  // namespace yoke
