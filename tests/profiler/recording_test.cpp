// Traces, reports and their figures.
#include <fstream>
#include <map>
#include <sstream>

#include <nlohmann/json.hpp>

#include <yoke/yoke.hpp>

#include "journal.hpp"
#include "support/devices.hpp"
#include "support/helpers.hpp"
#include "support/process.hpp"
#include "support/simulated_clock.hpp"

namespace yoke {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* markup_name = R"(<script>document.title="</title>&'"</script><img src=x>)";

// The names in the tracks of each kind, such as "core". Which numbered track an event takes depends on
// timing, but the events of one track must be in order and apart.
std::map<std::string, std::set<std::string>> tracks_in(const std::string& file) {
  std::map<int, std::string> titles;
  std::map<int, double> free_from;
  std::map<std::string, std::set<std::string>> names;
  const json trace = json::parse(support::contents_of(file));
  for (const json& event : trace.at("traceEvents")) {
    const int track = event.at("tid");
    if (event.at("name") == "thread_name") titles[track] = event.at("args").at("name");
    if (event.at("ph") != "X") continue;
    EXPECT_GE(event.at("ts").get<double>() + 1e-4, free_from[track]);
    free_from[track] = event.at("ts").get<double>() + event.at("dur").get<double>();
    const std::string& title = titles.at(track);
    names[title.substr(0, title.rfind(' '))].insert(event.at("name").get<std::string>());
  }
  return names;
}

YOKE_ON_EVERY_DEVICE(recordings);

TEST_P(recordings, show_each_core_queue_and_copy_and_add_up) {
  const on scope(cpu_and_gpu());
  const auto twice = [](const std::vector<int>& item) {
    std::vector<int> result(item.size());
    wrap(result) = wrap(item) * 2;
    return result;
  };
  const support::scratch_folder folder;
  const recording whole;
  run(pipe(func([](int) { return std::vector(1000, 1); }).named("make"),
           hyb_farm(twice).workers(1, 1).round_robin().named(markup_name)),
      support::count_to(40), {.threads = 2});
  whole.write_trace(folder.path() / "trace.json");

  auto tracks = tracks_in(folder.path() / "trace.json");
  EXPECT_THAT(tracks["core"], ::testing::IsSupersetOf({"make", markup_name, "source", "sink"}));
  EXPECT_THAT(tracks[gpu() + " queue"], ::testing::ElementsAre(markup_name));
  EXPECT_THAT(tracks[gpu() + " copies"], ::testing::ElementsAre("download", "upload"));

  const report figures = whole.figures();
  ASSERT_EQ(figures.devices.size(), 2);
  EXPECT_EQ(figures.devices[1].bytes_uploaded, 20 * 4000);
  EXPECT_EQ(figures.devices[1].bytes_downloaded, 20 * 4000);
  ASSERT_EQ(figures.jobs.size(), 1);
  const share_report& on_gpu = figures.jobs[0].devices.at(1);
  EXPECT_EQ(on_gpu.items, 20);
  EXPECT_EQ(on_gpu.share, 0.5);
  EXPECT_TRUE(on_gpu.ratio.has_value());
  EXPECT_GT(figures.jobs[0].devices[0].predicted_seconds, 0);
}

TEST_P(recordings, say_where_a_skeleton_ran_and_what_one_side_alone_would_have_taken) {
  const on scope(cpu_and_gpu());
  const auto wait_for = [](std::chrono::microseconds time) {
    return [=](int item) { return std::this_thread::sleep_for(time), item; };
  };
  const support::scratch_folder folder;
  const recording whole;
  run(hyb_farm(wait_for(std::chrono::microseconds(500)), wait_for(std::chrono::microseconds(500)))
          .named(markup_name),
      support::count_to(200), {.threads = 2});
  const choice_report made = whole.figures().jobs.at(0).choices.at(0);
  EXPECT_THAT(made.placement, ::testing::AnyOf("cpu", gpu(), "cpu," + gpu()));
  EXPECT_THAT(made.other, ::testing::AllOf(::testing::AnyOf("cpu", gpu()), ::testing::Ne(made.placement)));
  EXPECT_GT(made.other_seconds, 200 * 500e-6 / 8);
  whole.write_report(folder.path() / "report.html");
  std::stringstream page;
  page << std::ifstream(folder.path() / "report.html").rdbuf();
  EXPECT_THAT(page.str(), ::testing::HasSubstr("<td>" + made.reason + "</td>"));
}

TEST_P(recordings, name_a_pass_by_its_function) {
  const on scope(cpu_and_gpu());
  const recording whole;
  EXPECT_EQ(reduce(map(YOKE_FN((uint64_t i) { return i % 2; }), indices(4096)), 0, plus), 2048);
  const job_report job = whole.figures().jobs.at(0);
  EXPECT_THAT(job.name, HasSubstr("reduce (recording_test.cpp:"));
  EXPECT_EQ(job.devices.at(0).items + job.devices.at(1).items, 4096);
}

TEST(recording, names_the_stage_that_limits_a_pipe) {
  const on scope("cpu");
  const support::simulated_clock clock;
  const auto slow = [](int x) { return support::simulated_clock::advance(5ms), x; };
  const auto quick = [](int x) { return x; };
  const auto limit_of = [](const auto& work) {
    const recording whole;
    run(work, support::count_to(40), {.threads = 4, .max_in_flight = 1});
    const pipe_report found = whole.figures().pipes.at(0);
    return found.stages.at(found.limit).name;
  };
  EXPECT_EQ(limit_of(pipe(hyb_farm(quick), slow, quick)), "stage 2 (serial)");
  EXPECT_EQ(limit_of(pipe(quick, farm(2, func(slow).named("decode")))), "decode");
  EXPECT_EQ(limit_of(pipe(quick, hyb_farm(slow).named("filter"))), "filter");
}

TEST(journal, says_what_limits_a_pipe) {
  const auto verdict = [](double serial, double farmed) {
    detail::journal own;
    const std::vector<stage_report> stages{{"read", 1, serial}, {"score", 8, farmed}};
    own.add(detail::pipe_note{stages, 10, serial + farmed, 8});
    return own.figures().pipes.at(0).verdict;
  };
  EXPECT_EQ(verdict(9.5, 20), "“read” limits this pipe: it is busy 95% of the time.");
  EXPECT_THAT(
      verdict(7, 68),
      HasSubstr("The threads limit this pipe: they are busy 94% of the time, most of all with “score”"));
  EXPECT_THAT(verdict(1, 1), HasSubstr("No stage limits"));
}

TEST(journal, keeps_a_long_run_in_bounded_memory_with_exact_totals) {
  const on scope("cpu");
  detail::journal own;
  const double start = detail::seconds_now();
  for (int i = 0; i < 1'000'000; ++i)
    own.add({this_device(), detail::occupation::work, i % 2 == 0 ? "a" : "b", start + i, start + i + 0.25});
  const std::vector<detail::mark>& marks = own.events().tracks().at(0).marks;
  EXPECT_LE(marks.size(), 100'000);
  EXPECT_LE(marks.front().stretches, 64) << "the beginning keeps its detail too";
  EXPECT_NEAR(own.figures().devices.at(0).busy_seconds, 250'000, 1);
}

TEST_P(recordings, count_a_gpus_overlapping_queues_once) {
  const on scope(gpu());
  detail::journal own;
  const double start = detail::seconds_now();
  for (const auto& [began, ended] : {std::pair{1, 2}, {3, 4}, {0, 5}, {7, 8}})
    own.add({this_device(), detail::occupation::work, "k", start + began, start + ended});
  EXPECT_NEAR(own.figures().devices.at(0).busy_seconds, 6, 1e-6);
  EXPECT_EQ(own.events().tracks().size(), 2);
}

TEST(recording, writes_a_page_in_which_a_browser_finds_names_as_text) {
  const on scope("cpu");
  const support::scratch_folder folder;
  const std::string page = folder.path() / "report.html";
  const recording whole;
  run(hyb_farm([](int x) { return x; }).named(markup_name), support::count_to(100), {.threads = 2});
  whole.write_report(page);
  EXPECT_THAT(support::contents_of(page), Not(::testing::ContainsRegex("<script|<img|<link|url\\(|http")));

  const std::string browser = "/usr/bin/chromium";
  if (!std::filesystem::exists(browser)) GTEST_SKIP() << "no Chromium";
  const std::string seen =
      support::process({browser, "--headless", "--no-sandbox", "--disable-background-networking",
                        "--user-data-dir=" + folder.path().string(), "--dump-dom", "file://" + page})
          .wait()
          .out;
  EXPECT_THAT(seen, HasSubstr("<title>Yoke report</title>"));
  EXPECT_THAT(seen, HasSubstr(R"(<td>&lt;script&gt;document.title="&lt;/title&gt;&amp;'"&lt;/script&gt;)"));
  EXPECT_THAT(seen, HasSubstr("<rect"));
  EXPECT_THAT(seen, Not(::testing::ContainsRegex("<script|<img")));
}

TEST(recording, is_asked_for_by_the_environment_or_by_a_flag) {
  const support::scratch_folder folder;
  const std::string trace = folder.path() / "trace.json";
  const std::string page = folder.path() / "report.html";
  support::process({"yoke_example_dot_product"},
                   {"YOKE_TRACE=" + trace, "YOKE_REPORT=" + page, "YOKE_DEVICES=cpu"})
      .wait();
  EXPECT_THAT(tracks_in(trace)["core"], Contains(HasSubstr("reduce")));
  EXPECT_THAT(support::contents_of(page), HasSubstr("<td>reduce"));

  support::process(
      {"yoke", "football", "season", "--demo", "--runs", "1000", "--trace", trace, "--report", page})
      .wait();
  EXPECT_THAT(tracks_in(trace)["core"], Contains("season"));
  EXPECT_THAT(support::contents_of(page), HasSubstr("<td>season"));
}

TEST(recording, names_a_file_that_it_cannot_write) {
  EXPECT_THAT([] { recording().write_trace("/dev/full"); },
              support::throws_with<error>("/dev/full", "No space"));
  const support::outcome warned =
      support::process({"yoke_example_pi"}, {"YOKE_REPORT=/no/such/folder"}).wait();
  EXPECT_EQ(warned.exit_code, 0);
  EXPECT_THAT(warned.err, HasSubstr("cannot write /no/such/folder"));

  const support::scratch_folder folder;
  const std::string input = folder.write("results.csv", "kept");
  for (const std::string& file : {std::string("/no/such/folder"), input})
    EXPECT_EQ(support::process({"yoke", "football", "season", input, "--trace", file}).wait().exit_code, 2);
  EXPECT_EQ(support::contents_of(input), "kept");
}

}  // namespace
}  // namespace yoke
