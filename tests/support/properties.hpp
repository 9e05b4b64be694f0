// Seeded RapidCheck properties as tests.
#pragma once

#include <sstream>

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace yoke::support {

/// The seed is fixed, so a failure repeats. `RC_PARAMS` may set the cases' `max_size`.
template <class Property>
void expect_property(int cases, const Property& property) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  parameters.seed = 2011;
  parameters.maxSuccess = cases;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

/// From `least` to `most`, both included, whatever the case's size.
template <class T>
T any_from(T least, T most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(least, most + 1));
}

}  // namespace yoke::support
