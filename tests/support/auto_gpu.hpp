// Tests under `auto` with a GPU at hand, and with cost models of their own.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>

#include <yoke/core/detail/background.hpp>
#include <yoke/core/detail/environment.hpp>
#include <yoke/core/detail/gpu_search.hpp>
#include <yoke/core/testing.hpp>
#include <yoke/yoke.hpp>

#include "support/devices.hpp"
#include "support/helpers.hpp"

namespace yoke::support {

/// While one lives, the cache folder is a new one and no model has been learnt.
class own_cache : public scratch_folder {
 public:
  own_cache() {
    move_to(path());
    clear_models();
  }
  ~own_cache() { move_to(before_); }

 private:
  // A compile in the background would read the variable, and show in the next test's counters.
  static void move_to(const std::string& folder) {
    detail::end_background_work();
    setenv(variable, folder.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  }

  static constexpr const char* variable = "YOKE_CACHE_DIR";
  std::string before_ = detail::environment(variable).value_or("");
};

/// The GPU is a real one if there is one, and otherwise PoCL's device.
class auto_gpu_test : public ::testing::Test {
 protected:
  void SetUp() override {
    if (std::ranges::none_of(devices(), [](device each) { return each.info().is_gpu; })) {
      YOKE_NEEDS_POCL();
      pretence_.emplace(testing::pretend_gpu::startup{});
    }
    detail::find_gpus({}, {}, [&](device found) { return gpu_ = found, false; });
  }

  [[nodiscard]] device gpu() const { return gpu_.value(); }

  /// Compiles the work's kernels, so that `auto` need not wait to choose the GPU.
  void warm_up(const auto& work) const {
    const on there(gpu());
    work();
    detail::end_background_work();
  }

 private:
  own_cache cache_;
  on automatic_{"auto"};
  std::optional<testing::pretend_gpu> pretence_;
  std::optional<device> gpu_;
};

}  // namespace yoke::support
