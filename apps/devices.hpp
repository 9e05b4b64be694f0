// `yoke devices`.
#pragma once

#include <string>

namespace yoke::apps {

/// What was found, and why a back end is absent.
[[nodiscard]] std::string describe_devices(bool json);

}  // namespace yoke::apps
