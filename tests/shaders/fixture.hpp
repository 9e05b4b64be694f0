// A fixture for the tests that need shaders.
#pragma once

#include <gtest/gtest.h>

#include <yoke/skeletons/flow_model/flow_model.hpp>

namespace yoke::support {

/// Its tests skip, with the reason, unless both languages can run.
class shader_test : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      static_cast<void>(flow_model({.size = 1, .programs = {{"any", "", "SHADERLANG_HLSL"}}}).target());
    } catch (const placement_error& absence) {
      GTEST_SKIP() << absence.what();
    }
  }
};

}  // namespace yoke::support
