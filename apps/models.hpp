// `yoke models`.
#pragma once

#include <string>

namespace yoke::apps {

[[nodiscard]] std::string describe_models(bool json);

/// Returns how many there were, as text to print.
[[nodiscard]] std::string forget_models(bool json);

}  // namespace yoke::apps
