// A fixture for the tests that need shaders.
#pragma once

#include <gtest/gtest.h>

#include <yoke/core/placement.hpp>
#include <yoke/skeletons/flow_model/flow_model.hpp>

namespace yoke::support {

/// Why both languages cannot run under that placement; empty if they can.
inline std::string absence_of_shaders(std::string_view placement) try {
  const on scope(placement);
  static_cast<void>(flow_model({.size = 1, .programs = {{"any", "", "SHADERLANG_HLSL"}}}).target());
  return "";
} catch (const placement_error& absence) {
  return absence.what();
}

}  // namespace yoke::support

#define YOKE_NEEDS_SHADERS_ON(placement)                                                            \
  if (const std::string absence = ::yoke::support::absence_of_shaders(placement); !absence.empty()) \
  GTEST_SKIP() << absence

namespace yoke::support {

/// Its tests skip, with the reason, unless both languages can run.
class shader_test : public ::testing::Test {
 protected:
  void SetUp() override { YOKE_NEEDS_SHADERS_ON("auto"); }
};

}  // namespace yoke::support
