// `yoke aco`, as a user runs it.
#include <iterator>

#include "support/command.hpp"
#include "support/published.hpp"

namespace yoke::support {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

// The best order is the reverse, at a cost of 0.5 × 1.5.
constexpr std::string_view three_jobs =
    "Job;Time;Weight;Due\n=1+1;2,5;0,5;4,5\n\"<b>&, Café\";2;3;3,5\nC;1,5;2;1,5\n";

TEST(aco_command, prints_a_schedule_in_the_files_own_units) {
  const scratch_folder folder;
  const words given{"aco", folder.write("jobs.csv", three_jobs)};
  const outcome table = command(given);
  EXPECT_THAT(table.out, AllOf(ContainsRegex("3 +=1.1 +2.5 +0.5 +4.5 +3.5 +6 +1.5 +0.75"),
                               HasSubstr("tardiness: 0.75\n")));
  EXPECT_EQ(table.err, "");

  const nlohmann::json all = json_from(given + words{"--iterations", "4", "--ants", "3", "--devices", "seq"});
  EXPECT_EQ(all["instances"][0]["cost"], 0.75);
  EXPECT_EQ(all["instances"][0]["order"], nlohmann::json({3, 2, 1}));
  EXPECT_EQ(all["instances"][0]["iterations"], 4);
  EXPECT_GT(all["instances"][0]["seconds"], 0);
  EXPECT_EQ(all["devices"][0]["name"], "seq");
  EXPECT_THAT(command({"aco"}).out, HasSubstr("a made-up problem: 40 jobs"));
}

TEST(aco_command, writes_files_in_which_names_stay_text) {
  const scratch_folder folder;
  const auto at = [&](const char* name) { return (folder.path() / name).string(); };
  ASSERT_EQ(command({"aco", folder.write("jobs.csv", three_jobs), "--out", at("a.csv"), "--plot", at("a.svg"),
                     "--trace", at("a.json"), "--report", at("a.html")})
                .exit_code,
            0);
  EXPECT_EQ(contents_of(at("a.csv")),
            "\uFEFFposition,job,time,weight,due,start,end,tardiness,cost\n1,C,1.5,2,1.5,0,1.5,0,0\n"
            "2,\"<b>&, Café\",2,3,3.5,1.5,3.5,0,0\n3,'=1+1,2.5,0.5,4.5,3.5,6,1.5,0.75\n");
  EXPECT_EQ(json_from({"aco", at("a.csv")})["instances"][0]["names"],
            nlohmann::json({"C", "<b>&, Café", "=1+1"}));
  EXPECT_THAT(contents_of(at("a.svg")),
              AllOf(HasSubstr("&#60;b&#62;&#38;, Café"), Not(HasSubstr("<b>")), Not(HasSubstr("nan")),
                    HasSubstr("class='late'"), HasSubstr("class='curve'")));
  EXPECT_THAT(contents_of(at("a.svg")),
              AllOf(HasSubstr(">Time<"), HasSubstr(">Iteration<"), HasSubstr(">Cost<")));
  EXPECT_THAT(contents_of(at("a.json")), HasSubstr("update the pheromone"));
  EXPECT_THAT(contents_of(at("a.html")), HasSubstr("ants"));
}

TEST(aco_command, gives_the_gap_to_known_costs_and_stops_on_reaching_one) {
  const scratch_folder folder;
  const words given{"aco",          folder.write("set.txt", "2 2 1 1 2 2\n2 2 1 1 2 3\n2 2 1 1 0 0\n"),
                    "--jobs",       "2",
                    "--best",       folder.write("best.txt", "2\n0\n4\n"),
                    "--iterations", "9"};
  const nlohmann::json all = json_from(given)["instances"];
  EXPECT_EQ((nlohmann::json{all[0]["gap"], all[1]["gap"], all[2]["gap"]}), (nlohmann::json{0, nullptr, 0.5}));
  EXPECT_EQ((nlohmann::json{all[0]["iterations"], all[1]["iterations"]}), (nlohmann::json{1, 9}));
  EXPECT_THAT(command(given).out, AllOf(HasSubstr(" +1\n"), HasSubstr("+50%"), HasSubstr("1 of 3 reached")));
  EXPECT_THAT(command(given + words{"--instance", "3"}).out, HasSubstr("Best known: 4, gap +50%"));
  expect_refusal(command(given + words{"--instance", "4"}), 2, "holds 3 instances");
}

TEST(aco_command, refuses_in_one_line) {
  const scratch_folder folder;
  const std::string jobs = folder.write("jobs.csv", three_jobs);
  expect_refusal(command({"aco", folder.write("bad.csv", "p,d\n1,x\n")}), 1, "bad.csv: line 2");
  expect_refusal(command({"aco", jobs, "--out", jobs}), 2, "would be written over");
  for (const words& option : std::initializer_list<words>{{"--ants", "0"},
                                                          {"--iterations", "1.5"},
                                                          {"--seconds", "-1"},
                                                          {"--instance", "0"},
                                                          {"--jobs", "10001"},
                                                          {"--columns", "q"}})
    expect_refusal(command(words{"aco", jobs} + option), 2, option.back());
}

TEST(aco_command, shows_progress_and_prints_the_best_so_far_on_ctrl_c) {
  const outcome result = interrupted_after("best cost", {"aco", "--seconds", "1e6", "--json"});
  EXPECT_EQ(result.exit_code, 130);
  EXPECT_EQ(nlohmann::json::parse(result.out)["instances"][0]["order"].size(), 40);
}

TEST(aco_command, reaches_published_optima) {
  const auto file = [](const std::string& name) { return published_file("tardiness/" + name); };
  if (!std::filesystem::exists(file("optima.csv"))) GTEST_SKIP() << "no published data at " << file("");
  EXPECT_EQ(json_from({"aco", file("tables/jobs_10.csv")})["instances"][0]["cost"], 13.24);
  expect_refusal(command({"aco", file("tables/jobs_10.xlsx")}), 1, "save as CSV");
  const auto expect_gaps = [&](const words& given, std::size_t instances, double most) {
    const nlohmann::json all = json_from(words{"aco"} + given)["instances"];
    EXPECT_EQ(all.size(), instances);
    for (const nlohmann::json& each : all) EXPECT_NEAR(each["gap"], 0, most) << each["instance"];
  };
  expect_gaps({file("orlib/wt40.txt"), "--best", file("orlib/wtopt40.txt"), "--iterations", "500"}, 125, 0);
  expect_gaps({file("tanaka/wt300_008.dat"), file("geiger/wt_1000_21.txt"), "--best", file("optima.csv"),
               "--iterations", "2"},
              2, 0.05);
}

}  // namespace
}  // namespace yoke::support
