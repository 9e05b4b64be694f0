// Running one test body under every placement that the machine has.
#pragma once

#include <optional>
#include <random>
#include <string>
#include <vector>

#include <yoke/yoke.hpp>

#include "support/devices.hpp"

namespace yoke::support {

/// Every CUDA and OpenCL device, as one list.
inline std::string all_gpus() {
  std::string all;
  for (const device each : devices()) {
    if (!each.is_host()) all += (all.empty() ? "" : ",") + each.name();
  }
  return all;
}

inline std::vector<std::string> placements() {
  std::vector<std::string> all{"seq", "cpu", "auto"};
  for (const std::string& name : device_names()) all.push_back(name);
  if (all_gpus().find(',') != std::string::npos) all.push_back(all_gpus());
  if (!all_gpus().empty()) all.push_back("cpu," + all_gpus());
  return all;
}

class placement_test : public device_test {
 protected:
  void SetUp() override {
    device_test::SetUp();
    if (!IsSkipped()) placed_.emplace(GetParam());
  }

 private:
  std::optional<on> placed_;
};

/// Whether each device of the placement takes C++.
inline bool has_cpp() {
  return std::ranges::all_of(detail::current_context().devices,
                             [](device each) { return each.info().has_cpp; });
}

template <class Elements>
auto values_of(const Elements& container) {
  const auto held = container.read();
  return std::vector(held.begin(), held.end());
}

inline std::vector<int> random_numbers(std::size_t size, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<int> numbers(size);
  for (int& each : numbers) each = static_cast<int>(random() % 201) - 100;
  return numbers;
}

/// What the devices were asked to do during `work`. What their pools had in stock is left out.
template <class Work>
activity activity_of(const Work& work) {
  const activity before = counters();
  work();
  activity done = counters() - before;
  done.bytes_reserved = done.bytes_released = 0;
  return done;
}

}  // namespace yoke::support

#define YOKE_UNDER_EVERY_PLACEMENT(suite)                                                 \
  using suite = ::yoke::support::placement_test; /* NOLINT(bugprone-macro-parentheses) */ \
  INSTANTIATE_TEST_SUITE_P(on, suite, ::testing::ValuesIn(::yoke::support::placements()), \
                           ::yoke::support::test_name_of)

#define YOKE_NEEDS_CPP() \
  if (!::yoke::support::has_cpp()) GTEST_SKIP() << "this OpenCL driver takes no C++"
