// Cost models between runs and between processes.
#include <csignal>
#include <filesystem>
#include <list>
#include <random>

#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include <yoke/profiler/detail/job_costs.hpp>

#include "support/auto_gpu.hpp"
#include "support/process.hpp"

namespace yoke {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::HasSubstr;

class models : public ::testing::Test {
 protected:
  [[nodiscard]] support::process start(std::vector<std::string> words) const {
    return support::process(std::move(words), {"YOKE_CACHE_DIR=" + cache.path().string()});
  }

  [[nodiscard]] support::process season() const {
    const std::string with =
        support::cpu_through_opencl() ? "cpu," + support::cpu_through_opencl()->name() : "cpu";
    return start({"yoke", "football", "season", "--demo", "--runs", "20000", "--devices", with, "--json"});
  }

  static json table_from(support::process& running) {
    const support::outcome result = running.wait();
    EXPECT_EQ(result.exit_code, 0) << result.err;
    return json::parse(result.out).at("teams");
  }

  json table_of_a_run() {
    support::process running = season();
    return table_from(running);
  }

  [[nodiscard]] std::vector<fs::path> files() const {
    std::vector<fs::path> all;
    for (const auto& entry : fs::recursive_directory_iterator(cache.path())) {
      if (entry.is_regular_file()) all.push_back(entry);
    }
    return all;
  }

