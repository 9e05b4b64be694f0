// Yoke's log, on standard error. `YOKE_LOG` sets its level: debug, info, warn (the default), error or off.
#pragma once

#include <string_view>

namespace yoke::detail {

void log_debug(std::string_view message);
void log_info(std::string_view message);
void log_warning(std::string_view message);

}  // namespace yoke::detail
