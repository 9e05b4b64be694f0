// `yoke devices`, `yoke doctor` and `yoke models`.
#pragma once

#include "common/outcome.hpp"

namespace yoke::apps {

/// What was found, and why a back end is absent.
[[nodiscard]] std::string describe_devices(bool json);

/// Runs and checks a kernel on each device, and tries the settings. It is incomplete if one of them fails; a
/// back end that is absent is only reported.
[[nodiscard]] outcome examine_machine(bool json);

[[nodiscard]] std::string describe_models(bool json);

/// Returns how many there were, as text to print.
[[nodiscard]] std::string forget_models(bool json);

}  // namespace yoke::apps
