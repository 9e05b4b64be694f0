// What devices have of the C library, and how the cores get the same bits from it.
#pragma once

#include <string>
#include <string_view>

namespace yoke::apps::cc {

/// Whether the shared dialect has that function of <math.h>, such as `exp`, `sqrtf` or `isnan`.
[[nodiscard]] bool is_maths_function(std::string_view name);

/// Whether that is one of Yoke's own, which takes many instructions.
[[nodiscard]] bool is_costly_function(std::string_view name);

/// C that gives those names Yoke's meanings on the cores.
[[nodiscard]] std::string maths_for_the_cores();

/// What a call of any other function does that a device cannot, such as "does input or output".
[[nodiscard]] std::string_view why_not_on_devices(std::string_view name);

}  // namespace yoke::apps::cc
