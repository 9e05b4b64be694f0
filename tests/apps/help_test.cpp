// The commands that help a new user: --help, doctor, and the shells' completion.
#include <regex>
#include <sstream>

#include "support/command.hpp"
#include "support/devices.hpp"

namespace yoke {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using namespace support;

words words_in(const std::string& text) {
  std::istringstream all(text);
  return {std::istream_iterator<std::string>(all), {}};
}

words offered_for(const std::string& line) {
  return words_in(command({"completion", "--line", "yoke " + line}).out);
}

// An example's files are not there, which is bad data. It must not be bad usage.
void check_help_of(const std::string& path, int& commands) {  // NOLINT(misc-no-recursion)
  ++commands;
  const std::string help = command(words_in(path + "--help")).out;
  const std::regex example("\n  yoke (" + path + "[^>\n]*|" + path.substr(0, path.size() - 1) + ")");
  int shown = 0;
  for (auto each = std::sregex_iterator(help.begin(), help.end(), example); each != std::sregex_iterator();
       ++each, ++shown) {
    const outcome result = command(words_in((*each)[1]), {"YOKE_CACHE_DIR=cache"});
    EXPECT_THAT(result.err, ::testing::Not(HasSubstr("see --help"))) << (*each)[1];
  }
  EXPECT_GT(shown, 0) << help;
  EXPECT_EQ(help.find("Examples:"), help.rfind("Examples:")) << help;
  if (path == "completion ") return;
  for (const std::string& inner : offered_for(path)) check_help_of(path + inner + " ", commands);
}

TEST(help, of_every_command_has_examples_that_are_understood) {
  const scratch_folder folder;
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  int commands = 0;
  check_help_of("", commands);
  std::filesystem::current_path(before);
  EXPECT_EQ(commands, 20);
}

TEST(help, of_a_football_command_shows_where_the_files_go) {
  EXPECT_THAT(command({"football", "fit", "--help"}).out,
              HasSubstr("Usage: yoke football fit [OPTIONS] [FILE...]\n"));
}

TEST(completion, offers_commands_flags_and_choices) {
  EXPECT_THAT(offered_for("d"), ElementsAre("devices", "doctor"));
  EXPECT_THAT(offered_for("football  "), ElementsAre("fit", "match", "season", "backtest"));
  EXPECT_THAT(offered_for("football season a.csv --de"),
              ::testing::UnorderedElementsAre("--decay", "--deduct", "--demo", "--devices"));
  EXPECT_THAT(offered_for("football fit --model "), ElementsAre("poisson", "dixon-coles"));
  EXPECT_THAT(offered_for("aco --devices seq,c"), ::testing::Contains("seq,cpu"));
  EXPECT_THAT(offered_for("completion "), ElementsAre("bash", "fish", "zsh"));
  EXPECT_THAT(offered_for("aco --out "), ElementsAre());
  expect_refusal(command({"completion", "tcsh"}), 2, "bash, fish or zsh");
}

// Each shell loads its script, and is asked to complete `yoke football s`.
using shell_and_script = std::pair<std::string, std::string>;
using shells = ::testing::TestWithParam<shell_and_script>;
INSTANTIATE_TEST_SUITE_P(
    completion, shells,
    ::testing::Values(
        shell_and_script{"bash",
                         "source <(yoke completion bash); COMP_LINE='yoke football s' COMP_POINT=15; _yoke "
                         "yoke s; echo $COMPREPLY"},
        shell_and_script{"fish", "yoke completion fish | source; complete --do-complete 'yoke football sea'"},
        shell_and_script{"zsh",
                         "compdef() {}; compadd() { print ${(P)2} }; source <(yoke completion zsh); "
                         "words=(yoke football s) CURRENT=3; _yoke"}),
    [](const auto& each) { return each.param.first; });

TEST_P(shells, complete_a_command) {
  const auto& [shell, script] = GetParam();
  const std::string program = "/usr/bin/" + shell;
  if (!std::filesystem::exists(program)) GTEST_SKIP() << shell << " is not installed";
  const scratch_folder home;
  const outcome result = process({program, "-c", script}, {"PATH=" + beside_this_program("") + ":/usr/bin",
                                                           "HOME=" + home.path().string()})
                             .wait();
  EXPECT_EQ(result.out, "season\n") << result.err;
}

TEST(doctor, passes_every_device_and_says_what_is_absent) {
  const device_list found = devices();
  const nlohmann::json checks = json_from({"doctor"})["checks"];
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_EQ(checks[i]["name"], found[i].name());
    EXPECT_EQ(checks[i]["state"], "ok");
  }
  const scratch_folder empty;
  const outcome bare = command({"doctor"}, {"OCL_ICD_VENDORS=" + empty.path().string(),
                                            "OCL_ICD_FILENAMES=", "CUDA_VISIBLE_DEVICES="});
  EXPECT_EQ(bare.exit_code, 0);
  EXPECT_THAT(bare.out, ::testing::ContainsRegex("opencl +absent [^\n]*install"));
}

TEST(doctor, says_how_to_mend_a_setting) {
  const outcome result = command({"doctor"}, {"YOKE_DEVICES=gpu", "YOKE_CACHE_DIR=/dev/null/cache"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, ::testing::ContainsRegex("cpu +ok"));
  EXPECT_THAT(result.out, HasSubstr("Correct YOKE_DEVICES"));
  EXPECT_THAT(result.out, HasSubstr("Set YOKE_CACHE_DIR"));
}

TEST(doctor, finds_a_driver_that_cannot_compile) {
  YOKE_NEEDS_POCL();
  const outcome result = command({"doctor"}, {"POCL_EXTRA_BUILD_FLAGS=-no-such-option"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, HasSubstr("Update its OpenCL driver"));
}

}  // namespace
}  // namespace yoke
