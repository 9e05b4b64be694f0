// The programs, as a user runs them.
#include "support/command.hpp"

#include <array>
#include <numbers>

#include "support/devices.hpp"

namespace yoke {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;
using namespace support;

words demo_season(const words& more) { return words{"football", "season", "--demo"} + more; }

TEST(command, lists_the_devices) {
  const device_list expected = devices();
  const json listed = json_from({"devices"})["devices"];
  const std::string text = command({"devices"}).out;
  ASSERT_EQ(listed.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_EQ(listed[i]["name"], expected[i].name());
    EXPECT_EQ(listed[i]["description"], expected[i].description());
    EXPECT_THAT(text, HasSubstr(expected[i].description()));
  }
  for (const absent_backend& each : expected.absent) EXPECT_THAT(text, HasSubstr(each.reason));
}

TEST(command, works_with_no_gpu_and_no_driver) {
  const support::scratch_folder empty;
  const words bare{"OCL_ICD_VENDORS=" + empty.path().string(),
                   "OCL_ICD_FILENAMES=", "CUDA_VISIBLE_DEVICES=", "YOKE_PRETEND_GPU=0"};
  EXPECT_EQ(json_from({"devices"}, bare)["absent"].size(), 2);
  EXPECT_EQ(json_from(demo_season({"--runs", "1e5"}), bare)["devices"][0]["share"], 1);
}

TEST(command, prints_a_season_as_a_table_and_as_json) {
  const outcome table = command(demo_season({"--runs", "2000", "--devices", "cpu"}));
  EXPECT_THAT(table.out, ::testing::AllOf(HasSubstr("Bottom 3"), HasSubstr("Amberford"),
                                          ::testing::ContainsRegex("cpu +100.0%")));
  EXPECT_EQ(table.err, "");

  const json season = json_from(demo_season({"--runs", "2e3", "--threads", "3"}), {"YOKE_DEVICES=seq"});
  EXPECT_THAT((std::array{season["runs"], season["played"], season["remaining"]}),
              ::testing::ElementsAre(2000, 190, 190));
  EXPECT_EQ(season["devices"][0]["name"], "seq");
  EXPECT_GT(season["devices"][0]["seconds"], 0);
  double before = 1000;
  for (const json& team : season["teams"]) {
    const std::vector<int> positions = team["positions"];
    EXPECT_EQ(std::reduce(positions.begin(), positions.end()), 2000);
    EXPECT_GT(team["expected_points"], team["points"]);
    EXPECT_LE(team["expected_points"], std::exchange(before, team["expected_points"]));
  }
}

TEST(command, says_on_standard_error_how_many_pairs_it_added) {
  const support::scratch_folder folder;
  const outcome result =
      command({"football", "season",
               folder.write("a.csv", "Date,Home,Away,FT\n2020-01-01,A,B,2-1\n2020-01-08,B,C,1-1\n"), "--runs",
               "10", "--json"});
  EXPECT_THAT(result.err, HasSubstr("4 more matches"));
  EXPECT_EQ(json::parse(result.out)["remaining"], 4);
}

TEST(command, remarks_on_input_that_is_probably_not_what_was_meant) {
  const support::scratch_folder folder;
  std::string league = "Date,Home,Away,FT\n";
  for (int pair = 0; pair < 36; ++pair) {
    if (pair / 6 != pair % 6)
      league += "2020-01-01,T" + std::to_string(pair / 6) + ",T" + std::to_string(pair % 6) + ",2-1\n";
  }
  const auto remarks = [&](const std::string& name, const std::string& more, const words& files = {}) {
    return command(words{"football", name, folder.write("a.csv", league + more)} + files).err;
  };
  EXPECT_EQ(remarks("fit", ""), "");
  EXPECT_THAT(remarks("fit", "2020-01-01,T0,T1,2-1"),
              HasSubstr("T0 against T1 on 2020-01-01 is there more than once"));
  EXPECT_THAT(remarks("fit", "2030-01-01,T0,T1,2-1"), HasSubstr("as of 2030-01-01"));
  EXPECT_THAT(remarks("season", "2020-01-02,T0,T1 FC,2-1"),
              HasSubstr("not played, since T1 FC is in only 1 match"));
  EXPECT_THAT(remarks("season", "", {folder.write("b.csv", "Date,Home,Away,FT\n,T0,T1,")}),
              HasSubstr("b.csv is left out"));
}

TEST(command, refuses_in_one_line_with_1_for_bad_data_and_2_for_bad_usage) {
  const support::scratch_folder folder;
  const std::string bad = folder.write("bad.csv", "Date,Home,Away,FT\n2020-01-01,A,B,two\n");
  expect_refusal(command({"football", "fit", "absent.csv"}), 1, "absent.csv");
  expect_refusal(command({"football", "season", bad}), 1, "bad.csv: line 2: bad score");
  expect_refusal(command({}), 2, "give a command: football, aco, image, flow, ");
  expect_refusal(command({"football"}), 2, "give a command: fit, match, season, backtest (");
  expect_refusal(command({"footbal"}), 2, "footbal; give a command: football, ");
  expect_refusal(command({"completion"}), 2, "give a shell: bash, fish or zsh");
  expect_refusal(command({"football", "fit", "--demo", "--out", "absent/a.csv"}), 2,
                 "a.csv: its folder is missing");
  expect_refusal(command({"flow"}), 2, "give a command: run, check (");
  expect_refusal(command({"football", "match", "--demo", "--all", "--seed", "2"}), 2,
                 "--seed requires --runs");
  expect_refusal(command({"football", "fit"}), 2, "FILE");
  expect_refusal(command(demo_season({}), {"YOKE_DEVICES=gpu"}), 2, "YOKE_DEVICES: unknown device 'gpu'");
  for (const words& option : std::initializer_list<words>{{"--devices", "cuda:99"},
                                                          {"--runs", "0"},
                                                          {"--runs", "1.5"},
                                                          {"--runs", "1e16"},
                                                          {"--seed", "-1"},
                                                          {"--threads", "0"},
                                                          {"--decay", "nan"},
                                                          {"--shrink", "-1"},
                                                          {"--model", "elo"},
                                                          {"--as-of", "01/02/2026"},
                                                          {"--as-of", "2026-02-30"},
                                                          {"--no-such-flag"}}) {
    expect_refusal(command(demo_season(option)), 2, option.back());
  }
}

TEST(command, shows_progress_on_a_terminal_and_ends_with_130_on_ctrl_c) {
  EXPECT_EQ(interrupted_after("playing seasons: 0.0%", demo_season({"--runs", "1e15"})).exit_code, 130);
}

TEST(command, under_auto_looks_for_no_gpu_on_a_short_job_and_uses_it_on_a_long_one) {
  YOKE_NEEDS_POCL();
  const words job = demo_season({"--runs", "2e5", "--threads", "1"});
  // A start of 100 hours, since one stall in the first season is multiplied by all that are left.
  EXPECT_THAT(command(job, {"YOKE_PRETEND_GPU=360000000", "YOKE_LOG=debug"}).err,
              Not(HasSubstr("looking for GPUs")));
  EXPECT_THAT(command(job, {"YOKE_PRETEND_GPU=1", "YOKE_LOG=debug"}).err, HasSubstr("looking for GPUs"));

  // The GPU needs its kernel compiled, so the job grows until it is long enough on this machine.
  for (std::uint64_t runs = 1'000'000;; runs *= 4) {
    const words longer = demo_season({"--runs", std::to_string(runs), "--threads", "1"});
    const json mixed = json_from(longer, {"YOKE_PRETEND_GPU=50"});
    if (mixed["devices"].size() == 1 && runs < 50'000'000) continue;
    ASSERT_GE(mixed["devices"].size(), 2);
    EXPECT_EQ(mixed["teams"],
              json_from(demo_season({"--runs", std::to_string(runs), "--devices", "cpu"}))["teams"]);
    return;
  }
}

TEST(command, gives_the_same_counts_on_all_devices_together_however_small_their_groups) {
  YOKE_NEEDS_POCL();
  const words two_small{"POCL_DEVICES=pthread pthread", "POCL_MAX_WORK_GROUP_SIZE=8"};
  const json listed = json_from({"devices"}, two_small)["devices"];
  std::string all;
  for (const json& each : listed) all += (all.empty() ? "" : ",") + each["name"].get<std::string>();
  const json mixed = json_from(demo_season({"--runs", "5e4", "--devices", all}), two_small);
  EXPECT_EQ(mixed["devices"].size(), listed.size());
  EXPECT_EQ(mixed["teams"], json_from(demo_season({"--runs", "5e4", "--devices", "seq"}))["teams"]);
}

YOKE_ON_EVERY_DEVICE(programs);

TEST_P(programs, compile_a_kernel_once_and_again_if_its_cache_entry_is_damaged) {
  const support::scratch_folder cache;
  const auto log_of_a_run = [&] {
    const outcome result = support::process({"yoke_example_pi"}, {"YOKE_DEVICES=" + gpu(), "YOKE_LOG=debug",
                                                                  "YOKE_CACHE_DIR=" + cache.path().string()})
                               .wait();
    EXPECT_NEAR(std::stod(result.out), std::numbers::pi, 1e-3);
    return result.err;
  };
  EXPECT_THAT(log_of_a_run(), HasSubstr("compiling kernel 'yoke_map'"));
  EXPECT_THAT(log_of_a_run(),
              ::testing::AllOf(HasSubstr("came from the cache"), Not(HasSubstr("compiling"))));
  for (const auto& entry : std::filesystem::directory_iterator(cache.path() / "kernels-v1")) {
    std::filesystem::resize_file(entry, entry.file_size() / 2);
  }
  EXPECT_THAT(log_of_a_run(), HasSubstr("compiling kernel 'yoke_map'"));
}

// Premier League files from football-data.co.uk, with answers that were computed independently with SciPy.
}  // namespace
}  // namespace yoke
