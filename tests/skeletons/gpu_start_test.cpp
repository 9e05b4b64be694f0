// Starting a GPU under `auto` for the program as a whole.
#include <yoke/profiler/detail/program_history.hpp>

#include "support/auto_gpu.hpp"
#include "support/process.hpp"

namespace yoke {
namespace {

class program_runs : public ::testing::Test {
 protected:
  // The GPU takes ten minutes to start.
  [[nodiscard]] support::outcome outcome_of(std::vector<std::string> words) const {
    return support::process(std::move(words), {"YOKE_CACHE_DIR=" + cache.path().string(), "YOKE_DEVICES=auto",
                                               "YOKE_PRETEND_GPU=600000", "YOKE_LOG=debug"})
        .wait();
  }

  [[nodiscard]] bool starts_for(std::uint64_t runs) const {
    return outcome_of({"yoke", "football", "season", "--demo", "--runs", std::to_string(runs)})
               .err.find("looking for GPUs") != std::string::npos;
  }

  [[nodiscard]] std::vector<std::string> histories() const {
    std::vector<std::string> keys;
    std::error_code none;
    for (const auto& entry : std::filesystem::directory_iterator(cache.path() / "programs-v1", none))
      keys.push_back(entry.path().stem());
    return keys;
  }

  support::own_cache cache;
};

// No job of this size could be seen to outlast that, so only the history can start the GPU.
TEST_F(program_runs, start_the_gpu_at_once_if_the_last_with_that_command_line_was_long) {
  std::uint64_t runs = 100'000;
  for (; histories().empty(); runs *= 2) {
    ASSERT_LT(runs, 100'000'000);
    EXPECT_FALSE(starts_for(runs));
  }
  const std::string key = histories().front();
  EXPECT_GT(detail::read_program_history(key).value().last_work, 0);

  detail::write_program_history(key, {1e4, 1e4, 20});
  EXPECT_FALSE(starts_for(10));
  EXPECT_TRUE(starts_for(runs / 2));
  EXPECT_LT(detail::read_program_history(key).value().last_work, 1e4);
  clear_models();
  EXPECT_TRUE(histories().empty());
}

TEST_F(program_runs, start_no_gpu_early_for_work_that_came_after_a_fork) {
  const double before = std::stod(outcome_of({"yoke_test_host", "work after a fork", "auto"}).out);
  for (const std::string& key : histories())
    EXPECT_LT(detail::read_program_history(key).value().last_work, before + 0.05);
}

class groupings_under_auto : public support::auto_gpu_test {};

TEST_F(groupings_under_auto, let_a_grouping_follow_data_that_it_has_lost_enough_time_by) {
  vector<int> keys = map(YOKE_FN((uint64_t i) { return (int)(i % 4); }), indices(1 << 18));
  const detail::operand input{detail::operand_access::by_element, &keys.as_view()};
  const detail::plan steps("test", {});
  static_cast<void>(keys.write());
  EXPECT_FALSE(steps.belongs_on_devices({&input, 1}));
  for (int call = 0; call < 1000 && !steps.belongs_on_devices({&input, 1}); ++call) {
    const auto [groups, sums] = group_by(keys, keys, plus);
    EXPECT_EQ(sums.get(3), 3 << 16);
  }
  EXPECT_TRUE(steps.belongs_on_devices({&input, 1}));
}

}  // namespace
}  // namespace yoke
