// Where a device's calls can be made to fail, as `testing::fault` asks.
#pragma once

#include <memory>

#include <yoke/core/testing.hpp>

#include "backend.hpp"

namespace yoke::detail {

/// Throws if the device is lost, or this call is the one to fail.
void before_call(processor& called, testing::call kind);

/// `commands`, with `before_call` ahead of each.
[[nodiscard]] std::unique_ptr<queue> with_faults(processor& owner, std::unique_ptr<queue> commands);

}  // namespace yoke::detail