  support::own_cache cache;
  on scope{"cpu"};
};

// The size of the first part that a side gets.
std::uint64_t first_part_of(const auto& make) {
  std::uint64_t first = 0;
  const auto side = [&](index_range part) { first = first == 0 ? part.size() : first; };
  run(make(side), std::array{index_range{0, 1'000'000}}, {.threads = 1});
  return first;
}

TEST_F(models, come_from_the_real_work_and_start_the_next_run) {
  std::uint64_t done = 0;
  const auto count = hyb_cluster([&](index_range part) { done += part.size(); });
  run(count, std::array{index_range{0, 1000}}, {.threads = 1});
  EXPECT_EQ(done, 1000) << "no item is done twice, and none is made up";

  const auto make = [](auto side) { return hyb_cluster(side); };
  EXPECT_EQ(first_part_of(make), 1);
  EXPECT_GT(first_part_of(make), 1);
  EXPECT_EQ(first_part_of([](auto side) { return hyb_cluster(side); }), 1) << "another type has its own";
  clear_models();
  EXPECT_EQ(first_part_of(make), 1);
}

TEST_F(models, are_saved_only_for_named_skeletons_and_portable_functions) {
  first_part_of([](auto side) { return hyb_cluster(side); });
  first_part_of([](auto side) { return hyb_cluster(side).named("caf\xC3\xA9 \"1\" \xFF"); });
  const on automatic("auto");
  EXPECT_EQ(reduce(map(YOKE_FN((uint64_t i) { return i % 3; }), indices(300'000)), 0, plus), 300'000);
  save_models();
  std::vector<std::string> jobs;
  for (const saved_model& each : saved_models()) {
    jobs.push_back(each.job);
    EXPECT_EQ(each.program, "yoke_tests");
    EXPECT_GT(each.seconds, 0);
  }
  EXPECT_THAT(jobs, ::testing::ElementsAre("café \"1\" \uFFFD", HasSubstr("reduce (models_test.cpp:")));
}

TEST_F(models, start_afresh_with_other_code_or_hardware) {
  const auto costs = detail::costs_of({.name = "job", .code = "x + 1"});
  costs->on(this_device(), "parts").parts.model.record(10, 1);
  EXPECT_EQ(detail::costs_of({.name = "job", .code = "x + 1"}), costs);
  EXPECT_TRUE(detail::costs_of({.name = "job", .code = "x + 2"})->devices.empty());
  costs->devices.front().hardware = "another card";
  EXPECT_FALSE(costs->on(this_device(), "parts").parts.model.is_known());
}

TEST_F(models, follow_a_function_to_another_line) {
  const auto before =
      detail::costs_of({.name = "map", .code = "\n#line 3 \"a.cpp\"\nx + 3", .origin = "a.cpp:3"});
  before->on(this_device(), "parts").parts.model.record(10, 1);
  before->habits.inputs_moved.count(false);
  before->count_work(1);
  save_models();
  const auto moved =
      detail::costs_of({.name = "map", .code = "\n#line 9 \"a.cpp\"\nx + 3", .origin = "a.cpp:9"});
  EXPECT_EQ(moved->name, "map (a.cpp:9)");
  EXPECT_EQ(moved->on(this_device(), "parts").parts.model.predict(10), 1);
  EXPECT_EQ(moved->habits.inputs_moved.share, 0.5);
}

TEST_F(models, pass_to_the_next_process_and_to_another_build_but_not_to_another_program) {
  const auto parts_on_cores = [&](const std::string& program) {
    return start({program, "football", "season", "--demo", "--runs", "1", "--devices", "cpu"})
        .wait()
        .exit_code;
  };
  const auto largest = [] { return std::ranges::max(saved_models(), {}, &saved_model::size).size; };
  EXPECT_EQ(start({"yoke", "football", "season", "--demo", "--devices", "cpu"}).wait().exit_code, 0);
  const double learnt = largest();
  EXPECT_GT(learnt, 10);
  EXPECT_EQ(parts_on_cores("yoke"), 0);
  ASSERT_EQ(saved_models().size(), 1);
  EXPECT_EQ(largest(), learnt);

  const fs::path rebuilt = cache.path() / "yoke";
  fs::copy(fs::read_symlink("/proc/self/exe").parent_path() / "yoke", rebuilt);
  EXPECT_EQ(parts_on_cores(rebuilt), 0);
  EXPECT_EQ(saved_models().size(), 1);
  EXPECT_EQ(largest(), learnt);
  fs::rename(rebuilt, cache.path() / "other");
  EXPECT_EQ(parts_on_cores(cache.path() / "other"), 0);
  EXPECT_EQ(saved_models().size(), 2);
}

TEST_F(models, are_listed_and_cleared_by_the_command) {
  const auto listed = [&] {
    return json::parse(start({"yoke", "models", "--json"}).wait().out).at("models");
  };
  EXPECT_TRUE(listed().empty());
  table_of_a_run();
  EXPECT_EQ(listed().at(0).at("job"), "season");
  EXPECT_EQ(listed().at(0).at("device"), "cpu");
  EXPECT_THAT(start({"yoke", "models"}).wait().out, HasSubstr("season, in yoke\n  cpu"));
  EXPECT_EQ(start({"yoke", "models", "clear"}).wait().exit_code, 0);
  EXPECT_TRUE(listed().empty());
}

TEST_F(models, and_kernels_are_shared_by_eight_processes_of_which_some_are_killed) {
  std::mt19937 random(1);
  std::vector<json> tables;
  for (int round = 0; round < 2; ++round) {
    std::list<support::process> all;
    for (int i = 0; i < 8; ++i) all.push_back(season());
    for (int killed = 0; killed < 3; ++killed, all.pop_front()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 300));
      kill(all.front().id(), SIGKILL);
      all.front().wait();
    }
    for (support::process& each : all) tables.push_back(table_from(each));
  }
  EXPECT_THAT(tables, ::testing::Each(table_of_a_run()));
  EXPECT_FALSE(saved_models().empty());
}

TEST_F(models, and_kernels_that_are_damaged_change_no_result) {
  const json expected = table_of_a_run();
  for (const fs::path& each : files()) fs::resize_file(each, fs::file_size(each) / 2);
  EXPECT_TRUE(saved_models().empty());
  EXPECT_EQ(table_of_a_run(), expected);
  for (const fs::path& each : files())
    std::fstream(each, std::ios::in | std::ios::out).seekp(60).write("1e99", 4);
  EXPECT_TRUE(saved_models().empty());
  EXPECT_EQ(table_of_a_run(), expected);
  EXPECT_FALSE(saved_models().empty());
}

TEST_F(models, and_kernels_need_no_folder_that_can_be_written) {
  const json expected = table_of_a_run();
  for (const char* folder : {"models-v1", "kernels-v1"}) {
    fs::remove_all(cache.path() / folder);
    fs::create_directory_symlink("/proc/self", cache.path() / folder);  // read-only even for root
  }
  EXPECT_EQ(table_of_a_run(), expected);
}

TEST_F(models, leave_no_half_entry_on_a_full_disk) {
  first_part_of([](auto side) { return hyb_cluster(side).named("job"); });
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit full{40, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  save_models();
  setrlimit(RLIMIT_FSIZE, &before);
  static_cast<void>(std::signal(SIGXFSZ, handler));
  EXPECT_TRUE(fs::exists(cache.path() / "models-v1"));
  EXPECT_TRUE(files().empty());
}

}  // namespace
}  // namespace yoke
