// A recording as the text of a file.
#pragma once

#include <string>

#include <yoke/profiler/report.hpp>

#include "timeline.hpp"

namespace yoke::detail {

[[nodiscard]] std::string trace_text(const timeline& events);
[[nodiscard]] std::string page_text(const report& figures, const timeline& events);

}  // namespace yoke::detail
