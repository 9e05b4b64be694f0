// Running one test body on every device of the machine.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <yoke/core/device.hpp>

namespace yoke::support {

/// Every CUDA and OpenCL device, and the name of each back end that has none.
inline std::vector<std::string> device_names() {
  const device_list found = devices();
  std::vector<std::string> names;
  for (const device each : found) {
    if (!each.is_host()) names.push_back(each.name());
  }
  for (const absent_backend& each : found.absent) names.push_back(each.name);
  return names;
}

/// The first OpenCL device that is really the CPU, such as PoCL's.
inline std::optional<device> cpu_through_opencl() {
  const device_list found = devices();
  const auto at = std::ranges::find_if(found, [](device d) { return !d.is_host() && !d.info().is_gpu; });
  return at != found.end() ? std::optional(*at) : std::nullopt;
}

/// Its tests skip, with the reason, for a back end that is absent.
class device_test : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    for (const auto& [name, reason] : devices().absent) {
      if (name == GetParam()) GTEST_SKIP() << "no " << name << " device: " << reason;
    }
  }

  static const std::string& gpu() { return GetParam(); }
  static std::string cpu_and_gpu() { return "cpu," + gpu(); }
};

inline std::string test_name_of(const ::testing::TestParamInfo<std::string>& parameter) {
  std::string name = parameter.param;
  std::erase(name, ':');
  std::ranges::replace(name, ',', '_');
  return name;
}

}  // namespace yoke::support

#define YOKE_ON_EVERY_DEVICE(suite)                                                         \
  using suite = ::yoke::support::device_test; /* NOLINT(bugprone-macro-parentheses) */      \
  INSTANTIATE_TEST_SUITE_P(on, suite, ::testing::ValuesIn(::yoke::support::device_names()), \
                           ::yoke::support::test_name_of)

#define YOKE_NEEDS_POCL() \
  if (!::yoke::support::cpu_through_opencl()) GTEST_SKIP() << "no OpenCL device for the CPU, such as PoCL's"
