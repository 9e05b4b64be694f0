// Running one test body on the cores with one thread, two, and more than there may be cores.
#pragma once

#include <gtest/gtest.h>

#include <yoke/yoke.hpp>

namespace yoke::support {

class threads_test : public ::testing::TestWithParam<std::size_t> {
 protected:
  static options threads() { return {.threads = GetParam()}; }

 private:
  on placement_{"cpu"};
};

}  // namespace yoke::support

#define YOKE_WITH_ANY_THREADS(suite)                                                    \
  using suite = ::yoke::support::threads_test; /* NOLINT(bugprone-macro-parentheses) */ \
  INSTANTIATE_TEST_SUITE_P(threads, suite, ::testing::Values(1, 2, 5), ::testing::PrintToStringParamName())
