// What the tests of `yoke cc` share.
#pragma once

#include <filesystem>

#include "support/command.hpp"

#define YOKE_NEEDS_CC()                                                                    \
  if (!std::filesystem::exists(::yoke::support::beside_this_program("yoke_test_c_calls"))) \
  GTEST_SKIP() << "this build has no yoke cc"
