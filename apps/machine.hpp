// `yoke devices` and `yoke doctor`.
#pragma once

#include "common/outcome.hpp"

namespace yoke::apps {

/// What was found, and why a back end is absent.
[[nodiscard]] std::string describe_devices(bool json);

/// Runs and checks a kernel on each device, and tries the settings. It is incomplete if one of them fails; a
/// back end that is absent is only reported.
[[nodiscard]] outcome examine_machine(bool json);

}  // namespace yoke::apps
