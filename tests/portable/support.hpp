// Comparing a portable function on a device with the same on the host.
#pragma once

#include "support/helpers.hpp"
#include "support/placements.hpp"

namespace yoke::support {

/// The map of `f` over some indices has the bits that it has under `seq`; or where there is no C++ for it, is
/// refused with advice.
template <class F>
void expect_as_on_the_host(const F& f, bool needs_cpp = true) {
  SCOPED_TRACE(f.definition().text);
  const auto results = [&] { return values_of(eval(map(f, indices(24)))); };
  const auto expected = [&] {
    const on scope("seq");
    return results();
  }();
  if (needs_cpp && !has_cpp()) {
    EXPECT_THAT(results, throws_with<compile_error>("takes only the common part of C++ and OpenCL C"));
    return;
  }
  EXPECT_EQ(activity_of([&] { EXPECT_EQ(results(), expected); }).kernels_launched, 1);
}

}  // namespace yoke::support
